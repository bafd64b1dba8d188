package process

import (
	"fmt"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

// startPinned starts a command with all of its threads on some CPUs, or on any if there are none.
func startPinned(cmd *exec.Cmd, cpus []int) error {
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
		return fmt.Errorf("pinning to CPUs %v: %w", cpus, err)
	}
	defer unix.SchedSetaffinity(0, &own) //nolint:errcheck // the thread had this set a moment ago
	return cmd.Start()
}
