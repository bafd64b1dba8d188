package msgpack

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// The methods here write at most nine bytes, into the slack.

func (e *encoder) code(n int, code byte) int {
	*mem.As[byte](e.Out.At(n)) = code
	return n + 1
}

// sized writes a code and then the low bytes of x, 1<<log of them.
func (e *encoder) sized(n int, code byte, log uint, x uint64) int {
	out := mem.As[[9]byte](e.Out.At(n))
	out[0] = code
	binary.BigEndian.PutUint64(out[1:], x<<((64-8<<(log&3))&63))
	return n + 1 + 1<<(log&3)
}

// widthLog gives the log of the least of 1, 2, 4 and 8 bytes that hold x, by the borrows
// of three subtractions: a branch would be mispredicted.
func widthLog(x uint64) uint {
	half := x >> 1
	return uint((0x7f-half)>>63 + (0x7fff-half)>>63 + (0x7fffffff-half)>>63)
}

func (e *encoder) unsigned(n int, x uint64) int {
	if x < 0x80 {
		return e.code(n, byte(x))
	}
	log := widthLog(x)
	return e.sized(n, uint8Code+byte(log), log, x)
}

func (e *encoder) signed(n int, x int64) int {
	if uint64(x+32) < 32+0x80 {
		return e.code(n, byte(x))
	}
	code, log := byte(uint8Code), widthLog(uint64(x))
	if x < 0 {
		code, log = int8Code, widthLog(uint64(^x)<<1)
	}
	return e.sized(n, code+byte(log), log, uint64(x))
}

// The most elements or entries, and the longest string, that a first byte can declare.
const maxFixCount, maxFixStr = 15, 31

var errTooLong = errors.New("it has more than the 4,294,967,295 elements or bytes that MessagePack allows")

// count writes the header of an array or a map.
func (e *encoder) count(n int, fix, code16 byte, count int) int {
	switch {
	case count <= maxFixCount:
		return e.code(n, fix+byte(count))
	case count <= math.MaxUint16:
		return e.sized(n, code16, 1, uint64(count))
	case uint64(count) <= math.MaxUint32:
		return e.sized(n, code16+1, 2, uint64(count))
	}
	return e.fail(errTooLong)
}

// length writes a header that has forms of 8, 16 and 32 bits.
func (e *encoder) length(n int, code8 byte, length int) int {
	log := widthLog(uint64(length))
	if log > 2 {
		return e.fail(errTooLong)
	}
	return e.sized(n, code8+byte(log), log, uint64(length))
}

func (e *encoder) strHeader(n, length int) int {
	if length < 32 {
		return e.code(n, fixStr+byte(length))
	}
	return e.length(n, str8, length)
}

func (e *encoder) extHeader(n int, number int8, length int) int {
	if length <= 16 && bits.OnesCount(uint(length)) == 1 {
		n = e.code(n, fixExt1+byte(bits.TrailingZeros(uint(length))))
	} else if n = e.length(n, ext8, length); n < 0 {
		return failed
	}
	return e.code(n, byte(number))
}

// payload writes s, which must not change before the call ends, after a header
// that may have failed.
func (e *encoder) payload(n int, s string) int {
	if n >= 0 && len(s) >= mem.LongPayload {
		e.Payloads.Add(n, s)
		return n
	}
	return e.copy(n, s)
}

func (e *encoder) copy(n int, s string) int {
	if n < 0 {
		return failed
	}
	e.Out.Reserve(n, len(s))
	return n + copy(e.Out.B[n:], s)
}

func encodeBool(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	return e.code(n, codeFalse+*mem.As[byte](p))
}

// intEncoder and uintEncoder return closures: a generic function that is used as a
// value is called through a wrapper. If they were inlined, nothing within the closures
// would be.
//
//go:noinline
func intEncoder[T typeinfo.Signed]() encodeFunc {
	return func(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
		return e.signed(n, int64(*mem.As[T](p)))
	}
}

//go:noinline
func uintEncoder[T typeinfo.Unsigned]() encodeFunc {
	return func(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
		return e.unsigned(n, uint64(*mem.As[T](p)))
	}
}

// encodeAtFullWidth writes an integer at the width of its Go type, as vmihailenco does.
// That library's decoder picks the Go type in an interface by the width.
func encodeAtFullWidth(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	v, log := plan.typ.Value(p), uint(bits.TrailingZeros(uint(plan.typ.Size)))
	if v.CanInt() {
		return e.sized(n, int8Code+byte(log), log, uint64(v.Int()))
	}
	return e.sized(n, uint8Code+byte(log), log, v.Uint())
}

func encodeFloat32(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	return e.sized(n, codeFloat32, 2, uint64(*mem.As[uint32](p)))
}

func encodeFloat64(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	return e.sized(n, codeFloat64, 3, *mem.As[uint64](p))
}

func encodeString(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	return e.text(n, *mem.As[string](p))
}

// text reserves its own space.
func (e *encoder) text(n int, s string) int {
	if e.Out.Reserve(n, mem.Slack); len(s) < 32 {
		n = e.code(n, fixStr+byte(len(s)))
		return n + copy(e.Out.B[n:], s)
	}
	return e.longString(n, s)
}

// longString writes one that is too long for a fixstr.
func (e *encoder) longString(n int, s string) int {
	if len(s) > math.MaxUint8 {
		return e.payload(e.length(n, str8, len(s)), s)
	}
	e.Out.Reserve(n, 2+len(s))
	n = e.code(e.code(n, str8), byte(len(s)))
	mem.Fill(e.Out.At(n), s)
	return n + len(s)
}

func encodeBytes(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	b := *mem.As[[]byte](p)
	if b == nil {
		return e.code(n, codeNil)
	}
	return e.payload(e.length(n, bin8, len(b)), mem.String(b))
}

// encodeByteArray copies at once, since the array may lie in a borrowed list.
func encodeByteArray(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	return e.copy(e.length(n, bin8, plan.length), mem.StringAt(p, plan.length))
}

func encodeExt(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	x := mem.As[Ext](p)
	return e.payload(e.extHeader(n, x.Type, len(x.Data)), mem.String(x.Data))
}

// The numbers of the extensions that hold a time.
const (
	timestamp     = -1
	msgpTime      = 5
	nodeTimestamp = 13 // msgpack-lite's, which vmihailenco reads as the standard one
)

func encodeTime(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	t := mem.As[time.Time](p)
	seconds, nanos := uint64(t.Unix()), uint64(t.Nanosecond())
	const number = timestamp & 0xff
	switch {
	case seconds>>32 == 0 && nanos == 0:
		return e.sized(e.code(n, fixExt1+2), number, 2, seconds)
	case seconds>>34 == 0:
		return e.sized(e.code(n, fixExt1+3), number, 3, nanos<<34|seconds)
	}
	n = e.sized(e.sized(n, ext8, 0, 12), number, 2, nanos)
	binary.BigEndian.PutUint64(e.Out.B[n:], seconds)
	return n + 8
}
