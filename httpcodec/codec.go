package httpcodec

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/httpcodec/internal/guard"
	"github.com/wirefit/wirefit/httpcodec/internal/message"
	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/stream"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
	"github.com/wirefit/wirefit/json"
)

// A BodyCodec writes and reads one format, and is safe for concurrent use. The
// Codec of each of the packages json, msgpack and proto is one.
//
// Any other BodyCodec is called as it is, and must itself handle MaxDepth, MaxMemory,
// protojson and the meaning of nil. Types are checked by the rules of the Codec that it
// embeds, or else by those of its package's zero Config.
type BodyCodec interface {
	// Append appends the encoding of v to dst, which it must not keep.
	Append(dst []byte, v any) ([]byte, error)

	// Unmarshal decodes data into v. It may keep data, which is never reused.
	Unmarshal(data []byte, v any) error
}

// A Config describes a [Codec]. The zero Config has all three formats.
type Config struct {
	// Formats lists the formats that are read and written. Empty means all. Their order
	// breaks a tie only if neither the request's format nor JSON is among the best.
	Formats []Format

	// JSON, MessagePack and Protobuf replace the default codecs, which have the zero Configs
	// of their packages. Every Ownership is safe.
	JSON, MessagePack, Protobuf BodyCodec

	// MaxSize limits the bytes of a body that is read, by a server or a client.
	// Zero means 4 MiB.
	MaxSize int

	// MaxMemory limits the bytes that a body takes once it is decoded, and MaxDepth its
	// nesting. Where a codec's own Config has the limit too, the lower holds. Where
	// neither has, they are 64 MiB and 1,000.
	MaxMemory, MaxDepth int

	// Trusted lists types whose own methods and tags a binary format may ignore, though JSON
	// follows them. The types of their fields and elements are checked separately.
	Trusted []reflect.Type

	// Observe is called for each body that is read or written, and for each failure,
	// including a format that is skipped for a type. It runs within the call, so it must be
	// quick and safe for concurrent use.
	Observe func(Event)

	// WriteError answers a request that has failed, in place of a line of plain
	// text. Headers such as Vary and Accept-Post are already set.
	WriteError func(w http.ResponseWriter, r *http.Request, err *Error)
}

// A Codec reads and writes HTTP bodies with one [Config]. It is immutable and safe for
// concurrent use. The zero Codec is not usable: get one from [New].
type Codec struct {
	config Config
	inJSON adapt.Mapping
	guards map[Format]*guard.Guard // of the binary formats
}

// New returns a Codec, or an error that names the invalid field of config.
func New(config Config) (*Codec, error) {
	if err := fault.CheckConfig("httpcodec", json.Shared, config.MaxDepth, config.MaxSize, config.MaxMemory); err != nil {
		return nil, err
	}
	if i := slices.Index(config.Trusted, nil); i >= 0 {
		return nil, fmt.Errorf("httpcodec: Config.Trusted[%d] is nil", i)
	}
	for i, f := range config.Formats {
		if f.MediaType() == "" {
			return nil, fmt.Errorf("httpcodec: Config.Formats has %q, want JSON, MessagePack or Protobuf", f)
		}
		if slices.Contains(config.Formats[:i], f) {
			return nil, fmt.Errorf("httpcodec: Config.Formats has %q twice", f)
		}
	}
	c := newCodec(config)
	for _, f := range c.config.Formats {
		// The fields have the same type, so the compiler does not notice a codec in the wrong one.
		if codec, ok := c.bodyCodec(f).(interface{ Name() string }); ok {
			if other := Format(codec.Name()); other != f && other.MediaType() != "" {
				return nil, fmt.Errorf("httpcodec: Config has a %s codec in the field for %s", other, f)
			}
		}
	}
	return c, nil
}

