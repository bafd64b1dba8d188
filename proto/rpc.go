package proto

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/internal/engine/stream"
)

// These methods make a Codec one for grpc-go and for connect-go, without importing either.

// Name returns "proto", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "proto" }

// MarshalAppend is [Codec.Append], under the name by which connect-go v1 finds it.
func (c *Codec) MarshalAppend(dst []byte, v any) ([]byte, error) { return c.Append(dst, v) }

// MarshalWrite writes what [Codec.Marshal] returns, in one call of Write, or nothing if v
// cannot be encoded. It serves connect-go v2, and does not use the context.
func (c *Codec) MarshalWrite(_ context.Context, w io.Writer, v any) error {
	e := c.newEncoder()
	return e.Flush(&stream.Writer{To: w}, e.run(c, v))
}

// MarshalStable is [Codec.Marshal] as if the Config had Deterministic. connect-go v1 puts its
// result in the URL of a GET request.
func (c *Codec) MarshalStable(v any) ([]byte, error) {
	e := c.newEncoder()
	e.sorted = true
	return e.Result(e.run(c, v))
}

// MarshalWriteStable is [Codec.MarshalWrite] as if the Config had Deterministic, for the GET
// requests of connect-go v2.
func (c *Codec) MarshalWriteStable(_ context.Context, w io.Writer, v any) error {
	e := c.newEncoder()
	e.sorted = true
	return e.Flush(&stream.Writer{To: w}, e.run(c, v))
}

// IsBinary returns true, so that Connect writes a message in a URL as base64.
func (c *Codec) IsBinary() bool { return true }

// UnmarshalRead is [Codec.Unmarshal] for all that r holds. It stops reading past the
// Config's MaxSize, or 4 MiB if that is zero, and treats [Aliased] as [Shared]. It serves
// connect-go v2, and does not use the context.
func (c *Codec) UnmarshalRead(_ context.Context, r io.Reader, v any) error {
	return stream.ReadAll(r, c.config.MaxSize, sizeError, func(message string) (exposed bool, err error) {
		return false, c.unmarshal(nil, message, v, stream.Ownership(c.config.Ownership), 0)
	})
}
