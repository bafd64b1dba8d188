package capture

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// A Command is what to record.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// OnTerminal says that Stdin is a terminal, which sends Ctrl-C to the command by itself.
	OnTerminal bool
}

// grace is how long the command's descendants may take to stop after it has.
const grace = 5 * time.Second

// run returns the command's exit code as a shell would give it. It passes signals on, and the
// command decides when to end.
func (c Command) run(ctx context.Context, env []string) (int, error) {
	cmd := exec.Command(c.Args[0], c.Args[1:]...) //nolint:noctx // the end of ctx must not kill it
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Stdin, c.Stdout, c.Stderr, grace
	if !c.OnTerminal {
		leadGroup(cmd) // go run passes no signal on to its program
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()

	var unexplained <-chan time.Time // runs if ctx has ended, until the signal that ended it is here
	for cancelled, signalled := ctx.Done(), false; ; {
		select {
		case <-cancelled:
			cancelled, unexplained = nil, time.After(100*time.Millisecond)
		case <-unexplained:
			signalled = true
			forward(cmd, syscall.SIGTERM)
		case s := <-signals:
			cancelled, unexplained, signalled = nil, nil, true
			if !c.OnTerminal || s == syscall.SIGTERM {
				forward(cmd, s)
			}
		case err := <-ended:
			for deadline := time.Now().Add(grace); signalled && groupLives(cmd) && time.Now().Before(deadline); {
				time.Sleep(20 * time.Millisecond)
			}
			if cmd.ProcessState == nil {
				return 0, errors.Join(errors.New("the command was lost"), err)
			}
			if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return 128 + int(status.Signal()), nil
			}
			return cmd.ProcessState.ExitCode(), nil
		}
	}
}
