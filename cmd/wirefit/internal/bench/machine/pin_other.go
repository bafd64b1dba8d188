//go:build !linux

package machine

import (
	"errors"
	"os/exec"
	"runtime"
)

// CheckPinning says why [Start] could not pin a process to these CPUs, if there are any.
func CheckPinning(cpus CPUs) error {
	if len(cpus) == 0 {
		return nil
	}
	return errors.New("pinning needs Linux, and this is " + runtime.GOOS)
}

// Start starts a command, unless it is to be pinned.
func Start(cmd *exec.Cmd, cpus CPUs) error {
	if err := CheckPinning(cpus); err != nil {
		return err
	}
	return cmd.Start()
}
