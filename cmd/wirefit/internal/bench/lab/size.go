package lab

import (
	"compress/gzip"
	"context"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/wirefit/wirefit/internal/cputime"
)

// headBytes of a codec's output are compressed: enough to fill any window, and little
// enough to be quick.
const headBytes = 1 << 20

// head returns the first messages, up to headBytes but at least one.
func head(messages [][]byte) [][]byte {
	n, total := 1, len(messages[0])
	for ; n < len(messages) && total+len(messages[n]) <= headBytes; n++ {
		total += len(messages[n])
	}
	return slices.Clone(messages[:n])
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

// compress reads the CPU clock of this process, which is otherwise idle.
func (r *run) compress(ctx context.Context) error {
	zstdWriter, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	for _, algorithm := range []struct {
		name string
		compressor
	}{{"gzip", gzip.NewWriter(nil)}, {"zstd", zstdWriter}} {
		for i, e := range r.entrants {
			for row := range e.cells {
				c := &e.cells[row]
				if c.head == nil {
					continue
				}
				r.observer.Progress("compressing with "+algorithm.name, i, len(r.entrants))
				compression, err := measureCompression(ctx, algorithm, c.head)
				if err != nil {
					return err
				}
				// The head stands for all messages, whose mean size may differ.
				scale := float64(c.encodedBytes) / float64(r.Workloads[row].count()) * float64(len(c.head)) / float64(max(size(c.head), 1))
				c.Compressed = append(c.Compressed, compression.scaled(algorithm.name, scale))
			}
		}
	}
	return nil
}

func (c Compression) scaled(name string, by float64) Compression {
	if by == 0 { // every message is empty
		by = 1
	}
	return Compression{name, Packed{c.Alone.Bytes * by, c.Alone.CPU * by}, Packed{c.Batch.Bytes * by, c.Batch.CPU * by}}
}

func measureCompression(ctx context.Context, c compressor, messages [][]byte) (result Compression, err error) {
	alone := slices.Collect(slices.Chunk(messages, 1))
	// A compressor allocates its tables on first use, which a service pays once.
	if _, err := pack(ctx, c, alone[:1]); err != nil {
		return result, err
	}
	if result.Alone, err = pack(ctx, c, alone); err != nil {
		return result, err
	}
	result.Batch, err = pack(ctx, c, [][][]byte{messages})
	return result, err
}

// pack compresses each batch of messages as one stream.
func pack(ctx context.Context, c compressor, batches [][][]byte) (Packed, error) {
	var written byteCounter
	var messages float64
	start := cputime.Now()
	for _, batch := range batches {
		c.Reset(&written)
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
	return Packed{Bytes: float64(written) / messages, CPU: float64(cputime.Now()-start) / messages}, nil
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}
