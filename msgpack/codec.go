package msgpack

import (
	"cmp"
	"io"
	"sync"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/conversion"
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

	// Aliased lets strings and bytes point into the input of Unmarshal, which
	// must then never change. A Decoder treats it as Shared.
	Aliased Ownership = ownership.Aliased
)

// A Config describes a [Codec].
type Config struct {
	// Ownership says what memory decoded values share.
	Ownership Ownership

	// MaxDepth limits the nesting of a value that is decoded. Zero means
	// 10,000, which is also the highest.
	MaxDepth int

	// MaxSize limits the bytes of a value that is decoded. Zero means no limit
	// for Unmarshal, and 4 MiB for a Decoder and for UnmarshalRead.
	MaxSize int

	// MaxMemory limits the bytes that the result of one call takes, which can be far more
	// than the input if that has tiny elements of a large type. Zero means no limit.
	MaxMemory int

	// StructAsArray writes each struct as an array of its fields, without names.
	StructAsArray bool

	// Deterministic writes the entries of maps in the order of their keys: by
	// value for strings, integers and booleans, and else by their bytes.
	Deterministic bool

	// DisallowUnknownFields makes a key that matches no struct field an error.
	DisallowUnknownFields bool

	// Vmihailenco names and embeds fields, and sizes integers, as
	// vmihailenco/msgpack v5 does, so that either reads all that the other writes. The msg and json
	// tags then mean nothing: a field tagged json:"-" is written, and input can
	// set it.
	Vmihailenco bool

	// Extensions gives, for numbers from 0 to 127, a value of the type that is
	// written as that extension. The type's MarshalMsgpack and UnmarshalMsgpack,
	// or else its binary methods, give and take the payload. An interface gets
	// a pointer if the value here is one.
	Extensions map[int8]any

	// Conversions lets types be encoded as other types; see [Convert].
	Conversions []Conversion
}

// A Codec encodes and decodes with one [Config]. It is immutable and safe for concurrent
// use. It compiles each type on first use, so get one from [New] and keep it. The zero
// Codec is not usable.
type Codec struct {
	config      Config
	extensions  extensions
	conversions conversion.Set
	nilIsNull   bool     // nil does what null does in JSON
	layouts     sync.Map // reflect.Type to layout
	references  mem.ReferenceFinder
	decoders    decodePlans
	encoders    encodePlans
}

// New returns a Codec, or an error that names the invalid field of config.
func New(config Config) (*Codec, error) {
	if err := fault.CheckConfig(format, config.Ownership, config.MaxDepth, config.MaxSize, config.MaxMemory); err != nil {
		return nil, err
	}
	registered, err := newExtensions(config.Extensions)
	if err != nil {
		return nil, err
	}
	conversions, err := conversion.NewSet(format, config.Conversions, registered.refuseConversion)
	if err != nil {
		return nil, err
	}
	return newCodec(config, registered, conversions), nil
}

func newCodec(config Config, registered extensions, conversions conversion.Set) *Codec {
	config.MaxDepth, config.Extensions, config.Conversions = cmp.Or(config.MaxDepth, fault.MaxDepth), nil, nil
	c := &Codec{config: config, extensions: registered, conversions: conversions}
	c.decoders.codec, c.encoders.codec, c.references.Hidden = c, c, c.hides
	return c
}

var standard = newCodec(Config{}, nil, nil)

// Marshal returns the MessagePack encoding of v.
func Marshal(v any) ([]byte, error) { return standard.Marshal(v) }

// Append appends the MessagePack encoding of v to dst. It needs no memory for
// the result if dst has room. On an error it returns dst as it was. Either way it
// may overwrite all of dst's spare capacity.
func Append(dst []byte, v any) ([]byte, error) { return standard.Append(dst, v) }

// Unmarshal decodes data, which must be exactly one value, into what v points
// to. The result does not point into data. After an error it may be partly filled.
func Unmarshal(data []byte, v any) error { return standard.Unmarshal(data, v) }

// UnmarshalIn is like [Unmarshal], and takes the memory for the result from a, so that the
// result is valid only until a is reset. A nil arena means the heap. See package [arena].
func UnmarshalIn(a *arena.Arena, data []byte, v any) error { return standard.UnmarshalIn(a, data, v) }

// NewEncoder returns an Encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return standard.NewEncoder(w) }

// NewDecoder returns a Decoder that reads from r, and may read beyond the
// values that it is asked for.
func NewDecoder(r io.Reader) *Decoder { return standard.NewDecoder(r) }
