package cli

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// This file only forwards to package files, for schema.go.

var regularFile = files.Regular

type sink struct{ *files.Output }

func openSink(ctx context.Context, stdout io.Writer, path string) (sink, error) {
	out, err := files.OpenOutput(ctx, path, stdout)
	return sink{out}, err
}

func (s sink) commit(ctx context.Context) error { return s.Commit(ctx) }
func (s sink) discard()                         { s.Discard() }
