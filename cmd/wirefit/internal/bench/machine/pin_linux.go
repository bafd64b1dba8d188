package machine

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

// CheckPinning says why [Start] could not pin a process to these CPUs, if there are any.
func CheckPinning(cpus CPUs) error {
	if len(cpus) == 0 {
		return nil
	}
	var own unix.CPUSet
	if err := unix.SchedGetaffinity(0, &own); err != nil {
		return fmt.Errorf("this system does not allow pinning: %w", err)
	}
	if denied := slices.DeleteFunc(slices.Clone(cpus), own.IsSet); len(denied) > 0 {
		return fmt.Errorf("this process may not use CPU %s; it may use %s", denied, Local().Allowed())
	}
	return nil
}

// Start starts a command with all of its threads on some CPUs, or on any if there are none.
func Start(cmd *exec.Cmd, cpus CPUs) error {
	if len(cpus) == 0 {
		return cmd.Start()
	}
	// A child inherits the affinity of the thread that starts it, and so is pinned
	// before its runtime counts the CPUs or makes a second thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var own, theirs unix.CPUSet
	for _, cpu := range cpus {
		theirs.Set(cpu)
	}
	err := unix.SchedGetaffinity(0, &own)
	if err == nil {
		err = unix.SchedSetaffinity(0, &theirs)
	}
	if err != nil {
		return fmt.Errorf("pinning to CPU %s: %w", cpus, err)
	}
	defer unix.SchedSetaffinity(0, &own) //nolint:errcheck // the thread had this set a moment ago
	return cmd.Start()
}
