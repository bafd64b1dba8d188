//go:build unix

// Package cputime reads the CPU clock of the process.
package cputime

import (
	"syscall"
	"time"
)

// Now returns the user and system time that all threads have used so far.
func Now() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err) // only bad arguments fail
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
