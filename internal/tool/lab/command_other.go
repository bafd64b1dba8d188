//go:build !unix

package lab

import (
	"context"
	"os/exec"
	"time"
)

// command returns a command that ends with ctx. Its children share the console,
// so Ctrl-C reaches them directly.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}
