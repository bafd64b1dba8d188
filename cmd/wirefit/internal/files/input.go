package records

import (
	"context"
	"io"
	"strings"
)

// An Input is one file, or standard input, open for streaming. Read it either as bytes
// or through JSON.
type Input struct {
	Name string // the path, or "standard input"
	Size int64  // before decompression; -1 for a pipe or a terminal
	// BeforeRead, if set, is called before each read from the file itself, which may
	// block, with the number of bytes taken from it so far. An error ends the input.
	BeforeRead func(taken int64) error

	ctx     context.Context
	file    io.ReadCloser
	taken   int64
	decoder decoder
}

// Open opens a file, or stdin (os.Stdin if nil) for the path "-". Ending ctx ends the reads.
func Open(ctx context.Context, path string, stdin io.Reader) (*Input, error) {
	file, err := open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	in := &Input{Name: DisplayName(path), ctx: ctx, file: file}
	if path != stdinPath {
		stdin = file
	}
	in.Size, _ = regularSize(stdin)
	in.decoder = decoder{raw: readerFunc(in.readFile), binary: true, doubt: !namedCompressed(path)}
	return in, nil
}

func namedCompressed(path string) bool {
	name := strings.ToLower(path)
	return strings.HasSuffix(name, ".gz") || strings.HasSuffix(name, ".zst")
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (in *Input) readFile(p []byte) (int, error) {
	err := in.ctx.Err()
	if err == nil && in.BeforeRead != nil {
		err = in.BeforeRead(in.taken)
	}
	if err != nil {
		return 0, err
	}
	n, err := in.file.Read(p)
	in.taken += int64(n)
	return n, err
}

// Read reads the bytes with gzip or zstd undone. Binary data can start like either by
// chance, so what yields nothing when decompressed is taken as it is, unless the file is
// named .gz or .zst. Errors name the file.
func (in *Input) Read(p []byte) (int, error) {
	n, err := in.decoder.Read(p)
	switch {
	case err == nil || err == io.EOF: //nolint:errorlint // a Reader's end is never wrapped
		return n, err
	case in.ctx.Err() != nil:
		return n, in.ctx.Err()
	}
	return n, fileError(in.Name, err)
}

// Compression is "gzip" or "zstd" once Read has undone it, and else empty.
func (in *Input) Compression() string { return in.decoder.format }

// FalseStart is "gzip" or "zstd" once Read has taken as it is what only starts so. It may
// be a damaged archive, which is worth a word to the user.
func (in *Input) FalseStart() string { return in.decoder.falseStart }

// JSON returns a Reader of the input's messages. Closing one does not close the other.
func (in *Input) JSON(o Options) *Reader { return NewReader(in.ctx, in.decoder.raw, in.Name, o) }

// Close closes the file, but never standard input.
func (in *Input) Close() error {
	in.decoder.close()
	return in.file.Close()
}
