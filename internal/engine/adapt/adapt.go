// Package adapt is what package httpcodec and the command need of the codecs beyond their API:
// how each maps a type, and a variant of each for untrusted bodies.
package adapt

import (
	"cmp"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
	"github.com/wirefit/wirefit/ownership"
)

// A Codec is an httpcodec.BodyCodec.
type Codec interface {
	Append(dst []byte, v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// Each codec's package sets its Adapter.
var (
	JSON        Adapter // its variant writes and reads generated messages through the Delegate
	MessagePack Adapter // its variant takes nil as JSON takes null
	Protobuf    Adapter // its variant neither keeps nor writes unknown fields
)

// An Adapter returns the variant for HTTP, given nil or one of its package's Codecs. It
// returns any other codec as it is, with the Mapping of the Codec that it embeds, or else
// that of the zero Config.
type Adapter func(given Codec, options Options) (Codec, Mapping)

// Options are what a variant for HTTP is made with.
type Options struct {
	Limits
	Delegate Delegate
}

// New returns the Adapter of a package whose codec has the type C.
//
// Standard is the codec of the zero Config. Self is an unexported method that returns its
// receiver, so that only a C and what embeds one are an E. Mapping is told whether its
// result will describe another codec than c.
func New[C Codec, E any](standard C, self func(E) C, variant func(C, Options) C, mapping func(c C, foreign bool) Mapping) Adapter {
	return func(given Codec, options Options) (Codec, Mapping) {
		c := standard
		if embedder, ok := given.(E); ok {
			c = self(embedder)
		}
		if given != nil && given != Codec(c) {
			return given, mapping(c, true)
		}
		c = variant(c, options)
		return c, mapping(c, false)
	}
}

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
	// Form describes t, which must not be a pointer.
	Form(t reflect.Type) Form

	// Refusal returns why the codec cannot take v, whatever it holds, or nil.
	Refusal(v any) error

	// Clears reports whether decoding into v would clear data that it holds.
	Clears(v any) bool
}

// AnyTarget is the part of a Mapping for a codec that refuses no type as a whole, and
// that leaves alone what its input does not mention.
type AnyTarget struct{}

// Refusal implements [Mapping].
func (AnyTarget) Refusal(any) error { return nil }

// Clears implements [Mapping].
func (AnyTarget) Clears(any) bool { return false }

// A Form is how a codec writes and reads one type.
type Form struct {
	Strategy Strategy
	Fields   []typeinfo.Field // of a struct with the strategy ByKind
	Places   []int            // from 1, of each of the Fields, if the struct is written as an array
	WireType reflect.Type     // of a converted type
	Bytes    bool             // its elements are bytes, whatever methods they have
	Reason   string           // why it is refused
}

// A Strategy is the means by which a value becomes bytes.
type Strategy uint8

// The strategies. For a type that is written by one and read by another, a codec gives the
// one that comes first in this list.
const (
	Refused Strategy = iota
	ByError          // the text of its Error method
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
	Append(dst []byte, pointer any) ([]byte, error) // of valid JSON without white space
	Unmarshal(call Call, text string, pointer any) error
}

// A Call is the decoding of the JSON around a Delegate's value.
type Call struct {
	Alloc           *mem.Allocator // has a limit
	Ownership       ownership.Mode
	Size            int // of the whole input
	MaxMemory       int
	DisallowUnknown bool
}

// TryMessage decodes valid JSON into an empty generated message, in the arena of the call
// and within its limit on memory. Where package protojson, which sets it, would turn to
// protobuf-go for the whole value or for an error, and at the unknown name of an enum value,
// it reports false and leaves the message empty.
var TryMessage func(call Call, text string, message any) bool
