package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
)

// getFlags are those that go with --get, beside the timing conditions. It gives no verdict.
var getFlags = []string{
	"get", "type", "untyped", "whole", "skip-bad", "sample", "sample-mib", "map", "struct",
	"quick", "codecs", "seed", "window", "current", "json",
}

func checkGetFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if !slices.Contains(getFlags, f.Name) && groupOf(f) != controlsGroup {
			err = fmt.Errorf("--get does not go with --%s", f.Name)
		}
	})
	return err
}

func checkGetInput(input bench.Input) error {
	if len(input.Paths) == 0 {
		return errors.New(`--get needs samples: name a file, or "-" for standard input`)
	}
	return nil
}
