// Package adapt is what package httpcodec needs of the codecs beyond their API: what each
// makes of a type, and a variant of each for bodies that strangers send.
package adapt

import (
	"cmp"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A Codec is an httpcodec.BodyCodec.
type Codec interface {
	Append(dst []byte, v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// Each codec's package sets its function. Given nil or one of that package's Codecs, it
// returns the variant for HTTP. Any other codec is returned as it is, with the Mapping of
// the Codec that it embeds, or else that of the zero Config.
var (
	// JSON's variant writes and reads generated messages through the Delegate.
	JSON func(Codec, Limits, Delegate) (Codec, Mapping)

	// MessagePack's variant takes nil as JSON takes null.
	MessagePack func(Codec, Limits) (Codec, Mapping)

	// Protobuf's variant neither keeps nor writes unknown fields.
	Protobuf func(Codec, Limits) (Codec, Mapping)
)

// Limits are those of an httpcodec.Config, in which zero means the default.
type Limits struct{ MaxDepth, MaxMemory int }

// Over returns the limits for a codec whose own Config has these. The default holds only
// where neither sets one, and the lower where both do.
func (l Limits) Over(maxDepth, maxMemory int) (depth, memory int) {
	if maxDepth == fault.MaxDepth {
		maxDepth = 0 // the codecs' default
	}
	return lower(l.MaxDepth, maxDepth, 1000), lower(l.MaxMemory, maxMemory, 64<<20)
}

func lower(a, b, neither int) int { return cmp.Or(min(a, b), max(a, b), neither) }

// A Mapping tells how one codec writes and reads Go types.
type Mapping interface {
	// Form returns that of t, which is not a pointer.
	Form(t reflect.Type) Form

	// Refusal returns why the codec cannot take v, whatever it holds, or nil.
	Refusal(v any) error

	// Wipes reports whether decoding into v would clear data that it holds.
	Wipes(v any) bool
}

// A Form is how a codec writes and reads one type.
type Form struct {
	Way     Way
	Fields  []typeinfo.Field // of a struct that goes by its kind
	Carrier reflect.Type     // of a converted type
	Bytes   bool             // its elements are bytes, whatever methods they have
	Reason  string           // why it is refused
}

// A Way is the means by which a value becomes bytes.
type Way uint8

// The ways. For a type that is written one way and read another, a codec gives the first
// of the two in this list.
const (
	Refused Way = iota
	ByError     // the text of its Error method
	ByBinary
	ByKind // as a number, string, list, map or struct
	ByText
	ByOwnMethods // those of the format itself
	Converted
	BuiltIn // by what the codec knows of a standard type
)

// A Delegate writes and reads the JSON of some struct types, in place of the codec.
type Delegate interface {
	Takes(t reflect.Type) bool
	Shape(pointer any) *estimate.Shape
	Marshal(pointer any) ([]byte, error)
	Unmarshal(data []byte, pointer any, disallowUnknown bool) error
}
