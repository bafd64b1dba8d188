package records

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// trialBytes is more than any compressor writes before the first byte can be had back.
const trialBytes = 1 << 20

// compression names the format that the input starts like, if any.
func compression(in *bufio.Reader) (string, error) {
	switch head, err := sniff(in, "\x1f\x28\x50"); {
	case err != nil:
		return "", err
	case strings.HasPrefix(head, "\x1f\x8b"):
		return "gzip", nil
	case head == "\x28\xb5\x2f\xfd", head == "\x50\x2a\x4d\x18": // pzstd starts with a skippable frame
		return "zstd", nil
	}
	return "", nil
}

func (d *decoder) decompress(in io.Reader) (*bufio.Reader, error) {
	if d.format == "gzip" {
		z, err := gzip.NewReader(in)
		return bufio.NewReader(z), err
	}
	z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	if err == nil {
		d.release = z.Close
	}
	return bufio.NewReader(z), err
}

// tryDecompress returns the input itself if not one byte comes of decompressing it.
func (d *decoder) tryDecompress(in io.Reader) (*bufio.Reader, error) {
	t := &trial{in: in}
	out, err := d.decompress(t)
	if err == nil {
		if _, err = out.Peek(1); errors.Is(err, io.EOF) {
			err = nil
		}
	}
	if t.over = true; err == nil || t.failed {
		return out, err
	}
	d.format, d.falseStart = "", d.format
	return bufio.NewReader(io.MultiReader(bytes.NewReader(t.seen), in)), nil
}

// A trial keeps what is read until it is over.
type trial struct {
	in           io.Reader
	seen         []byte
	over, failed bool
}

func (t *trial) Read(p []byte) (int, error) {
	if t.over {
		return t.in.Read(p)
	}
	if len(t.seen) > trialBytes {
		return 0, io.ErrNoProgress
	}
	n, err := t.in.Read(p)
	t.seen, t.failed = append(t.seen, p[:n]...), err != nil && !errors.Is(err, io.EOF)
	return n, err
}
