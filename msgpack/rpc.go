package msgpack

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// These methods make a Codec one for grpc-go and for connect-go, without importing either.

// Name returns "msgpack", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "msgpack" }

// MarshalAppend is [Codec.Append], under the name by which connect-go v1 finds it.
func (c *Codec) MarshalAppend(dst []byte, v any) ([]byte, error) { return c.Append(dst, v) }

// MarshalWrite writes what [Codec.Marshal] returns, in one call of Write, or nothing if v
// cannot be encoded. It serves connect-go v2, and does not use the context.
func (c *Codec) MarshalWrite(_ context.Context, w io.Writer, v any) error {
	return (&Encoder{w: w, codec: c}).Encode(v)
}

// UnmarshalRead is [Codec.Unmarshal] for all that r holds. It stops reading past the
// Config's MaxSize, or 4 MiB if that is zero, and treats [Aliased] as [Shared]. It serves
// connect-go v2, and does not use the context.
func (c *Codec) UnmarshalRead(_ context.Context, r io.Reader, v any) error {
	in := mem.Window{Reader: r, MaxSize: c.config.MaxSize}
	err := fault.Drain(format, &in)
	if err == nil {
		err = c.unmarshal(in.Unread, v, c.config.Ownership.Copying(), 0)
	}
	in.Close()
	return err
}