func newCodec(config Config) *Codec {
	config.Formats = slices.Clone(config.Formats)
	if len(config.Formats) == 0 {
		config.Formats = []Format{JSON, Protobuf, MessagePack}
	}
	config.MaxSize = stream.MaxSize(config.MaxSize)
	if config.WriteError == nil {
		config.WriteError = writeText
	}
	options := adapt.Options{Limits: adapt.Limits{MaxDepth: config.MaxDepth, MaxMemory: config.MaxMemory}, Delegate: message.JSON{}}
	var inJSON, inMessagePack, inProtobuf adapt.Mapping
	config.JSON, inJSON = adapt.JSON(config.JSON, options)
	config.MessagePack, inMessagePack = adapt.MessagePack(config.MessagePack, options)
	config.Protobuf, inProtobuf = adapt.Protobuf(config.Protobuf, options)

	trusted := map[reflect.Type]bool{}
	for _, t := range config.Trusted {
		trusted[typeinfo.Indirect(t)] = true
	}
	c := &Codec{config: config, inJSON: inJSON, guards: map[Format]*guard.Guard{}}
	for f, mapping := range map[Format]adapt.Mapping{MessagePack: inMessagePack, Protobuf: inProtobuf} {
		c.guards[f] = &guard.Guard{Format: string(f), Binary: mapping, JSON: inJSON, JSONCodec: config.JSON, Protobuf: config.Protobuf, Trusted: trusted}
		c.guards[f].MaxDepth, c.guards[f].MaxMemory = options.Over(0, 0)
	}
	return c
}

func (c *Codec) has(f Format) bool { return slices.Contains(c.config.Formats, f) }

// mayHaveMessages reports whether the JSON of a generated message is known to be protojson.
func (c *Codec) mayHaveMessages() bool {
	_, ours := c.config.JSON.(*json.Codec)
	return ours
}

// isMessage reports whether the JSON of v is that of one message in protojson.
func (c *Codec) isMessage(v any) bool {
	if v == nil || !c.mayHaveMessages() {
		return false
	}
	t := typeinfo.Indirect(typeinfo.Indirect(reflect.TypeOf(v))) // a target may point to a pointer
	return t.Kind() == reflect.Struct && message.Is(t) && c.inJSON.Form(t).Strategy != adapt.Converted
}

func (c *Codec) bodyCodec(f Format) BodyCodec {
	switch f {
	case MessagePack:
		return c.config.MessagePack
	case Protobuf:
		return c.config.Protobuf
	}
	return c.config.JSON
}

var standard = newCodec(Config{})

// Read decodes the body of r into v, by its Content-Type. A body without one is
// JSON. On failure Read answers the request and returns an [*Error]: 400 for a
// body that is malformed or does not fit v, 408 for one that timed out, 413 for
// one that is too large, 415 for an unknown Content-Type, charset or
// Content-Encoding, and 500 if the format cannot hold the type of v.
//
// A binary body gets 400 if it holds a value that JSON cannot represent, and 415 if its
// format is not safe for v: see Types in the package's documentation.
func Read(w http.ResponseWriter, r *http.Request, v any) error { return standard.Read(w, r, v) }

// Write answers r with a status and v, in the best format that r accepts. It skips a
// binary format that is not safe for v, or cannot hold it. Nothing is sent until v is
// encoded: if that fails the answer is 500, if r accepts no format that is safe it is 406,
// and Write returns an [*Error]. Any other error is that of the connection.
//
// A status of 400 or more is never replaced by 406, and has its body in the
// format that a client with no preference gets. Such a body goes out as JSON if
// the chosen format cannot hold it. JSON keeps a Content-Type of
// application/problem+json that the handler has set. For 204, 205 and 304, v is
// ignored. HEAD gets the headers of GET.
func Write(w http.ResponseWriter, r *http.Request, status int, v any) error {
	return standard.Write(w, r, status, v)
}

// Negotiate returns the format that [Write] will try first for r, and adds Accept
// to the Vary header. If there is none, it answers 406 and returns an [*Error].
func Negotiate(w http.ResponseWriter, r *http.Request) (Format, error) {
	return standard.Negotiate(w, r)
}

// Handler returns a handler that calls next only if [Negotiate] succeeds.
func Handler(next http.Handler) http.Handler { return standard.Handler(next) }
