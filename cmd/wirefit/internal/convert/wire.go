package convert

import (
	"encoding/binary"
	"math"
	"time"
)

// These write MessagePack in its shortest forms, as package msgpack does.

const (
	fixMap      = 0x80
	fixArray    = 0x90
	fixStr      = 0xa0
	codeNil     = 0xc0
	codeFalse   = 0xc2
	codeTrue    = 0xc3
	bin8        = 0xc4
	ext8        = 0xc7
	codeFloat32 = 0xca
	codeFloat64 = 0xcb
	uint8Code   = 0xcc
	int8Code    = 0xd0
	fixExt4     = 0xd6
	fixExt8     = 0xd7
	str8        = 0xd9
	array16     = 0xdc
	map16       = 0xde

	timestampType = 0xff
	maxFixCount   = 15
)

var bigEndian = binary.BigEndian

// appendSized writes n in the shortest of the formats that start with code8.
func appendSized(dst []byte, code8 byte, n uint64) []byte {
	switch {
	case n <= math.MaxUint8:
		return append(dst, code8, byte(n))
	case n <= math.MaxUint16:
		return bigEndian.AppendUint16(append(dst, code8+1), uint16(n))
	case n <= math.MaxUint32:
		return bigEndian.AppendUint32(append(dst, code8+2), uint32(n))
	}
	return bigEndian.AppendUint64(append(dst, code8+3), n)
}

func appendUint(dst []byte, n uint64) []byte {
	if n <= math.MaxInt8 {
		return append(dst, byte(n))
	}
	return appendSized(dst, uint8Code, n)
}

func appendNegative(dst []byte, n int64) []byte {
	switch {
	case n >= -32:
		return append(dst, byte(n))
	case n >= math.MinInt8:
		return append(dst, int8Code, byte(n))
	case n >= math.MinInt16:
		return bigEndian.AppendUint16(append(dst, int8Code+1), uint16(n))
	case n >= math.MinInt32:
		return bigEndian.AppendUint32(append(dst, int8Code+2), uint32(n))
	}
	return bigEndian.AppendUint64(append(dst, int8Code+3), uint64(n))
}

func appendFloat64(dst []byte, f float64) []byte {
	return bigEndian.AppendUint64(append(dst, codeFloat64), math.Float64bits(f))
}

func appendFloat32(dst []byte, f float32) []byte {
	return bigEndian.AppendUint32(append(dst, codeFloat32), math.Float32bits(f))
}

func appendStr(dst []byte, s string) []byte {
	if len(s) < 32 {
		return append(append(dst, fixStr|byte(len(s))), s...)
	}
	return append(appendSized(dst, str8, uint64(len(s))), s...)
}

// appendLongHead writes the head of an array or a map that is too long for fix, its one-byte form.
func appendLongHead(dst []byte, fix byte, count int) []byte {
	code := byte(array16)
	if fix == fixMap {
		code = map16
	}
	if count <= math.MaxUint16 {
		return bigEndian.AppendUint16(append(dst, code), uint16(count))
	}
	return bigEndian.AppendUint32(append(dst, code+1), uint32(count))
}

func appendTimestamp(dst []byte, t time.Time) []byte {
	seconds, nanos := uint64(t.Unix()), uint32(t.Nanosecond())
	switch {
	case seconds>>32 == 0 && nanos == 0:
		return bigEndian.AppendUint32(append(dst, fixExt4, timestampType), uint32(seconds))
	case seconds>>34 == 0:
		return bigEndian.AppendUint64(append(dst, fixExt8, timestampType), uint64(nanos)<<34|seconds)
	}
	return bigEndian.AppendUint64(bigEndian.AppendUint32(append(dst, ext8, 12, timestampType), nanos), seconds)
}
