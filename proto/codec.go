package proto

import (
	"cmp"
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/fault"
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

// A Config describes a [Codec]. The zero Config has the defaults of protobuf-go.
type Config struct {
	// Ownership says what memory decoded values share.
	Ownership Ownership

	// MaxDepth limits the nesting of messages that are decoded. The outermost
	// one and each map entry count. Zero means 10,000, which is also the highest.
	MaxDepth int

	// MaxSize limits the bytes of a message that is decoded. Zero means no
	// limit for Unmarshal, and 4 MiB for a Decoder and for UnmarshalRead.
	MaxSize int

	// MaxMemory limits the bytes that the result of one call takes, which can be far more
	// than the input if that has tiny elements of a large type. Zero means no limit.
	MaxMemory int

	// Merge decodes into what the target holds, instead of resetting it first.
	Merge bool

	// DiscardUnknown drops unknown fields even where there is a place for them.
	DiscardUnknown bool

	// AllowPartial lets required fields be missing.
	AllowPartial bool

	// Deterministic writes the entries of maps in the order of their keys.
	Deterministic bool

	// DisableUTF8Check lets strings hold any bytes.
	DisableUTF8Check bool

	// Conversions lets types be encoded as other types; see [Convert].
	Conversions []Conversion
}

// A Codec encodes and decodes with one [Config]. It is immutable and safe for concurrent
// use. It compiles each type on first use, so get one from [New] and keep it. The zero
// Codec is not usable.
type Codec struct {
	config Config
	plans  plans
}

// New returns a Codec, or an error that names the invalid field of config.
func New(config Config) (*Codec, error) {
	if err := fault.CheckConfig(format, config.Ownership, config.MaxDepth, config.MaxSize, config.MaxMemory); err != nil {
		return nil, err
	}
	conversions, err := conversion.NewSet(format, config.Conversions, refuseConversion)
	if err != nil {
		return nil, err
	}
	return newCodec(config, conversions), nil
}

func newCodec(config Config, conversions conversion.Set) *Codec {
	config.MaxDepth, config.Conversions = cmp.Or(config.MaxDepth, fault.MaxDepth), nil
	return &Codec{config: config, plans: plans{checkUTF8: !config.DisableUTF8Check, conversions: conversions}}
}

var standard = newCodec(Config{}, nil)

// Marshal returns the wire encoding of v, or of what v points to. A nil
// pointer is an empty message.
func Marshal(v any) ([]byte, error) { return standard.Marshal(v) }

// Append appends the wire encoding of v to dst. It needs no memory for the
// result if dst has room. On an error it returns dst as it was. Either way it
// may overwrite all of dst's spare capacity.
func Append(dst []byte, v any) ([]byte, error) { return standard.Append(dst, v) }

// Size returns the length of v's encoding. It checks neither UTF-8 nor required
// fields, and returns zero if v cannot be written for another reason. It takes
// about as long as Append, so it is no use for sizing a buffer.
func Size(v any) int { return standard.Size(v) }

// Unmarshal resets the message that v points to and decodes data into it. The
// result does not point into data. After an error it may be partly filled.
func Unmarshal(data []byte, v any) error { return standard.Unmarshal(data, v) }

// UnmarshalIn is like [Unmarshal], and takes the memory for the result from a, so that the
// result is valid only until a is reset. A nil arena means the heap. See package [arena].
func UnmarshalIn(a *arena.Arena, data []byte, v any) error { return standard.UnmarshalIn(a, data, v) }

// NewEncoder returns an Encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return standard.NewEncoder(w) }

// NewDecoder returns a Decoder that reads from r, and may read beyond the
// messages that it is asked for.
func NewDecoder(r io.Reader) *Decoder { return standard.NewDecoder(r) }
