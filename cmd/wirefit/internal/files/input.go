package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// An Input is one file, or standard input, open for streaming. Read it either as bytes
// or through [Input.Text].
type Input struct {
	Name string // the path, or "standard input"
	Size int64  // before decompression; -1 for a pipe or a terminal
	// BeforeRead, if set, is called before each read from the file itself, which may
	// block, with the number of bytes read from it so far. An error ends the input.
	BeforeRead func(read int64) error

	ctx          context.Context
	file         io.ReadCloser
	read         int64
	decompressor decompressor
}

// Open opens a file, or stdin (os.Stdin if nil) for the path "-". Ending ctx ends the reads.
func Open(ctx context.Context, path string, stdin io.Reader) (*Input, error) {
	in := &Input{Name: DisplayName(path), Size: -1, ctx: ctx}
	in.decompressor = decompressor{raw: readerFunc(in.readFile), mayBePlain: !namedCompressed(path)}
	if stdin == nil {
		stdin = os.Stdin
	}
	if info := Regular(path, stdin); info != nil {
		in.Size = info.Size()
	}
	if path == StandardStream {
		in.file = in.interruptible(stdin)
		return in, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() { // each system words this in its own way
		return nil, ReadError(path, errors.New("it is a folder, where a file is wanted"))
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, ReadError(path, err)
	}
	if in.file = f; in.IsPipe() {
		in.file = namedPipe{in.interruptible(f), f}
	}
	return in, nil
}

// IsPipe reports whether a read may wait for a writer, as on a pipe or a terminal.
func (in *Input) IsPipe() bool { return in.Size < 0 }

// A namedPipe is read as standard input is, but has a file to close.
type namedPipe struct {
	io.ReadCloser
	file *os.File
}

func (p namedPipe) Close() error { return errors.Join(p.ReadCloser.Close(), p.file.Close()) }

// interruptible lets the context end a read that waits on a terminal or a silent pipe. A
// pipe that ends because Ctrl-C killed its writer gives the context's error, not io.EOF.
func (in *Input) interruptible(from io.Reader) io.ReadCloser {
	r, w := io.Pipe()
	stop := context.AfterFunc(in.ctx, func() { w.CloseWithError(in.ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(w, from)
		if err == nil && in.IsPipe() {
			err = interrupt.Check(in.ctx)
		}
		w.CloseWithError(err)
	}()
	return r
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (in *Input) readFile(p []byte) (int, error) {
	err := in.ctx.Err()
	if err == nil && in.BeforeRead != nil {
		err = in.BeforeRead(in.read)
	}
	if err != nil {
		return 0, err
	}
	n, err := in.file.Read(p)
	in.read += int64(n)
	return n, err
}

// Read reads the bytes, decompressed if they are gzip, zstd or a snappy stream. Binary data can
// start like those by chance, so input that yields nothing when decompressed is read as it is, unless
// the file is named .gz, .zst or .sz. Errors name the file.
func (in *Input) Read(p []byte) (int, error) {
	n, err := in.decompressor.Read(p)
	switch {
	case err == nil || err == io.EOF: //nolint:errorlint // a Reader's end is never wrapped
		return n, err
	case in.ctx.Err() != nil:
		return n, in.ctx.Err()
	}
	return n, ReadError(in.Name, err)
}

// Text returns the input decoded as by [UTF8]. No text starts like those, so input
// that does and cannot be decompressed gives an error.
func (in *Input) Text() io.Reader {
	in.decompressor.mayBePlain = false
	return UTF8(in)
}

// Compression names the method once Read has decompressed the input, and else empty.
func (in *Input) Compression() string { return in.decompressor.format }

// CompressionWarning returns a sentence for the user if the input starts like compressed
// data but is being read as it is, since it may be a damaged archive. Else it is empty.
func (in *Input) CompressionWarning() string {
	if in.decompressor.failedFormat == "" {
		return ""
	}
	return fmt.Sprintf("%s starts like %s but does not decompress, so it is read as it is.", text.FileName(in.Name), in.decompressor.failedFormat)
}

// Close closes the file, but never standard input.
func (in *Input) Close() error {
	in.decompressor.close()
	return in.file.Close()
}

type readError struct {
	name  string
	cause error
}

func (e *readError) Error() string {
	return fmt.Sprintf("cannot read %s: %v", text.FileName(e.name), e.cause)
}

func (e *readError) Unwrap() error { return e.cause }

// ReadError adds the name of a file to an error in reading it, unless it has the name already.
func ReadError(name string, err error) error {
	if named, ok := errors.AsType[*readError](err); ok {
		return named
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &readError{name, err}
}
