package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A decompressor recognises gzip and zstd by content, on the first read.
type decompressor struct {
	raw        io.Reader
	mayBePlain bool // input that starts like compressed data may be plain bytes

	out          io.Reader
	format       string // "gzip", "zstd" or empty
	failedFormat string // the format that the input starts like but is not
	release      func()
}

func (d *decompressor) Read(p []byte) (n int, err error) {
	if d.out == nil {
		d.out, err = d.open()
	}
	if err == nil {
		n, err = d.out.Read(p)
	}
	if d.format != "" && err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the %s data is damaged or cut off: %w", d.format, err)
	}
	return n, err
}

func (d *decompressor) close() {
	if d.release != nil {
		d.release()
	}
}

func (d *decompressor) open() (io.Reader, error) {
	in := bufio.NewReader(d.raw)
	switch head, err := sniff(in, "\x1f\x28\x50"); {
	case err != nil:
		return nil, err
	case strings.HasPrefix(head, "\x1f\x8b"):
		d.format = "gzip"
	case head == "\x28\xb5\x2f\xfd", head == "\x50\x2a\x4d\x18": // pzstd starts with a skippable frame
		d.format = "zstd"
	default:
		return in, nil
	}
	if d.mayBePlain {
		return d.tryDecompress(in)
	}
	return d.decompress(in)
}

// sniff returns the first bytes. It waits for four only if the first is one of firstBytes,
// so that a short first message on a slow pipe is not held up.
func sniff(in *bufio.Reader, firstBytes string) (string, error) {
	head, err := in.Peek(1)
	if err == nil && strings.IndexByte(firstBytes, head[0]) >= 0 {
		head, err = in.Peek(4)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(head), err
}

func (d *decompressor) decompress(in io.Reader) (io.Reader, error) {
	if d.format == "gzip" {
		z, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		return z, nil
	}
	z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	d.release = z.Close
	return z, nil
}

// tryDecompress returns the input itself if decompressing it fails before the first byte.
func (d *decompressor) tryDecompress(in io.Reader) (io.Reader, error) {
	r := &recordingReader{in: in}
	z, err := d.decompress(r)
	out := bufio.NewReader(z)
	if err == nil {
		if _, err = out.Peek(1); errors.Is(err, io.EOF) {
			err = nil
		}
	}
	switch r.stopped = true; {
	case err == nil:
		return out, nil
	case r.failed:
		return nil, err
	}
	d.format, d.failedFormat = "", d.format
	return io.MultiReader(bytes.NewReader(r.seen), in), nil
}

// maxRecorded is more than any decompressor reads before it returns the first byte.
const maxRecorded = 1 << 20

// A recordingReader keeps a copy of what it reads until it is stopped.
type recordingReader struct {
	in              io.Reader
	seen            []byte
	stopped, failed bool
}

func (r *recordingReader) Read(p []byte) (int, error) {
	if r.stopped {
		return r.in.Read(p)
	}
	if len(r.seen) > maxRecorded {
		return 0, io.ErrNoProgress
	}
	n, err := r.in.Read(p)
	r.seen, r.failed = append(r.seen, p[:n]...), err != nil && !errors.Is(err, io.EOF)
	return n, err
}
