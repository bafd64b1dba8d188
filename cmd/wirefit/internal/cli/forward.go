package cli

import (
	"context"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

var mayBeSampleIn = bench.MayBeSampleIn

func interruptible[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var value *T
	if err := process.Interruptible(ctx, func() (err error) { value, err = work(); return err }); err != nil {
		return nil, err
	}
	return value, nil
}

func inputName(paths []string) string {
	return text.List(append([]string{records.DisplayName(filepath.Base(paths[0]))}, paths[1:]...), 1)
}
