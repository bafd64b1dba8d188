package capture

import (
	"os"
	"os/exec"
)

// leadGroup has nothing to do: Ctrl-C reaches every process of a console.
func leadGroup(*exec.Cmd) {}

func forward(cmd *exec.Cmd, s os.Signal) {
	if s != os.Interrupt {
		_ = cmd.Process.Kill() // it may be gone already
	}
}

func groupLives(*exec.Cmd) bool { return false }
