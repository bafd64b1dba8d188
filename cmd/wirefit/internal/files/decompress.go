package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
)

// A decompressor recognises gzip, zstd and snappy's stream format by content, on the first read.
type decompressor struct {
	raw        io.Reader
	mayBePlain bool // input that starts like compressed data may be plain bytes

	out          io.Reader
	format       string // as [CompressionOf] names it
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
	head, err := sniff(in, "\x1f\x28\x50\xff")
	if head == snappyMagic[:4] { // which is also a little-endian length
		whole, _ := in.Peek(len(snappyMagic)) // the next read reports an error
		head = string(whole)
	}
	if err != nil {
		return nil, err
	}
	if d.format = CompressionOf([]byte(head)); d.format == "" {
		return in, nil
	}
	if d.mayBePlain {
		return d.tryDecompress(in)
	}
	return d.decompress(in)
}

const snappyMagic = "\xff\x06\x00\x00sNaPpY"

// CompressionOf returns "gzip", "zstd" or "snappy" for data that starts with such a magic
// number, and else nothing.
func CompressionOf(data []byte) string {
	has := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case has("\x1f\x8b"):
		return "gzip"
	case has("\x28\xb5\x2f\xfd"), has("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
		return "zstd"
	case has(snappyMagic):
		return "snappy"
	}
	return ""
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
	switch d.format {
	case "snappy":
		return snappy.NewReader(in), nil
	case "gzip":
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
