package lab

import (
	"compress/gzip"
	"context"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/wirefit/wirefit/harness/cputime"
)

// Sizes are the bytes per message of a sample as minified JSON.
type Sizes struct {
	Minified   float64       `json:"minified_bytes"`
	Compressed []Compression `json:"compressed"`
}

// A Compression is one algorithm at its default level.
type Compression struct {
	Name  string `json:"name"`
	Alone Packed `json:"per_message"` // each message compressed by itself
	Batch Packed `json:"per_batch"`   // all messages in one stream
}

// Packed is the outcome and the cost of compressing, per message.
type Packed struct {
	Bytes float64 `json:"bytes"`
	CPU   float64 `json:"cpu_ns"`
}

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

// MeasureSizes compresses minified messages. It reads the CPU clock of this
// process, which should be otherwise idle.
func MeasureSizes(ctx context.Context, messages [][]byte) (Sizes, error) {
	var sizes Sizes
	var alone [][][]byte
	for i, message := range messages {
		alone = append(alone, messages[i:i+1])
		sizes.Minified += float64(len(message))
	}
	sizes.Minified /= float64(len(messages))

	zstdWriter, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return Sizes{}, err
	}
	for _, algorithm := range []struct {
		name string
		compressor
	}{{"gzip", gzip.NewWriter(nil)}, {"zstd", zstdWriter}} {
		c := Compression{Name: algorithm.name}
		// A compressor allocates its tables on first use, which a service pays once.
		if _, err := pack(ctx, algorithm, alone[:1]); err != nil {
			return Sizes{}, err
		}
		if c.Alone, err = pack(ctx, algorithm, alone); err != nil {
			return Sizes{}, err
		}
		if c.Batch, err = pack(ctx, algorithm, [][][]byte{messages}); err != nil {
			return Sizes{}, err
		}
		sizes.Compressed = append(sizes.Compressed, c)
	}
	return sizes, nil
}

// pack compresses each batch of messages as one stream.
func pack(ctx context.Context, c compressor, batches [][][]byte) (Packed, error) {
	var size byteCounter
	var messages float64
	start := cputime.Now()
	for _, batch := range batches {
		c.Reset(&size)
		for _, message := range batch {
			if _, err := c.Write(message); err != nil {
				return Packed{}, err
			}
			if err := ctx.Err(); err != nil {
				return Packed{}, err
			}
			messages++
		}
		if err := c.Close(); err != nil {
			return Packed{}, err
		}
	}
	return Packed{Bytes: float64(size) / messages, CPU: float64(cputime.Now()-start) / messages}, nil
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}
