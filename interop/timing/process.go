//go:build interop

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A process is a running worker. In every language it takes the arguments LIBRARY
// FORMAT DIR, prints a line of versions, and answers each line
//
//	WORKLOAD OPERATION NANOSECONDS
//
// with the number of messages that it handled and the milliseconds that its
// compiler worked meanwhile. It makes whole passes over DIR/WORKLOAD.FORMAT, one
// at least, until the time is up. For the operation "check" it writes the fields
// that it read from each message to WORKLOAD.read, as a JSON array, and its own
// encoding of each to WORKLOAD.written.
type process struct {
	versions string
	pid      int
	requests io.Writer
	replies  *bufio.Reader
}

// workerTimeout limits the life of a worker, so that one that hangs is an error.
const workerTimeout = 10 * time.Minute

// withProcess starts a fresh worker of lib, and ends it when use returns.
func withProcess(ctx context.Context, lib library, dir string, use func(*process) error) error {
	ctx, cancel := context.WithTimeout(ctx, workerTimeout)
	defer cancel()
	args := slices.Concat(lib.language.command, []string{lib.name, lib.format, dir})
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	var log bytes.Buffer
	command.Stderr = &log
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return fmt.Errorf("%v: %w", lib, err)
	}
	p := &process{pid: command.Process.Pid, requests: stdin, replies: bufio.NewReader(stdout)}
	line, err := p.replies.ReadString('\n')
	if p.versions = strings.TrimSpace(line); err == nil {
		err = use(p)
	}
	if err = errors.Join(err, stdin.Close(), command.Wait(), ctx.Err()); err != nil {
		return fmt.Errorf("%v: %w\n%s", lib, err, &log)
	}
	return nil
}

// A window is one answer of a worker. Its times are nanoseconds per message.
type window struct {
	cpu, wall float64
	compiling float64 // the compiler's time as a share of the window's
}

func (p *process) request(workload, operation string, minTime time.Duration) (window, error) {
	before, err := p.cpuTime()
	if err != nil {
		return window{}, err
	}
	start := time.Now()
	if _, err := fmt.Fprintln(p.requests, workload, operation, minTime.Nanoseconds()); err != nil {
		return window{}, err
	}
	var count, compiled float64
	if _, err := fmt.Fscanln(p.replies, &count, &compiled); err != nil {
		return window{}, fmt.Errorf("no answer to %s %s: %w", workload, operation, err)
	}
	wall := float64(time.Since(start))
	// The clock of a running thread lags by up to a tick. Let the worker block.
	time.Sleep(time.Millisecond)
	after, err := p.cpuTime()
	return window{float64(after-before) / count, wall / count, compiled * 1e6 / wall}, err
}

// cpuTime reads the clock that clock_getcpuclockid names on Linux, which counts
// all threads. The JVM's own reading moves in steps of 10 ms.
func (p *process) cpuTime() (time.Duration, error) {
	const scheduled = 2
	var t unix.Timespec
	if err := unix.ClockGettime(int32(^p.pid<<3|scheduled), &t); err != nil {
		return 0, fmt.Errorf("reading the worker's CPU clock, which needs Linux: %w", err)
	}
	return time.Duration(t.Nano()), nil
}
