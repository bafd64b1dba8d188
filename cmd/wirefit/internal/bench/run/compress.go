package run

import (
	"cmp"
	"compress/gzip"
	"context"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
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

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

// compress reads the CPU clock of this process, which is otherwise idle.
func (s *session) compress(ctx context.Context) error {
	zstdWriter, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	for _, algorithm := range []struct {
		name string
		compressor
	}{{"gzip", gzip.NewWriter(nil)}, {"zstd", zstdWriter}} {
		for i, v := range s.variants {
			for row := range v.cells {
				c := &v.cells[row]
				if c.head == nil {
					continue
				}
				s.observer.Progress("compressing with "+algorithm.name, i, len(s.variants))
				compression, err := measureCompression(ctx, algorithm, c.head)
				if err != nil {
					return err
				}
				// Scale from the head to all messages, whose mean size may differ.
				scale := float64(c.encodedBytes) / float64(s.Workloads[row].count()) * float64(len(c.head)) / float64(max(size(c.head), 1))
				c.Compressed = append(c.Compressed, result.Compression{
					Name: algorithm.name, Alone: scaled(compression.Alone, scale), Batch: scaled(compression.Batch, scale),
				})
			}
		}
	}
	return nil
}

func scaled(p result.Packed, by float64) result.Packed {
	by = cmp.Or(by, 1) // 0 if every message is empty
	return result.Packed{Bytes: p.Bytes * by, CPU: p.CPU * by}
}

func measureCompression(ctx context.Context, c compressor, messages [][]byte) (res result.Compression, err error) {
	alone := slices.Collect(slices.Chunk(messages, 1))
	// A compressor allocates its tables on first use, which a service pays once.
	if _, err := pack(ctx, c, alone[:1]); err != nil {
		return res, err
	}
	if res.Alone, err = pack(ctx, c, alone); err != nil {
		return res, err
	}
	res.Batch, err = pack(ctx, c, [][][]byte{messages})
	return res, err
}

// pack compresses each batch of messages as one stream.
func pack(ctx context.Context, c compressor, batches [][][]byte) (result.Packed, error) {
	var written byteCounter
	var messages float64
	start := cputime.Now()
	for _, batch := range batches {
		c.Reset(&written)
		for _, message := range batch {
			if _, err := c.Write(message); err != nil {
				return result.Packed{}, err
			}
			if err := ctx.Err(); err != nil {
				return result.Packed{}, err
			}
			messages++
		}
		if err := c.Close(); err != nil {
			return result.Packed{}, err
		}
	}
	return result.Packed{Bytes: float64(written) / messages, CPU: float64(cputime.Now()-start) / messages}, nil
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}
