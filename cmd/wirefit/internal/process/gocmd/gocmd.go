// Package gocmd runs the user's go command.
package gocmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// ErrNotFound reports that there is no go command on the PATH.
var ErrNotFound = errors.New("the go command is missing")

// A Runner runs the go command in one folder.
type Runner struct {
	Dir   string
	Env   []string  // added to this process's environment
	Stdin io.Reader // may be nil
	// OnDownload, if set, is called with each module and version that the command downloads.
	OnDownload func(module string)
}

// Run returns the command's standard output. The error is [ErrNotFound], the cause for
// which ctx ended, or an [*Error].
func (r Runner) Run(ctx context.Context, args ...string) ([]byte, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return nil, ErrNotFound
	}
	var stderr strings.Builder
	cmd := process.Command(ctx, path, args...)
	cmd.Dir, cmd.Stdin = r.Dir, r.Stdin
	cmd.Env = append(cmd.Environ(), r.Env...)
	cmd.Stderr = io.MultiWriter(&stderr, process.Lines(func(line string) {
		if module, ok := strings.CutPrefix(line, downloading); ok && r.OnDownload != nil {
			r.OnDownload(module)
		}
	}))
	stdout, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, &Error{Args: args, Stdout: string(stdout), Stderr: stderr.String(), Err: err}
	}
	return stdout, nil
}

// Decode runs a command that prints one JSON value, and stores that in v.
func (r Runner) Decode(ctx context.Context, v any, args ...string) error {
	out, err := r.Run(ctx, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, v)
}

// An Error is a failed go command, with its whole output.
type Error struct {
	Args           []string
	Stdout, Stderr string
	Err            error // the exit status, or why it did not start
}

// Error gives the subcommand and all that it said, which may take several lines.
func (e *Error) Error() string {
	said := strings.Join(messageLines(e.Stderr), "\n")
	if len(e.Args) == 0 {
		return said
	}
	return "go " + e.Args[0] + ": " + cmp.Or(said, e.Err.Error())
}

func (e *Error) Unwrap() error { return e.Err }

// Reported returns an [*Error] for one that the go command gave as data, as "go list -e" does.
func Reported(message string) error { return &Error{Stderr: message} }

// FirstLine is the first line of standard error that says why the command failed.
func (e *Error) FirstLine() string {
	if lines := messageLines(e.Stderr); len(lines) > 0 {
		return lines[0]
	}
	return e.Error()
}

const downloading = "go: downloading "

// messageLines leaves out the go command's package headings and download notices.
func messageLines(output string) (lines []string) {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, downloading) {
			lines = append(lines, strings.TrimPrefix(line, "go: "))
		}
	}
	return lines
}
