package drive

import (
	"os"
	"syscall"
	"time"
	"unsafe"
)

// An alarm sleeps more exactly than [time.Sleep]. An idle Go process waits in
// epoll, whose timeout counts whole milliseconds; a timerfd wakes it on time,
// and unlike spinning or nanosleep takes no core from the work.
type alarm struct {
	fd   uintptr
	file *os.File // nil if the kernel refused
}

func newAlarm() alarm {
	const monotonic = 1
	fd, _, errno := syscall.RawSyscall(syscall.SYS_TIMERFD_CREATE, monotonic, syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if errno != 0 {
		return alarm{}
	}
	return alarm{fd, os.NewFile(fd, "timerfd")}
}

func (a alarm) sleep(d time.Duration) {
	if a.file == nil {
		time.Sleep(d)
		return
	}
	setting := struct{ interval, value syscall.Timespec }{value: syscall.NsecToTimespec(int64(d))}
	// A busy process checks its timers more often than its files, so the deadline is a second
	// alarm. It also covers any failure here.
	_, _, _ = syscall.RawSyscall6(syscall.SYS_TIMERFD_SETTIME, a.fd, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	_ = a.file.SetReadDeadline(time.Now().Add(d))
	var expirations [8]byte
	_, _ = a.file.Read(expirations[:])
}

func (a alarm) close() { a.file.Close() }
