package json

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// These methods make a Codec one for grpc-go and for connect-go, without importing either.

// Name returns "json", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "json" }

// MarshalAppend is [Codec.Append], under the name by which connect-go v1 finds it.
func (c *Codec) MarshalAppend(dst []byte, v any) ([]byte, error) { return c.Append(dst, v) }

// MarshalWrite writes what [Codec.Marshal] returns, in one call of Write, or nothing if v
// cannot be encoded. It serves connect-go v2, and does not use the context.
func (c *Codec) MarshalWrite(_ context.Context, w io.Writer, v any) error {
	if c.config.Shadow.sampled() {
		text, err := c.shadowMarshal(c.encoders, v)
		if err == nil {
			_, err = w.Write(text)
		}
		return err
	}
	e, n := encode(c.encoders, v)
	return e.Flush(&stream.Writer{To: w}, n)
}

// UnmarshalRead is [Codec.Unmarshal] for all that r holds. It stops reading past the
// Config's MaxSize, or 4 MiB if that is zero, and treats [Aliased] as [Shared]. It serves
// connect-go v2, and does not use the context.
func (c *Codec) UnmarshalRead(_ context.Context, r io.Reader, v any) error {
	return stream.ReadAll(r, c.config.MaxSize, sizeError, func(message string) (exposed bool, err error) {
		config := c.config
		if config.Ownership = stream.Ownership(config.Ownership); config.Shadow.sampled() {
			return true, c.shadowUnmarshal(nil, &config, mem.Bytes(message), v)
		}
		return c.unmarshal(nil, &config, mem.Bytes(message), v)
	})
}
