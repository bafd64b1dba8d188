//go:build unix

package lab

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// command returns a command that ends with ctx and takes its children, such as
// compilers, with it.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// harnessCommand is command for a program that Ctrl-C must not reach, which here is true of all.
func harnessCommand(ctx context.Context, program string) *exec.Cmd { return command(ctx, program) }
