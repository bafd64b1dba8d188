//go:build unix

package process

import (
	"context"
	"os/exec"
	"syscall"
)

// Command returns a command that is killed when ctx ends, together with its children,
// such as compilers.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = waitDelay
	return cmd
}

// shieldFromInterrupt has nothing to do: Ctrl-C does not reach another process group.
func shieldFromInterrupt(*exec.Cmd) {}
