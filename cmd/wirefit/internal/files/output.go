package files

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
)

// An Output is the destination of a stream: a file, or standard output.
type Output struct {
	io.Writer
	// Stream is standard output, a device or a pipe. It is nil if a file is being replaced.
	Stream io.Writer

	file       *File // nil for standard output
	compressor io.WriteCloser
}

// OpenOutput starts to replace the file at path as [Create] does, compressed as its name
// says. The path "-" writes to stdout. The caller must call Discard, whether it commits or not.
func OpenOutput(ctx context.Context, path string, stdout io.Writer) (*Output, error) {
	if path == StandardStream {
		return &Output{Writer: stdout, Stream: stdout}, nil
	}
	var file *File
	create := func() (err error) {
		file, err = Create(path, 0o666)
		return err
	}
	var err error
	if info, _ := os.Stat(path); info != nil && info.Mode().Type() == os.ModeNamedPipe {
		err = interrupt.Run(ctx, create) // it waits for a reader
	} else {
		err = create()
	}
	if err != nil {
		return nil, err
	}
	o := &Output{Writer: file, file: file, compressor: Compressor(path, file)}
	if o.compressor != nil {
		o.Writer = o.compressor
	}
	if device := file.Device(); device != nil {
		o.Stream = device
	}
	return o, nil
}

// IsFile reports whether the output goes to a regular file, directly or by redirection.
func (o *Output) IsFile() bool { return o.Stream == nil || Regular(StandardStream, o.Stream) != nil }

// Commit completes the output. If ctx has ended, it leaves the user's file as it was.
func (o *Output) Commit(ctx context.Context) (err error) {
	if o.compressor != nil {
		err = o.compressor.Close()
	}
	if err = cmp.Or(err, ctx.Err()); err != nil || o.file == nil {
		return err
	}
	return o.file.Commit()
}

// Discard drops what was not committed.
func (o *Output) Discard() {
	if o.file != nil {
		o.file.Discard()
	}
}
