package json

import (
	"bytes"
	"io"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// An Encoder writes JSON values to a stream, each followed by a newline. It is
// not safe for concurrent use.
type Encoder struct {
	out   stream.Writer
	codec *Codec
	plans *encodePlans

	prefix, indent string
	indented       *bytes.Buffer
}

// NewEncoder is like the function [NewEncoder], with the codec's Config.
func (c *Codec) NewEncoder(w io.Writer) *Encoder {
	return &Encoder{out: stream.Writer{To: w}, codec: c, plans: c.encoders}
}

// Encode writes v in one call of Write, or nothing if v cannot be encoded.
// After a failed write it keeps returning that error.
func (enc *Encoder) Encode(v any) error {
	if enc.out.Err != nil {
		return enc.out.Err
	}
	if enc.codec.config.Shadow.sampled() {
		text, err := enc.codec.shadowMarshal(enc.plans, v)
		if err != nil {
			return err
		}
		return enc.write(append(text, '\n'))
	}
	e, n := encode(enc.plans, v)
	if n < 0 {
		return e.ErrPath.Err()
	}
	n = e.writeByte(n, '\n')
	err := enc.write(e.Out.B[:n])
	e.Release(n)
	return err
}

// write requires that text ends with a newline.
func (enc *Encoder) write(text []byte) error {
	if enc.indented != nil {
		enc.indented.Reset()
		if err := Indent(enc.indented, text[:len(text)-1], enc.prefix, enc.indent); err != nil {
			return err
		}
		enc.indented.WriteByte('\n')
		text = enc.indented.Bytes()
	}
	err := enc.out.Write(text)
	if enc.indented != nil && enc.indented.Cap() > mem.MaxBuffer {
		enc.indented = new(bytes.Buffer)
	}
	return err
}

// SetIndent makes later values look as [Indent] would make them. Two empty
// strings turn that off.
func (enc *Encoder) SetIndent(prefix, indent string) {
	enc.prefix, enc.indent, enc.indented = prefix, indent, nil
	if prefix != "" || indent != "" {
		enc.indented = new(bytes.Buffer)
	}
}

// SetEscapeHTML says whether <, > and & in strings are escaped. They are at
// first, unless the Config has DisableHTMLEscape.
func (enc *Encoder) SetEscapeHTML(on bool) { enc.plans = enc.codec.encodePlans(on) }
