// Package cli is the wirefit command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// The exit codes.
const (
	exitOK          = 0
	exitFailure     = 1
	exitUsage       = 2   // bad arguments or bad input
	exitInterrupted = 130 // as shells report Ctrl-C
)

// Env is the command's view of the outside.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run carries out the command line args, which leave out the program's name, and
// returns the exit code. Ending ctx ends every process that Run started.
func Run(ctx context.Context, env Env, args []string) int {
	root := rootCommand(env)
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	cmd, _, err := root.Find(args)
	if err = cmp.Or(err, checkDashes(cmd, args)); err == nil {
		cmd, err = root.ExecuteContextC(ctx)
	}
	if code, ok := errors.AsType[commandExit](err); ok {
		return int(code)
	}
	exit, ours := errors.AsType[*exitError](err)
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		fmt.Fprintln(env.Stderr, "wirefit: interrupted")
		return exitInterrupted
	case ours:
		fmt.Fprintln(env.Stderr, "wirefit:", errorText(err))
		return exit.code
	}
	fmt.Fprintf(env.Stderr, "wirefit: %s\nRun '%s --help' for usage.\n", text.Escape(err.Error()), cmd.CommandPath())
	return exitUsage
}

// errorText is one line, unless it quotes the go command.
func errorText(err error) string {
	if _, ok := errors.AsType[*gocmd.Error](err); !ok {
		return text.Escape(err.Error())
	}
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = text.Escape(line)
	}
	return strings.Join(lines, "\n  ")
}

// An exitError is an error that the usage text would not help with. All others
// are mistakes on the command line.
type exitError struct {
	code int
	error
}

func (e *exitError) Unwrap() error { return e.error }

// A commandExit is the exit code of a command of the user's, which is passed on without a word.
type commandExit int

func (c commandExit) Error() string { return fmt.Sprint("exit status ", int(c)) }

func badInput(err error) error { return &exitError{exitUsage, err} }

// failure is nil if err is.
func failure(err error) error {
	if err == nil {
		return nil
	}
	return &exitError{exitFailure, err}
}

// terminal returns the file descriptor of a stream that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	f, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(f.Fd()), term.IsTerminal(int(f.Fd()))
}

// columns is the width of a terminal that understands escape codes, or else 0.
func columns(stream io.Writer) int {
	fd, ok := terminal(stream)
	if !ok || os.Getenv("TERM") == "dumb" || !obeysEscapes(fd) {
		return 0
	}
	if width, _, err := term.GetSize(fd); err == nil && width > 0 {
		return width
	}
	return 80
}
