package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// A sink is where -o leads.
type sink struct {
	io.Writer
	stream     io.Writer   // standard output, a device or a pipe, if it is one of those
	file       *files.File // nil for standard output
	compressor io.WriteCloser
}

func openSink(ctx context.Context, stdout io.Writer, path string) (*sink, error) {
	if path == standardStream {
		return &sink{Writer: stdout, stream: stdout}, nil
	}
	create := func() (*files.File, error) { return files.Create(path, 0o666) }
	var file *files.File
	var err error
	if info, _ := os.Stat(path); info != nil && info.Mode().Type() == os.ModeNamedPipe {
		file, err = interruptible(ctx, create) // it waits for a reader
	} else {
		file, err = create()
	}
	if err != nil {
		return nil, err
	}
	s := &sink{Writer: file, file: file, compressor: files.Compressor(path, file)}
	if s.compressor != nil {
		s.Writer = s.compressor
	}
	if device := file.Device(); device != nil {
		s.stream = device
	}
	return s, nil
}

func (s *sink) isFile() bool { return s.stream == nil || regularFile(standardStream, s.stream) != nil }

// commit leaves the user's file alone after Ctrl-C.
func (s *sink) commit(ctx context.Context) (err error) {
	if s.compressor != nil {
		err = s.compressor.Close()
	}
	if err = cmp.Or(err, ctx.Err()); err != nil || s.file == nil {
		return err
	}
	return s.file.Commit()
}

func (s *sink) discard() {
	if s.file != nil {
		s.file.Discard()
	}
}
