package protojson

import (
	"cmp"
	"fmt"
	"reflect"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/ownership"
)

// Ownership says what memory decoded values share. It is the same type in all the codecs'
// packages, and its String method gives the name of the constant.
type Ownership = ownership.Mode

const (
	// Shared lets the text of one call, and values of under 16 bytes without
	// pointers, share blocks of at most 512 bytes. All else has its own allocation.
	// So a kept value holds what it reaches and those blocks, and nothing more.
	Shared Ownership = ownership.Shared

	// Separate gives each value its own allocation. Choose it to keep one short
	// string from each of very many messages.
	Separate Ownership = ownership.Separate

	// Aliased lets strings without escapes point into the input of Unmarshal,
	// which must then never change.
	Aliased Ownership = ownership.Aliased
)

// A Config describes a [Codec]. The zero Config has the defaults of protobuf-go.
type Config struct {
	// Ownership says what memory decoded values share.
	Ownership Ownership

	// MaxDepth limits the nesting of messages that are decoded, as the RecursionLimit of
	// [UnmarshalOptions] does. Zero means 10,000, which is also the highest.
	MaxDepth int

	// MaxSize limits the bytes of the input to Unmarshal. Zero means no limit, but 4 MiB for
	// UnmarshalRead.
	MaxSize int

	// MaxMemory limits the bytes that the result of one call takes, which can be far more
	// than the input if that has tiny elements of a large type. Zero means no limit.
	MaxMemory int

	// DiscardUnknown ignores unknown keys and unknown names of enum values, which are otherwise errors.
	DiscardUnknown bool

	// AllowPartial lets required fields be missing, in both directions.
	AllowPartial bool

	// These are the [MarshalOptions] of the same names.
	UseProtoNames, UseEnumNumbers, EmitUnpopulated, EmitDefaultValues bool
	Indent                                                            string

	// Resolver finds the types of extensions and of the messages in an Any.
	Resolver Resolver
}

// A Codec encodes and decodes with one [Config]. It is immutable and safe for concurrent
// use. Get one from [New]; the zero Codec is not usable.
//
// Its methods take any value, as frameworks need them to. One that is not a message, of
// protobuf-go or of an older generator, is an [*UnsupportedTypeError].
type Codec struct {
	config  Config
	options MarshalOptions
}

// New returns a Codec, or an error that names the invalid field of config.
func New(config Config) (*Codec, error) {
	if err := fault.CheckConfig(format, config.Ownership, config.MaxDepth, config.MaxSize, config.MaxMemory); err != nil {
		return nil, err
	}
	if !validIndent(config.Indent) {
		return nil, fmt.Errorf("%s: Config.Indent is %q, want only spaces and tabs", format, config.Indent)
	}
	return newCodec(config), nil
}

func newCodec(config Config) *Codec {
	config.MaxDepth = cmp.Or(config.MaxDepth, fault.MaxDepth)
	return &Codec{config, MarshalOptions{
		Indent: config.Indent, AllowPartial: config.AllowPartial, UseProtoNames: config.UseProtoNames, UseEnumNumbers: config.UseEnumNumbers,
		EmitUnpopulated: config.EmitUnpopulated, EmitDefaultValues: config.EmitDefaultValues, Resolver: config.Resolver,
	}}
}

var standard = newCodec(Config{})

// Marshal is like the function [Marshal], with the codec's Config. It returns no text with an error.
func (c *Codec) Marshal(v any) ([]byte, error) { return c.Append(nil, v) }

// Append is like the function [Append], with the codec's Config.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	m, err := asMessage(v)
	if err != nil {
		return dst, err
	}
	out, err := c.options.marshal(dst, m)
	if err != nil {
		return dst, err
	}
	return out, nil
}

// Unmarshal is like the function [Unmarshal], with the codec's Config. Input beyond one of
// its limits is a [*LimitError].
func (c *Codec) Unmarshal(data []byte, v any) error { return c.UnmarshalIn(nil, data, v) }

// UnmarshalIn is like the function [UnmarshalIn], with the codec's Config.
func (c *Codec) UnmarshalIn(a *arena.Arena, data []byte, v any) error {
	return c.unmarshal(&c.config, (*mem.Arena)(a), data, v)
}

// unmarshal takes the codec's Config, or a copy with another Ownership.
func (c *Codec) unmarshal(config *Config, a *mem.Arena, data []byte, v any) error {
	if config.MaxSize > 0 && len(data) > config.MaxSize {
		return sizeError(config.MaxSize)
	}
	m, err := asMessage(v)
	if err != nil {
		return err
	}
	if err = config.unmarshal(a, data, m); isTooDeep(err) {
		return &LimitError{Format: format, Limit: "MaxDepth", Max: config.MaxDepth}
	}
	return err
}

func asMessage(v any) (proto.Message, error) {
	switch m := v.(type) {
	case nil:
		return nil, nil
	case proto.Message:
		return m, nil
	case protoadapt.MessageV1:
		return protoadapt.MessageV2Of(m), nil
	}
	return nil, &UnsupportedTypeError{Format: format, Type: reflect.TypeOf(v), Reason: "it is not a pointer to a Protobuf message: package json takes other types"}
}
