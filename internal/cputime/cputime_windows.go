// Package cputime reads the CPU clock of the process.
package cputime

import (
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// GetProcessTimes advances in steps of 16 ms, which is half of a window. Cycles are counted
// exactly, so the clock is made of those and their measured length.
var (
	kernel32      = syscall.NewLazyDLL("kernel32.dll")
	processCycles = kernel32.NewProc("QueryProcessCycleTime")
	threadCycles  = kernel32.NewProc("QueryThreadCycleTime")
	counter       = kernel32.NewProc("QueryPerformanceCounter")
	frequency     = kernel32.NewProc("QueryPerformanceFrequency")

	cyclesPerNanosecond = measureCycles()
)

// The handles by which a process and a thread name themselves.
const (
	thisProcess = ^uintptr(0)
	thisThread  = ^uintptr(1)
)

// Now returns the user and system time that all threads have used so far.
func Now() time.Duration {
	if cyclesPerNanosecond > 0 {
		return time.Duration(float64(cycles(processCycles, thisProcess)) / cyclesPerNanosecond)
	}
	var created, exited, kernel, user syscall.Filetime
	if err := syscall.GetProcessTimes(syscall.Handle(thisProcess), &created, &exited, &kernel, &user); err != nil {
		panic(err) // only bad arguments fail
	}
	return duration(kernel) + duration(user)
}

func duration(t syscall.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100
}

// measureCycles spins for a few half milliseconds. A spin that loses the CPU counts too few
// cycles, so the highest rate is the true one. It is zero on a system that counts none.
func measureCycles() (rate float64) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	perSecond := read(frequency)
	if perSecond == 0 || cycles(processCycles, thisProcess) == 0 {
		return 0
	}
	for range 6 {
		start := read(counter)
		before := cycles(threadCycles, thisThread)
		for now := start; now-start < perSecond/2000; {
			now = read(counter)
		}
		spent := cycles(threadCycles, thisThread) - before
		rate = max(rate, float64(spent)/(1e9*float64(read(counter)-start)/float64(perSecond)))
	}
	return rate
}

// cycles and read return zero on failure. Unlike LazyProc.Call they allocate nothing,
// which a window would count.
func cycles(query *syscall.LazyProc, handle uintptr) (n uint64) {
	_, _, _ = syscall.SyscallN(query.Addr(), handle, uintptr(unsafe.Pointer(&n)))
	return n
}

func read(query *syscall.LazyProc) (n uint64) {
	_, _, _ = syscall.SyscallN(query.Addr(), uintptr(unsafe.Pointer(&n)))
	return n
}
