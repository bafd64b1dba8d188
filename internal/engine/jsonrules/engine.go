//go:build go1.27 && goexperiment.jsonv2

package jsonrules

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"io"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/ownership"
)

// An Engine does the work of package json/v2, within one set of Limits.
type Engine interface {
	Marshal(v any, rules *Rules) ([]byte, error)
	Append(dst []byte, v any, rules *Rules) ([]byte, error)
	MarshalWrite(w io.Writer, v any, rules *Rules) error
	MarshalEncode(out *jsontext.Encoder, v any, options []std.Options) error

	Unmarshal(a *mem.Arena, data []byte, v any, rules *Rules) error
	UnmarshalRead(r io.Reader, v any, rules *Rules) error
	UnmarshalAll(r io.Reader, v any, rules *Rules) error // reads up to MaxSize, and calls CheckReading

	// CheckWriting and CheckReading refuse to lose the fields of a generated Protobuf message.
	CheckWriting(v any) error
	CheckReading(data []byte, v any) error
}

// Limits are the fields that the Configs of both packages have.
type Limits struct {
	Ownership                    ownership.Mode
	MaxDepth, MaxSize, MaxMemory int
}

// NewEngine is set by package json, which so exports nothing for the sake of package json/v2.
// The limits must be valid.
var NewEngine func(Limits) Engine
