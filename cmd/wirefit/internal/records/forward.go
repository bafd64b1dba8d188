package records

import (
	"context"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Moved to packages files and text.
var (
	Count       = text.Count
	DisplayName = files.DisplayName
	Extension   = files.Extension
	ReadText    = files.ReadText
)

// An Input is a [files.Input].
type Input struct {
	*files.Input
	ctx context.Context
}

// Open is [files.Open].
func Open(ctx context.Context, path string, stdin io.Reader) (*Input, error) {
	in, err := files.Open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	return &Input{in, ctx}, nil
}

// JSON is [NewJSONReader].
func (in *Input) JSON(o Options) *JSONReader { return NewJSONReader(in.ctx, in.Input, o) }

// Close does nothing.
func (r *JSONReader) Close() {}
