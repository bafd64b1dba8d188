//go:build !linux

package machine

import (
	"errors"
	"runtime"
)

// CheckPinning says why a process could not be pinned to these CPUs, if there are any.
func CheckPinning(cpus CPUs) error {
	if len(cpus) == 0 {
		return nil
	}
	return errors.New("pinning needs Linux, and this is " + runtime.GOOS)
}
