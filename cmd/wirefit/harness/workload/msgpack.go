package workload

import (
	"encoding/binary"
	"fmt"
	"math"
)

// encodeMsgpack encodes an object as MessagePack in the shortest forms. It supports only
// what orders contain: no negative integers, and no list or object of more than 15
// members.
func encodeMsgpack(v any) []byte { return appendMsgpack(nil, v) }

func appendMsgpack(b []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(b, 0xc0)
	case bool:
		if v {
			return append(b, 0xc3)
		}
		return append(b, 0xc2)
	case int32:
		return appendUint(b, uint64(v))
	case int64:
		return appendUint(b, uint64(v))
	case float64:
		return binary.BigEndian.AppendUint64(append(b, 0xcb), math.Float64bits(v))
	case string:
		if len(v) < 32 {
			return append(append(b, 0xa0|byte(len(v))), v...)
		}
		return append(append(b, 0xd9, byte(len(v))), v...)
	case []string:
		return appendList(b, v)
	case []object:
		return appendList(b, v)
	case object:
		b = append(b, 0x80|byte(len(v)))
		for _, m := range v {
			b = appendMsgpack(appendMsgpack(b, m.key), m.value)
		}
		return b
	}
	panic(fmt.Sprintf("workload: cannot pack a %T", v))
}

func appendList[T any](b []byte, list []T) []byte {
	b = append(b, 0x90|byte(len(list)))
	for _, v := range list {
		b = appendMsgpack(b, v)
	}
	return b
}

func appendUint(b []byte, n uint64) []byte {
	switch {
	case n <= math.MaxInt8:
		return append(b, byte(n))
	case n <= math.MaxUint8:
		return append(b, 0xcc, byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, 0xcd), uint16(n))
	case n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(b, 0xce), uint32(n))
	}
	return binary.BigEndian.AppendUint64(append(b, 0xcf), n)
}
