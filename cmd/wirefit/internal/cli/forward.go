package cli

import (
	"context"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

var mayBeSampleIn = files.MayBeSampleIn

func interruptible[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var value *T
	if err := interrupt.Run(ctx, func() (err error) { value, err = work(); return err }); err != nil {
		return nil, err
	}
	return value, nil
}

func inputName(paths []string) string {
	return text.List(append([]string{files.DisplayName(filepath.Base(paths[0]))}, paths[1:]...), 1)
}
