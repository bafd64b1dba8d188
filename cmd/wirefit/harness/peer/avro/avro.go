// Package avro adapts twmb/avro, with the schema that it infers from a Go type.
package avro

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/twmb/avro"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec takes the types that [Declare] was given. The writer's schema is the reader's, and
// no message names it.
var Codec = codec.Codec{
	Marshal:   func(v any) ([]byte, error) { return appendTo(nil, v) },
	Unmarshal: func(data []byte, v any) error { return decode(data, v) },
	Append:    appendTo,
	Reusing:   codec.Appending(appendTo),
	Aliasing:  func(data []byte, v any) error { return decode(data, v, aliasInput...) },
}

var aliasInput = []avro.Opt{avro.AliasInput()}

// declared is a list, since a program has one type or a few: a map would put a look-up on the
// clock that the library's users do not have.
var declared []declaration

type declaration struct {
	pointer reflect.Type
	schema  func() (*avro.Schema, error)
}

// Declare makes T known to [Codec], and returns its constructor. Timestamp is the logical type
// of its times. The library infers a schema only from a type parameter, so the list of types
// calls this as the program starts. The first call of the codec pays for the inference.
func Declare[T any](timestamp string) func() any {
	declared = append(declared, declaration{reflect.TypeFor[*T](), sync.OnceValues(func() (*avro.Schema, error) {
		schema, err := infer[T](timestamp)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
		}
		return schema, nil
	})})
	return func() any { return new(T) }
}

// infer overrides the library's default for times and durations, which is milliseconds.
func infer[T any](timestamp string) (*avro.Schema, error) {
	exact := []avro.SchemaOpt{
		avro.CustomType{GoType: reflect.TypeFor[time.Time](), AvroType: "long", LogicalType: timestamp},
		avro.CustomType{GoType: reflect.TypeFor[time.Duration](), AvroType: "long"},
	}
	// The schema is then made again without the custom types, which would slow the library down.
	if reflect.TypeFor[T]().Kind() == reflect.Struct {
		schema, err := avro.SchemaFor[T](exact...)
		if err != nil {
			return nil, err
		}
		return avro.Parse(schema.String())
	}
	// A message may be a list or a map, but inference starts only at a struct.
	holder, err := avro.SchemaFor[struct{ Message T }](append(exact, avro.WithName("WirefitHolder"))...)
	if err != nil {
		return nil, err
	}
	return holder.Root().Fields[0].Type.Schema()
}

func schemaOf(v any) (*avro.Schema, error) {
	for _, d := range declared {
		if d.pointer == reflect.TypeOf(v) {
			return d.schema()
		}
	}
	return nil, fmt.Errorf("%T was not declared", v)
}

func appendTo(dst []byte, v any) ([]byte, error) {
	schema, err := schemaOf(v)
	if err != nil {
		return nil, err
	}
	return schema.AppendEncode(dst, v)
}

func decode(data []byte, v any, options ...avro.Opt) error {
	schema, err := schemaOf(v)
	if err != nil {
		return err
	}
	rest, err := schema.Decode(data, v, options...)
	if err == nil && len(rest) > 0 {
		return fmt.Errorf("%d bytes follow the message", len(rest))
	}
	return err
}
