package lab

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// command returns a command that ends with ctx. Its children, such as compilers, share the
// console, so Ctrl-C reaches them directly.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// harnessCommand is command for a program that Ctrl-C must not reach: it would count as
// a crash, or leave its keys on a broker.
func harnessCommand(ctx context.Context, program string) *exec.Cmd {
	cmd := command(ctx, program)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd
}
