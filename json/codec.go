package json

import (
	"cmp"
	"io"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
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
	// which must then never change. A Decoder treats it as Shared.
	Aliased Ownership = ownership.Aliased
)

// A Config describes a [Codec]. The zero Config behaves as encoding/json does, except that
// a Codec refuses to lose the fields of a generated Protobuf message.
type Config struct {
	// Ownership says what memory decoded values share.
	Ownership Ownership

	// MaxDepth limits the nesting of a value that is decoded. Zero means
	// 10,000, which is also the highest.
	MaxDepth int

	// MaxSize limits the bytes of the input to Unmarshal, and of each value
	// that a Decoder reads, with the white space before it. Zero means no limit,
	// but 4 MiB for UnmarshalRead.
	MaxSize int

	// MaxMemory limits the bytes that the result of one call takes, which can be far more
	// than the input if that has tiny elements of a large type. Zero means no limit.
	MaxMemory int

	// UseNumber decodes a number into an interface as a Number, not a float64.
	UseNumber bool

	// DisallowUnknownFields makes a key that matches no struct field an error.
	DisallowUnknownFields bool

	// DisableHTMLEscape writes <, > and & in strings as they are.
	DisableHTMLEscape bool

	// Conversions lets types be encoded as other types; see [Convert].
	Conversions []Conversion

	// Shadow compares a share of the calls with encoding/json.
	Shadow *Shadow
}

// A Codec encodes and decodes with one [Config]. It is immutable and safe for concurrent
// use. It compiles each type on first use, so get one from [New] and keep it. The zero
// Codec is not usable.
type Codec struct {
	config   Config
	decoders decodePlans
	encoders *encodePlans // one of the next two
	html     encodePlans
	plain    encodePlans
	messages typeinfo.Cache[messageCheck]

	exactNames bool // it checks messages for package json/v2, to which case matters
}

// New returns a Codec, or an error that names the invalid field of config.
func New(config Config) (*Codec, error) {
	if err := fault.CheckConfig("json", config.Ownership, config.MaxDepth, config.MaxSize, config.MaxMemory); err != nil {
		return nil, err
	}
	var err error
	if config.Shadow, err = checkShadow(config); err != nil {
		return nil, err
	}
	conversions, err := conversion.NewSet("json", config.Conversions, nil)
	if err != nil {
		return nil, err
	}
	return newCodec(config, conversions), nil
}

func newCodec(config Config, conversions conversion.Set) *Codec {
	config.MaxDepth, config.Conversions = cmp.Or(config.MaxDepth, fault.MaxDepth), nil
	c := &Codec{config: config}
	c.html.style, c.plain.style = htmlStyle, plainStyle
	c.html.conversions, c.plain.conversions, c.decoders.conversions = conversions, conversions, conversions
	c.encoders = c.encodePlans(!config.DisableHTMLEscape)
	return c
}

func (c *Codec) encodePlans(escapeHTML bool) *encodePlans {
	if escapeHTML {
		return &c.html
	}
	return &c.plain
}

var standard = newCodec(Config{}, nil)

// Marshal returns the JSON encoding of v, by the rules of [encoding/json.Marshal].
func Marshal(v any) ([]byte, error) { return standard.marshal(v) }

// Append appends the JSON encoding of v to dst. It needs no memory for the
// result if dst has room. On an error it returns dst as it was. Either way it
// may overwrite all of dst's spare capacity.
func Append(dst []byte, v any) ([]byte, error) { return standard.Append(dst, v) }

// Unmarshal decodes data into the value that v points to, by the rules of
// [encoding/json.Unmarshal]. The value does not point into data.
func Unmarshal(data []byte, v any) error { return standard.UnmarshalIn(nil, data, v) }

// UnmarshalIn is like [Unmarshal], and takes the memory for the result from a, so that the
// result is valid only until a is reset. A nil arena means the heap. See package [arena].
func UnmarshalIn(a *arena.Arena, data []byte, v any) error { return standard.UnmarshalIn(a, data, v) }

// NewEncoder returns an Encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return standard.NewEncoder(w) }

// NewDecoder returns a Decoder that reads from r, and may read beyond the
// values that it is asked for.
func NewDecoder(r io.Reader) *Decoder { return standard.NewDecoder(r) }
