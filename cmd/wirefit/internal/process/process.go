// Package process starts child processes, exchanges values with them, and explains why
// one crashed or hung.
package process

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// waitDelay is how long to wait for a process's pipes to close after it has ended.
const waitDelay = 5 * time.Second

// Options say how to start a [Child].
type Options struct {
	Path string
	Env  []string // added to this process's environment
	CPUs []int    // to pin it to; Linux only
	// Marker is the line, with its line break, that the child prints before its first value.
	// Earlier output is ignored.
	Marker string
	// ExitTimeout is how long [Child.Close] lets it clean up. With zero it is killed at once.
	ExitTimeout time.Duration
}

// A Child is a running program that reads gob-encoded values from its standard input and
// writes others to its standard output. It must exit when its input ends, so that it
// cannot outlive a parent that is killed.
type Child struct {
	stdin       io.Closer
	in          *gob.Encoder
	out         *gob.Decoder
	stderr      crashLog
	exitTimeout time.Duration

	kill      context.CancelCauseFunc
	killCause func() error
	wait      func() error
}

// A TimeoutError reports a child that was killed after this long without output.
type TimeoutError time.Duration

func (e TimeoutError) Error() string { return fmt.Sprint("hung: no result in ", time.Duration(e)) }

// Start starts a child, which the caller must close. Ctrl-C does not reach it: that would
// look like a crash, or stop it from cleaning up.
func Start(o Options) (*Child, error) {
	ctx, kill := context.WithCancelCause(context.Background())
	cmd := Command(ctx, o.Path)
	shieldFromInterrupt(cmd)
	c := &Child{exitTimeout: o.ExitTimeout, kill: kill, killCause: func() error { return context.Cause(ctx) }, wait: sync.OnceValue(cmd.Wait)}
	cmd.Env, cmd.Stderr = append(os.Environ(), o.Env...), Lines(c.stderr.add)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = startPinned(cmd, o.CPUs)
	}
	if err != nil {
		kill(nil)
		return nil, fmt.Errorf("could not start: %w", err)
	}
	c.stdin, c.in = stdin, gob.NewEncoder(stdin)
	c.out = gob.NewDecoder(&afterMarker{lines: bufio.NewReader(stdout), marker: o.Marker})
	return c, nil
}

// Send writes a value to the child. If it has crashed, the next Receive says why.
func (c *Child) Send(v any) { _ = c.in.Encode(v) }

// Receive reads the next value from the child. It kills a child that sends none within the
// timeout, and closes it if ctx ends. The error may quote the child's standard error.
// After an error, only Close may be called.
func (c *Child) Receive(ctx context.Context, timeout time.Duration, v any) error {
	received := make(chan error, 1)
	go func() {
		// The timer also covers the wait, in case the child garbled its output and still runs.
		defer time.AfterFunc(timeout, func() { c.kill(TimeoutError(timeout)) }).Stop()
		err := c.out.Decode(v)
		if err != nil {
			err = c.explain(c.wait())
		}
		received <- err
	}()
	select {
	case err := <-received:
		return err
	case <-ctx.Done():
		_ = c.Close()                                 // the caller's own Close gets the same error
		return cmp.Or(context.Cause(ctx), <-received) // the second waits until nothing writes to v
	}
}

// Close ends the child's input and waits for it to exit. The error says why it did not exit
// cleanly. Close may be called again.
func (c *Child) Close() error {
	c.stdin.Close()
	defer time.AfterFunc(c.exitTimeout, func() { c.kill(TimeoutError(c.exitTimeout)) }).Stop()
	if exit := c.wait(); exit != nil {
		return c.explain(exit)
	}
	return nil
}

// explain says why the child ended, given its exit status.
func (c *Child) explain(exit error) error {
	const columns = 200 // a panic may quote a whole message
	if cause := c.killCause(); cause != nil {
		return cause
	}
	if c.stderr.line != "" {
		return errors.New(text.Clip(c.stderr.line, columns))
	}
	return cmp.Or(exit, errors.New("ended without a result"))
}
