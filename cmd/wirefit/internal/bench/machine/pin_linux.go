package machine

import (
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// CheckPinning says why a process could not be pinned to these CPUs, if there are any.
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
