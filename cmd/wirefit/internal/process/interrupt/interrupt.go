// Package interrupt turns Ctrl-C into the end of a context.
//
// Ctrl-C reaches every process of a pipeline. The producer may die, and the input end,
// before this process has received its own signal. [Check] tells such an end from a real one.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var signals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// receivedKey finds a second subscription to the signals, which no goroutine drains. It
// holds a signal from the moment of delivery, while the context ends a little later.
type receivedKey struct{}

// Context returns a context that ends on Ctrl-C, SIGTERM or SIGHUP.
func Context(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := signal.NotifyContext(parent, signals...)
	received := make(chan os.Signal, 1)
	signal.Notify(received, signals...)
	return context.WithValue(ctx, receivedKey{}, received), func() {
		signal.Stop(received)
		cancel()
	}
}

// Check is ctx.Err, but if ctx comes from [Context] it first waits for any signal that has
// been sent and is still on its way. Call it when a pipe ends.
func Check(ctx context.Context) error {
	if received, ok := ctx.Value(receivedKey{}).(chan os.Signal); ok && ctx.Err() == nil {
		awaitDelivery(ctx)
		if len(received) > 0 {
			<-ctx.Done()
		}
	}
	return ctx.Err()
}

// Run returns the error of work, or that of ctx as soon as it ends. It is for work that
// cannot be cancelled, such as a write to a full pipe. The work is then abandoned, since the
// process is about to exit.
func Run(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// pause gives a signal time to arrive, where the system cannot confirm that none is due.
func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(50 * time.Millisecond):
	}
}
