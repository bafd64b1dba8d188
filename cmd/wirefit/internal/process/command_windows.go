package process

import (
	"context"
	"os/exec"
	"syscall"
)

// Command returns a command that is killed when ctx ends. Its children, such as compilers,
// share the console, so Ctrl-C reaches them directly.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = waitDelay
	return cmd
}

// shieldFromInterrupt keeps Ctrl-C from reaching the process.
func shieldFromInterrupt(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
