package load

import (
	"context"
	"fmt"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
)

// checkBroker finds out whether the server can be used, before any codec is built or timed.
func checkBroker(ctx context.Context, runner *run.Runner, o Options, main string) error {
	t, err := o.target()
	if err != nil {
		return err
	}
	program, err := runner.Standalone(ctx, main)
	if err != nil || !program.Status.Timed() { // then no row can be built either, and each says why
		return err
	}
	_, err = t.checkUsable(ctx, program, o.Alone.Timeout)
	return err
}

// checkUsable is check, with a server that cannot be used as an error.
func (t target) checkUsable(ctx context.Context, program *run.Program, timeout time.Duration) (broker.Info, error) {
	info, err := t.check(ctx, program, timeout)
	if err == nil && info.Problem != "" {
		err = t.unusable(info.Problem)
	}
	return info, err
}

// check has a process of the program try the server with its real client. An error means
// that the process failed, and says nothing about the server.
func (t target) check(ctx context.Context, program *run.Program, timeout time.Duration) (info broker.Info, err error) {
	checker, err := program.Start()
	if err != nil {
		return info, err
	}
	defer checker.Close()
	checker.Send(drive.Job{Role: broker.Checker, Cores: 1})
	checker.Send(broker.Setup{Server: t.Server})
	if err := checker.Receive(ctx, timeout+time.Duration(len(t.Addrs))*broker.Timeout, &info); err != nil {
		return info, fmt.Errorf("the process that checks %s crashed or hung: %s", t, t.Redact(err))
	}
	return info, nil
}

func (t target) unusable(cause string) error { return fmt.Errorf("cannot use %s: %s", t, cause) }
