package json

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// These methods make a Codec one for grpc-go and for connect-go, without importing either.
// They refuse generated Protobuf messages; see message.go.

// Name returns "json", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "json" }

// MarshalAppend is [Codec.Append], under the name by which connect-go v1 finds it. It
// refuses a generated Protobuf message.
func (c *Codec) MarshalAppend(dst []byte, v any) ([]byte, error) {
	if err := c.messageCheckOf(v).inRPC; err != nil {
		return dst, err
	}
	return c.Append(dst, v)
}

// MarshalWrite writes what [Codec.Marshal] returns, in one call of Write, or nothing if v
// cannot be encoded. It serves connect-go v2, and does not use the context. It refuses a
// generated Protobuf message.
func (c *Codec) MarshalWrite(_ context.Context, w io.Writer, v any) error {
	if err := c.messageCheckOf(v).inRPC; err != nil {
		return err
	}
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
// connect-go v2, and does not use the context. It refuses a generated Protobuf message.
func (c *Codec) UnmarshalRead(_ context.Context, r io.Reader, v any) error {
	check := c.messageCheckOf(v)
	if check.inRPC != nil {
		return check.inRPC
	}
	return stream.ReadAll(r, c.config.MaxSize, sizeError, func(message string) (exposed bool, err error) {
		if check.reading != nil {
			if err := check.reading.check(mem.Bytes(message), &c.config); err != nil {
				return false, err
			}
		}
		config := c.config
		if config.Ownership = stream.Ownership(config.Ownership); config.Shadow.sampled() {
			return true, c.shadowUnmarshal(nil, &config, mem.Bytes(message), v)
		}
		return c.unmarshal(nil, &config, mem.Bytes(message), v)
	})
}
