// Package gogo adapts the methods that gogo/protobuf generates, or the protoc-gen-go of before
// 2020. They are the reference implementation for a type that has them.
package gogo

import (
	"errors"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// A tableDriven message was generated without the plugins marshaler and unmarshaler. These
// are the methods that the runtime's Marshal and Unmarshal call on it.
type tableDriven interface {
	XXX_Size() int
	XXX_Marshal(dst []byte, deterministic bool) ([]byte, error)
	XXX_Unmarshal(data []byte) error
}

// Codec calls a message's own methods.
var Codec = codec.Codec{Marshal: marshal, Unmarshal: Unmarshal, Reusing: codec.Appending(appendTo)}

func marshal(v any) ([]byte, error) {
	if m, ok := v.(interface{ Marshal() ([]byte, error) }); ok {
		return m.Marshal()
	}
	return appendTo(nil, v)
}

func appendTo(dst []byte, v any) ([]byte, error) {
	switch m := v.(type) {
	case interface {
		Size() int
		MarshalTo(dst []byte) (int, error)
	}:
		size := m.Size()
		dst = slices.Grow(dst, size)
		n, err := m.MarshalTo(dst[len(dst) : len(dst)+size])
		return dst[:len(dst)+n], err
	case tableDriven:
		return m.XXX_Marshal(slices.Grow(dst, m.XXX_Size()), false)
	}
	return nil, errors.ErrUnsupported
}

// Unmarshal merges data into a message.
func Unmarshal(data []byte, v any) error {
	switch m := v.(type) {
	case interface{ Unmarshal(data []byte) error }:
		return m.Unmarshal(data)
	case tableDriven:
		return m.XXX_Unmarshal(data)
	}
	return errors.ErrUnsupported
}
