// Package capture records the JSON messages of the user's module while a command runs.
//
// It wraps the module's calls of JSON codecs in copies of its files, and has the go command build
// those through an overlay. Each program appends messages to a spool, which is sampled at the end.
package capture

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/captured"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/recorder"
)

// Options say what to record, and where to.
type Options struct {
	Command  Command
	Folder   string
	Messages int   // the most of one type
	Bytes    int64 // likewise
}

// A Report is the outcome of a capture.
type Report struct {
	ExitCode int // the command's
	Folder   string
	Files    []captured.File
	Calls    int      // that could record
	Missed   []string // the places of calls that could not
	LeftOut  int      // messages that are too large for the sample, or not UTF-8
	Changed  []string // files that the command changed, and whose earlier text was built
}

// A Capture is ready to run.
type Capture struct {
	options Options
	program *gotype.Program
	overlay *overlay
	folder  *folder
	scratch string
	spool   recorder.Spool
	env     []string
}

// Prepare reads the module around the working folder. The caller must close the result.
func Prepare(ctx context.Context, o Options) (_ *Capture, err error) {
	if _, err := exec.LookPath(o.Command.Args[0]); err != nil {
		return nil, fmt.Errorf("cannot run the command: %w", err)
	}
	c := &Capture{options: o}
	if c.folder, err = openFolder(o.Folder); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	if c.program, err = gotype.LoadPackages(ctx, ".", []string{gotype.AllOwn}, true); err != nil {
		return nil, err
	}
	if c.overlay, err = newOverlay(c.program); err != nil {
		return nil, err
	}
	if c.scratch, err = os.MkdirTemp("", "wirefit-capture-"); err != nil {
		return nil, err
	}
	c.spool = recorder.Spool{Folder: filepath.Join(c.scratch, "spool"), Messages: o.Messages, Bytes: o.Bytes}
	if err := os.Mkdir(c.spool.Folder, 0o700); err != nil {
		return nil, err
	}
	c.env, err = environment(ctx, c.program.Dir, c.scratch, c.overlay, c.spool)
	return c, err
}

// Calls returns the number of places in the source that will record.
func (c *Capture) Calls() int { return c.overlay.wrapped }

// Run runs the command to its end, and saves the messages. The end of ctx only asks it to stop.
func (c *Capture) Run(ctx context.Context) (*Report, error) {
	command := c.options.Command
	if script, err := exec.LookPath(goScriptPath(c.scratch)); err == nil && command.Args[0] == "go" {
		command.Args = append([]string{script}, command.Args[1:]...)
	}
	code, err := command.run(ctx, c.env)
	if err != nil {
		return nil, fmt.Errorf("cannot run the command: %w", err)
	}
	report := &Report{ExitCode: code, Folder: c.options.Folder, Calls: c.Calls()}
	for _, at := range c.overlay.missed {
		report.Missed = append(report.Missed, fmt.Sprintf("%s:%d", c.program.Relative(at.Filename), at.Line))
	}
	for _, path := range c.overlay.changed() {
		report.Changed = append(report.Changed, c.program.Relative(path))
	}
	if err := c.folder.save(c.program, c.spool, report); err != nil {
		return nil, fmt.Errorf("cannot save the messages: %w", err)
	}
	return report, nil
}

// Close removes the overlay and the spool.
func (c *Capture) Close() {
	c.folder.close()
	if c.scratch != "" {
		os.RemoveAll(c.scratch)
	}
}
