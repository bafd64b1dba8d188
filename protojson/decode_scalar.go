package protojson

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// value stores a value at p, or behind a new pointer there.
func (d *decoder) value(v *value, p mem.Pointer, i, depthLeft int) int {
	if v.pointer {
		target := d.alloc.New(v.typ)
		p.SetPointer(target)
		p = target
	}
	switch s := d.src; v.kind {
	case stringKind:
		return d.keepString(mem.As[string](p), i)
	case messageKind:
		return d.message(v.message, p, i, depthLeft)
	case boolKind:
		if jsonwire.HasWord(s, i, "true") {
			*mem.As[bool](p) = true
			return i + len("true")
		}
		return jsonwire.ExpectWord(s, i, "false")
	case doubleKind, floatKind:
		return d.float(v.kind, p, i)
	case enumKind:
		return d.enum(v.enum, mem.As[int32](p), i)
	case bytesKind:
		return d.bytes(mem.As[[]byte](p), i)
	default:
		return d.integer(v.kind, p, i)
	}
}

// keepString stores a string for the caller to keep.
func (d *decoder) keepString(target *string, i int) int {
	s := d.src
	if jsonwire.Peek(s, i) != '"' {
		return failed
	}
	stop, valid := simd.ScanString(s, i+1)
	if valid && jsonwire.Peek(s, stop) == '"' {
		*target = d.alloc.String(s, i+1, stop)
		return stop + 1
	}
	text, end := d.text.Unescape(s, i+1, stop, valid)
	if end >= 0 {
		*target = d.alloc.CopyString(text, len(s)-end)
	}
	return end
}

var notFinite = map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

func (d *decoder) float(k kind, p mem.Pointer, i int) (end int) {
	if k == doubleKind {
		if *mem.As[float64](p), end = numtext.ConsumeFloat64(d.src, i); end < 0 {
			*mem.As[float64](p), end = d.quotedFloat(i, 64)
		}
	} else if *mem.As[float32](p), end = numtext.ConsumeFloat32(d.src, i); end < 0 {
		var wide float64
		wide, end = d.quotedFloat(i, 32)
		*mem.As[float32](p) = float32(wide)
	}
	return end
}

func (d *decoder) quotedFloat(i, bitSize int) (f float64, end int) {
	text, end := d.string(i)
	if f, ok := notFinite[text]; ok {
		return f, end
	}
	f, err := strconv.ParseFloat(text, bitSize)
	if err != nil || !numtext.IsNumber(text) {
		return 0, failed
	}
	return f, end
}

// magnitudes holds the largest of each kind of integer, for positive and for negative numbers.
var magnitudes = [...][2]uint64{
	int32Kind: {math.MaxInt32, -math.MinInt32}, int64Kind: {math.MaxInt64, -math.MinInt64},
	uint32Kind: {math.MaxUint32, 0}, uint64Kind: {math.MaxUint64, 0},
}

// maxDigits is how many digits a uint64 always holds.
const maxDigits = 19

// integer takes a number with or without quotes, whatever its kind.
func (d *decoder) integer(k kind, p mem.Pointer, i int) int {
	s, first, minus := d.src, i, uint64(0)
	quoted := jsonwire.Peek(s, i) == '"'
	if quoted {
		first++
	}
	if jsonwire.Peek(s, first) == '-' {
		first, minus = first+1, 1
	}
	size, end := numtext.AddDigits(s, first, 0)
	count, next := end-first, jsonwire.Peek(s, end)
	switch usual := uint(count-1) < maxDigits && (s[first] != '0' || count == 1); {
	case usual && quoted && next == '"':
		end++
	case !usual || quoted || next == '.' || next|0x20 == 'e':
		size, minus, end = d.unusualInteger(i)
	}
	if size > magnitudes[k][minus&1] {
		return failed
	}
	if x := (size ^ -minus) + minus; k == int64Kind || k == uint64Kind {
		*mem.As[uint64](p) = x
	} else {
		*mem.As[uint32](p) = uint32(x)
	}
	return end
}

// unusualInteger reads one that has 20 digits, a fraction, an exponent or an escape.
func (d *decoder) unusualInteger(i int) (size, minus uint64, end int) {
	text, end := d.string(i)
	if end < 0 {
		end, _ = numtext.SkipNumber(d.src, i)
		text = d.src[i:end]
	}
	if !numtext.IsNumber(text) {
		return 0, 0, failed
	}
	if text[0] == '-' {
		text, minus = text[1:], 1
	}
	size, ok := wholeNumber(text)
	if !ok {
		return 0, 0, failed
	}
	return size, minus, end
}

// wholeNumber returns the value of a valid number without a sign, if that is a uint64.
func wholeNumber(text string) (size uint64, ok bool) {
	if size, end := numtext.ConsumeUint(text, 0); end >= 0 {
		return size, true
	}
	exponent := "0"
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		text, exponent = text[:e], text[e+1:]
	}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "0"), ".")
	digits := strings.TrimRight(whole+fraction, "0")
	if digits == "" {
		return 0, true
	}
	// Protobuf-go allows 20 digits before the point, and counts leading zeros among them.
	power, err := strconv.ParseInt(exponent, 10, 32)
	length := int64(len(whole)) + power
	if err != nil || length > 20 || length < int64(len(digits)) {
		return 0, false
	}
	size, err = strconv.ParseUint(digits+strings.Repeat("0", int(length)-len(digits)), 10, 64)
	return size, err == nil
}

// Up to shortBytes may share a block with text, and so are decoded before their size is known.
const shortBytes = 96

// bytes takes base64 in the standard alphabet or in that for URLs, with or without padding.
func (d *decoder) bytes(target *[]byte, i int) int {
	text, end := d.string(i)
	if end < 0 {
		return failed
	}
	out, size := d.scratch[:], base64.RawStdEncoding.DecodedLen(len(text))
	if size > shortBytes {
		out = d.alloc.Space(size)
	}
	n, ok := 0, len(text)%4 == 0
	if ok {
		n, ok = simd.DecodeBase64(out, text)
	}
	if !ok {
		var err error
		if n, err = encodingOf(text).Decode(out, mem.Bytes(text)); err != nil {
			return failed
		}
	}
	if *target = out[:n]; size <= shortBytes {
		*target = d.alloc.Copy(mem.String(out[:n]), len(d.src)-end)
	}
	return end
}

func encodingOf(text string) *base64.Encoding {
	padded, unpadded := base64.StdEncoding, base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		padded, unpadded = base64.URLEncoding, base64.RawURLEncoding
	}
	if len(text)%4 == 0 {
		return padded
	}
	return unpadded
}
