//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"encoding/json/jsontext"
	"errors"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

const referenceIsV2 = true

var (
	v2Types      = enginetest.TypesOf(Streamer{}, Declining(0), Unbalanced(0), Locator(0))
	v2TagOptions = []string{",embed", ",case:strict", ",case:ignore", ",format:hex", ",inline", ",unknown"}
)

// Streamer has only the v2 methods.
type Streamer struct{ S string }

func (s Streamer) MarshalJSONTo(e *jsontext.Encoder) error {
	called("Streamer.MarshalJSONTo", s.S)
	return e.WriteToken(jsontext.String(s.S))
}

func (s *Streamer) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	called("Streamer.UnmarshalJSONFrom", string(value))
	s.S = string(value)
	return err
}

// Declining sometimes passes from its v2 methods to its v1 methods.
type Declining uint8

func (v *Declining) MarshalJSONTo(e *jsontext.Encoder) error {
	called("Declining.MarshalJSONTo", *v)
	if *v%2 == 0 {
		return errors.ErrUnsupported
	}
	return e.WriteToken(jsontext.Uint(uint64(*v)))
}

func (v Declining) MarshalJSON() ([]byte, error) {
	called("Declining.MarshalJSON", v)
	return []byte(`"v1"`), nil
}

func (v *Declining) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	called("Declining.UnmarshalJSONFrom", *v)
	if d.PeekKind() == '"' {
		return errors.ErrUnsupported
	}
	*v++
	return d.SkipValue()
}

func (v *Declining) UnmarshalJSON(data []byte) error {
	called("Declining.UnmarshalJSON", string(data))
	*v += 2
	return nil
}

// Unbalanced fails, or handles something other than exactly one value.
type Unbalanced uint8

func (u Unbalanced) MarshalJSONTo(e *jsontext.Encoder) error {
	called("Unbalanced.MarshalJSONTo", u)
	if u%3 == 0 {
		return e.WriteToken(jsontext.BeginArray)
	}
	return fault(int(u))
}

func (u *Unbalanced) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	token, err := d.ReadToken()
	if err != nil {
		return err
	}
	called("Unbalanced.UnmarshalJSONFrom", token.String())
	return fault(len(token.String()))
}

// Locator logs where in the document its methods find themselves.
type Locator int8

func (Locator) MarshalJSONTo(e *jsontext.Encoder) error {
	called("Locator.MarshalJSONTo", []any{e.StackDepth(), e.StackPointer()})
	return e.WriteValue(jsontext.Value(` { "a" : "<" } `))
}

func (*Locator) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	called("Locator.UnmarshalJSONFrom", []any{d.StackDepth(), d.StackPointer()})
	return d.SkipValue()
}
