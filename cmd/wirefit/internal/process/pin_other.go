//go:build !linux

package process

import (
	"errors"
	"fmt"
	"os/exec"
)

// startPinned starts a command, and fails if it is to be pinned.
func startPinned(cmd *exec.Cmd, cpus []int) error {
	if len(cpus) > 0 {
		return fmt.Errorf("pinning to CPUs: %w", errors.ErrUnsupported)
	}
	return cmd.Start()
}
