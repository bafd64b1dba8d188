package tree

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// An extension is what a well-known program means by an extension type. Only the timestamp
// is standard, so these are offered beside the bytes and never in their place.
type extension struct {
	number int8
	size   int // of the payload, or zero for any
	name   string
	read   func(payload []byte) (string, bool)
}

var extensions = []extension{
	{0, 8, "Fluentd time", func(b []byte) (string, bool) {
		return instant(int64(binary.BigEndian.Uint32(b)), binary.BigEndian.Uint32(b[4:]), time.UTC)
	}},
	{0, 1, "msgpackr value", func(b []byte) (string, bool) { return "undefined", b[0] == 0 }},
	{0, 0, "Ruby symbol", func(b []byte) (string, bool) { return strconv.Quote(string(b)), text.IsPlain(b) }},
	{1, 0, "Tarantool decimal", tarantoolDecimal},
	{2, 16, "Tarantool UUID", func(b []byte) (string, bool) {
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), true
	}},
	{3, 8, "msgp complex64", func(b []byte) (string, bool) {
		part := func(b []byte) float32 { return math.Float32frombits(binary.BigEndian.Uint32(b)) }
		return fmt.Sprint(complex(part(b), part(b[4:]))), true
	}},
	{4, 16, "msgp complex128", func(b []byte) (string, bool) {
		return fmt.Sprint(complex(bigDouble(b), bigDouble(b[8:]))), true
	}},
	{4, 8, "Tarantool datetime", func(b []byte) (string, bool) {
		return instant(int64(binary.LittleEndian.Uint64(b)), 0, time.UTC)
	}},
	{4, 16, "Tarantool datetime", func(b []byte) (string, bool) {
		minutes := int(int16(binary.LittleEndian.Uint16(b[12:])))
		return instant(int64(binary.LittleEndian.Uint64(b)), binary.LittleEndian.Uint32(b[8:]), time.FixedZone("", 60*minutes))
	}},
	{5, 12, "msgp time", func(b []byte) (string, bool) {
		return instant(int64(binary.BigEndian.Uint64(b)), binary.BigEndian.Uint32(b[8:]), time.UTC)
	}},
	{13, 9, "msgpack-lite date", func(b []byte) (string, bool) {
		const float64Code = 0xcb
		t := time.UnixMilli(int64(bigDouble(b[1:])))
		shown, ok := instant(t.Unix(), uint32(t.Nanosecond()), time.UTC)
		return shown, ok && b[0] == float64Code && math.Abs(bigDouble(b[1:])) < 1<<53
	}},
	{98, 0, "MessagePack-CSharp header", func([]byte) (string, bool) { return "of LZ4 blocks", true }},
	{99, 0, "MessagePack-CSharp block", func([]byte) (string, bool) { return "of LZ4", true }},
}

// meanings returns the readings that fit an extension's type and payload.
func meanings(number int8, payload []byte) (values []Value) {
	const longest = 256 // of a payload that is read, as a symbol may be
	for _, e := range extensions {
		if e.number != number || e.size != 0 && e.size != len(payload) || len(payload) == 0 {
			continue
		}
		if shown, ok := e.read(payload[:min(len(payload), longest)]); ok {
			values = append(values, Value{Kind: Extension, Text: shown, meaning: e.name})
		}
	}
	return values
}

func bigDouble(b []byte) float64 { return math.Float64frombits(binary.BigEndian.Uint64(b)) }

// instant writes a time, if it lies in the years 1 to 9999.
func instant(seconds int64, nanos uint32, zone *time.Location) (string, bool) {
	const first, last = -62135596800, 253402300799
	return time.Unix(seconds, int64(nanos)).In(zone).Format(time.RFC3339Nano), nanos < 1e9 && first <= seconds && seconds <= last
}

// tarantoolDecimal reads a scale, and then a digit in each half byte but the last, which is the sign.
func tarantoolDecimal(b []byte) (string, bool) {
	const maxDigits = 76
	h, err := msgwalk.ReadHead(b)
	if err != nil || h.Kind != msgwalk.Uint && h.Kind != msgwalk.Int || int(h.Size) == len(b) {
		return "", false
	}
	nibbles := hex.EncodeToString(b[h.Size:])
	digits, sign := nibbles[:len(nibbles)-1], nibbles[len(nibbles)-1]
	if sign < 'a' || strings.ContainsAny(digits, "abcdef") || len(digits) > maxDigits+1 || h.Int() < -maxDigits || h.Int() > maxDigits {
		return "", false
	}
	scale := int(h.Int())
	digits = strings.TrimLeft(digits+strings.Repeat("0", max(-scale, 0)), "0")
	digits = strings.Repeat("0", max(max(scale, 0)+1-len(digits), 0)) + digits
	if point := len(digits) - scale; scale > 0 {
		digits = digits[:point] + "." + digits[point:]
	}
	if sign == 'b' || sign == 'd' {
		digits = "-" + digits
	}
	return digits, true
}
