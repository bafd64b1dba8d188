//go:build unix

package capture

import (
	"os"
	"os/exec"
	"syscall"
)

func leadGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// forward signals the command, and its group if it leads one. Either may be gone already.
func forward(cmd *exec.Cmd, s os.Signal) {
	if cmd.SysProcAttr == nil {
		_ = cmd.Process.Signal(s)
	} else {
		_ = syscall.Kill(-cmd.Process.Pid, s.(syscall.Signal))
	}
}

func groupLives(cmd *exec.Cmd) bool {
	return cmd.SysProcAttr != nil && syscall.Kill(-cmd.Process.Pid, 0) == nil
}
