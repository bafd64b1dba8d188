package protomap

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// ParseJSON returns the value in text, or the syntax error in it. Half a surrogate
// pair gives a String that is not valid UTF-8.
func ParseJSON(text []byte) (Value, error) { return new(Builder).parseJSON(text) }

func (b *Builder) parseJSON(text []byte) (Value, error) {
	c, err := jsonwalk.New(text)
	if err != nil {
		return Value{}, err
	}
	b.Reset(len(text) + len(text)/4)
	b.addJSON(c)
	return b.Value(), nil
}

func (b *Builder) addJSON(c *jsonwalk.Cursor) {
	switch c.Kind() {
	case jsonwalk.Null:
		c.Value()
		b.Scalar(Value{})
	case jsonwalk.Bool:
		b.Scalar(boolean(c.Value()[0] == 't'))
	case jsonwalk.Number:
		b.Scalar(Value{Number, mem.String(c.Value())})
	case jsonwalk.String:
		b.Scalar(Value{String, mem.String(jsonwalk.Unquote(c.Value()))})
	case jsonwalk.Array:
		b.Open(Array, 0)
		for range c.Elements() {
			b.addJSON(c)
		}
		b.Close(Array)
	case jsonwalk.Object:
		b.Open(Object, 0)
		for key := range c.QuotedMembers() {
			b.Key(Value{String, mem.String(jsonwalk.Unquote(key))})
			b.addJSON(c)
		}
		b.Close(Object)
	}
}

// AppendJSON appends v as a [JSONWriter] writes it.
func (v Value) AppendJSON(dst []byte) []byte {
	w := JSONWriter{Out: dst}
	v.Emit(&w)
	return w.Out
}

// jsonSize returns the length of v as JSON, without holding the text.
func (v Value) jsonSize() (size int) {
	w := JSONWriter{Drain: func(piece []byte) { size += len(piece) }}
	v.Emit(&w)
	return size + len(w.Out)
}

// PieceBytes is the size from which output is drained.
const PieceBytes = 256 << 10

// A JSONWriter is a [Writer] of one value as minified JSON: bytes as base64, every key as
// a string, and NaN and the infinities as null.
type JSONWriter struct {
	Out []byte
	// Drain, if set, takes Out each time that it has grown to [PieceBytes]. A piece
	// ends between characters, and is valid until Drain returns.
	Drain func(piece []byte)

	comma bool // a comma is needed before the next key or value
}

// next starts a key or a value.
func (w *JSONWriter) next(commaAfter bool) {
	if w.drain(); w.comma {
		w.Out = append(w.Out, ',')
	}
	w.comma = commaAfter
}

func (w *JSONWriter) drain() {
	if len(w.Out) >= PieceBytes && w.Drain != nil {
		w.Drain(w.Out)
		w.Out = w.Out[:0]
	}
}

// Scalar implements [Writer].
func (w *JSONWriter) Scalar(v Value) {
	switch w.next(true); {
	case v.Kind == String || v.Kind == Time:
		w.string(v.Text)
	case v.Kind == Bytes:
		w.Out = append(base64.StdEncoding.AppendEncode(append(w.Out, '"'), mem.Bytes(v.Text)), '"')
	case v.Kind == Null || isNonFinite(v.Text):
		w.Out = append(w.Out, "null"...)
	default:
		w.Out = append(w.Out, v.Text...)
	}
}

// Key implements [Writer].
func (w *JSONWriter) Key(v Value) {
	w.next(false)
	w.string(v.Text)
	w.Out = append(w.Out, ':')
}

// Open implements [Writer].
func (w *JSONWriter) Open(kind Kind, _ int) {
	w.next(false)
	w.Out = append(w.Out, "[{"[kind-Array])
}

// Close implements [Writer].
func (w *JSONWriter) Close(kind Kind) { w.Out, w.comma = append(w.Out, "]}"[kind-Array]), true }

// string goes piece by piece, since escapes can make a text six times as long.
func (w *JSONWriter) string(s string) {
	w.Out = append(w.Out, '"')
	for len(s) > PieceBytes {
		end := PieceBytes
		for end < len(s) && !utf8.RuneStart(s[end]) {
			end++
		}
		w.Out, s = appendEscaped(w.Out, s[:end]), s[end:]
		w.drain()
	}
	w.Out = append(appendEscaped(w.Out, s), '"')
}

// appendEscaped is the inverse of [jsonwalk.Unquote], without the quotes.
func appendEscaped(dst []byte, s string) []byte {
	for i := 0; i < len(s); i++ {
		switch b := s[i]; {
		case b == 0xED && i+2 < len(s) && s[i+1] >= 0xA0: // half a surrogate pair
			dst = fmt.Appendf(dst, `\ud%03x`, int(s[i+1]&0x3F)<<6|int(s[i+2]&0x3F))
			i += 2
		case b >= ' ' && b != '"' && b != '\\':
			dst = append(dst, b)
		default:
			if short := strings.IndexByte("\"\\\b\f\n\r\t", b); short >= 0 {
				dst = append(dst, '\\', `"\bfnrt`[short])
			} else {
				dst = hex.AppendEncode(append(dst, `\u00`...), []byte{b})
			}
		}
	}
	return dst
}
