package cli

import (
	"context"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

func interruptible[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	return process.Interruptible(ctx, work)
}

func inputName(paths []string) string {
	return text.List(append([]string{records.DisplayName(filepath.Base(paths[0]))}, paths[1:]...), 1)
}
