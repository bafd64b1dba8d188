// Package cputime reads the CPU clock of the process.
package cputime

import (
	"syscall"
	"time"
)

// Now returns the user and system time that all threads have used so far.
// Windows advances it in steps of about 16 ms.
func Now() time.Duration {
	self, _ := syscall.GetCurrentProcess() // a constant handle
	var created, exited, kernel, user syscall.Filetime
	if err := syscall.GetProcessTimes(self, &created, &exited, &kernel, &user); err != nil {
		panic(err) // only bad arguments fail
	}
	return duration(kernel) + duration(user)
}

func duration(t syscall.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100
}
