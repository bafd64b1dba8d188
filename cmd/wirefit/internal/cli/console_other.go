//go:build !windows

package cli

import (
	"errors"
	"syscall"
)

// obeysEscapes reports whether a terminal takes escape codes.
func obeysEscapes(int) bool { return true }

// isClosedPipe reports whether a write failed because the reader has gone.
func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
