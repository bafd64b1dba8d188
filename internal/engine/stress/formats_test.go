// Package stress_test puts all the codecs under hostile input, concurrent use and
// huge messages. docs/limits.md states what it checks.
package stress_test

import (
	"bytes"
	"context"
	"io"
	"testing"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/protojson"
)

// A node nests in every way that all the formats allow. Its fields 1 and 3 are
// those of a DescriptorProto, so that one input serves both.
type node struct {
	Name    string          `protobuf:"1" json:",omitempty"`
	Next    *node           `protobuf:"2" json:",omitempty"`
	Kids    []node          `protobuf:"3" json:",omitempty"`
	Index   map[string]node `protobuf:"4" json:",omitempty"`
	Numbers []int64         `protobuf:"5" json:",omitempty"`
	Open    any             `protobuf:"6" json:",omitempty"`
	Names   []string        `protobuf:"7" json:",omitempty"`
}

// A codec is what the Codec types have in common.
type codec struct {
	messageCodec
	encoder func(io.Writer) func(any) error
	decoder func(io.Reader) func(any) error
}

type messageCodec interface {
	Name() string
	Marshal(v any) ([]byte, error)
	Append(dst []byte, v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
	UnmarshalRead(ctx context.Context, r io.Reader, v any) error
}

// formats are those that take plain structs.
var formats = []string{"json", "msgpack", "proto"}

// newCodec returns a codec that has compiled nothing, sorts keys, and takes streams
// of huge messages.
func newCodec(format string, ownership json.Ownership, conversions ...json.Conversion) codec {
	const maxSize = 1 << 30
	switch format {
	case "json":
		c := must(json.New(json.Config{Ownership: ownership, MaxSize: maxSize, Conversions: conversions}))
		return adapt(c, c.NewEncoder, c.NewDecoder)
	case "protojson":
		return byLines(must(protojson.New(protojson.Config{Ownership: ownership, MaxSize: maxSize, DiscardUnknown: true})))
	case "msgpack":
		c := must(msgpack.New(msgpack.Config{Ownership: ownership, MaxSize: maxSize, Conversions: conversions, Deterministic: true}))
		return adapt(c, c.NewEncoder, c.NewDecoder)
	}
	c := must(proto.New(proto.Config{Ownership: ownership, MaxSize: maxSize, Conversions: conversions, Deterministic: true}))
	return adapt(c, c.NewEncoder, c.NewDecoder)
}

func adapt[E interface{ Encode(any) error }, D interface{ Decode(any) error }](
	c messageCodec, newEncoder func(io.Writer) E, newDecoder func(io.Reader) D,
) codec {
	return codec{
		messageCodec: c,
		encoder:      func(w io.Writer) func(any) error { return newEncoder(w).Encode },
		decoder:      func(r io.Reader) func(any) error { return newDecoder(r).Decode },
	}
}

// transfer encodes v and decodes that into target, by a stream or without one.
func (c codec) transfer(v, target any, streamed bool) error {
	if streamed {
		var stream bytes.Buffer
		if err := c.encoder(&stream)(v); err != nil {
			return err
		}
		return c.decoder(&stream)(target)
	}
	data, err := c.Marshal(v)
	if err != nil {
		return err
	}
	return c.Unmarshal(data, target)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// scaled returns n, or under -short that divided by so much.
func scaled(n, divisor int) int {
	if testing.Short() {
		return n / divisor
	}
	return n
}
