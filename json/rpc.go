package json

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// These methods make a Codec one for grpc-go and for connect-go, without importing either.

// Name returns "json", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "json" }

// MarshalAppend is [Codec.Append], under the name by which connect-go v1 finds it.
func (c *Codec) MarshalAppend(dst []byte, v any) ([]byte, error) { return c.Append(dst, v) }

// MarshalWrite writes what [Codec.Marshal] returns, in one call of Write, or nothing if v
// cannot be encoded. It serves connect-go v2, and does not use the context.
func (c *Codec) MarshalWrite(_ context.Context, w io.Writer, v any) error {
	if c.config.Shadow.picks() {
		text, err := c.shadowMarshal(c.encoders, v)
		if err == nil {
			_, err = w.Write(text)
		}
		return err
	}
	e, n := encode(c.encoders, v)
	if n < 0 {
		return e.err
	}
	_, err := w.Write(e.out.B[:n])
	e.free(n)
	return err
}

// UnmarshalRead is [Codec.Unmarshal] for all that r holds. It stops reading past the
// Config's MaxSize, or 4 MiB if that is zero, and treats [Aliased] as [Shared]. It serves
// connect-go v2, and does not use the context.
func (c *Codec) UnmarshalRead(_ context.Context, r io.Reader, v any) error {
	in := mem.Window{Reader: r, MaxSize: c.config.MaxSize}
	err := fault.Drain("json", &in)
	if err == nil {
		err = c.unmarshalWindow(&in, v)
	}
	in.Close()
	return err
}

func (c *Codec) unmarshalWindow(in *mem.Window, v any) (err error) {
	config, data, lent := c.config, mem.Bytes(in.Unread), true
	if config.Ownership = config.Ownership.Copying(); config.Shadow.picks() {
		err = c.shadowUnmarshal(&config, data, v)
	} else {
		lent, err = c.unmarshal(&config, data, v)
	}
	if lent {
		in.Own()
	}
	return err
}
