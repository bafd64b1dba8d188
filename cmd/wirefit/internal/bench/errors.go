package bench

import (
	"errors"
	"fmt"
)

// A UsageError is a mistake in the options. Its text names the command's flags.
type UsageError struct{ error }

func (e *UsageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }

// An InputError is a file, a message or a type of the user's that cannot be used.
type InputError struct{ error }

func (e *InputError) Unwrap() error { return e.error }

// errNothingTimed fails a run without any figures. Short of that, codecs that did badly are
// part of the report.
var errNothingTimed = errors.New("no codec could be measured")

// joinErrors is [errors.Join] on one line.
func joinErrors(errs []error) (joined error) {
	for _, err := range errs {
		if joined == nil {
			joined = err
		} else if err != nil {
			joined = fmt.Errorf("%w; %w", joined, err)
		}
	}
	return joined
}
