package protojson

import (
	"context"
	"io"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// These methods make a Codec one for grpc-go and for connect-go, without importing either.

// Name returns "json", the codec's name in gRPC and Connect.
func (c *Codec) Name() string { return "json" }

// MarshalAppend is [Codec.Append], under the name by which connect-go v1 finds it.
func (c *Codec) MarshalAppend(dst []byte, v any) ([]byte, error) { return c.Append(dst, v) }

var writeBuffers = sync.Pool{New: func() any { return new([]byte) }}

// MarshalWrite writes what [Codec.Marshal] returns, in one call of Write, or nothing if v
// cannot be encoded. It serves connect-go v2, and does not use the context.
func (c *Codec) MarshalWrite(_ context.Context, w io.Writer, v any) error {
	buffer := writeBuffers.Get().(*[]byte)
	text, err := c.Append((*buffer)[:0], v)
	if err == nil {
		_, err = w.Write(text)
	}
	if err == nil && cap(text) <= mem.MaxBuffer { // a write that failed may still be using it
		*buffer = text
		writeBuffers.Put(buffer)
	}
	return err
}

// MarshalStable is [Codec.Marshal], which always gives equal messages the same text.
// connect-go v1 puts its result in the URL of a GET request.
func (c *Codec) MarshalStable(v any) ([]byte, error) { return c.Marshal(v) }

// MarshalWriteStable is [Codec.MarshalWrite], for the GET requests of connect-go v2.
func (c *Codec) MarshalWriteStable(ctx context.Context, w io.Writer, v any) error {
	return c.MarshalWrite(ctx, w, v)
}

// IsBinary returns false, so that Connect writes a message in a URL as text.
func (c *Codec) IsBinary() bool { return false }

// UnmarshalRead is [Codec.Unmarshal] for all that r holds. It stops reading past the
// Config's MaxSize, or 4 MiB if that is zero, and treats [Aliased] as [Shared]. It serves
// connect-go v2, and does not use the context.
func (c *Codec) UnmarshalRead(_ context.Context, r io.Reader, v any) error {
	return stream.ReadAll(r, c.config.MaxSize, sizeError, func(message string) (exposed bool, err error) {
		config := c.config
		config.Ownership = stream.Ownership(config.Ownership)
		err = c.unmarshal(&config, nil, mem.Bytes(message), v)
		return err != nil, err // an error of protobuf-go's may point into its input
	})
}
