// Package inspect shows what Protobuf or MessagePack bytes hold, including damaged ones.
// Package records finds the messages and package tree parses them; package view prints the
// result, and package bytetext reads bytes that are written as text.
package inspect

import (
	"context"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
)

// Options says what to inspect and how to show it.
type Options struct {
	Inputs      []string         // files and folders; "-" is Stdin
	Given       records.Reading  // whatever is empty is guessed
	Hex, Base64 bool             // the inputs are text that spells the bytes
	Schema      *protocheck.Type // may be nil
	Style       view.Style

	Stdin  io.Reader
	Stdout io.Writer
	Notice func(string) // gets sentences for the user
}

// A WriteError is a failure of the output, not of the input.
type WriteError struct{ Err error }

func (e *WriteError) Error() string { return e.Err.Error() }
func (e *WriteError) Unwrap() error { return e.Err }

// A DamageError is the first damage in a file, which has been shown as far as it could be.
type DamageError struct {
	File string
	view.Damage
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s, offset %d%s: %s", e.File, e.Offset, e.Within(), e.Cause)
}

// An inspection shows one file after another. With Style.Sizes they share one view.
type inspection struct {
	Options
	out   io.Writer
	files []string

	current view.View // nil between views
	format  records.Format
	sum     view.Summary
	damage  []error // the first of each file
}

// Run shows each input. If some are damaged, it returns a [*DamageError] for the last of
// them and gives a notice for each other.
func Run(ctx context.Context, o Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	inputs, notes, err := o.expand()
	if err != nil {
		return err
	}
	for _, note := range notes {
		o.Notice(note)
	}
	j := &inspection{Options: o, out: stopWriter{o.Stdout, stop}, files: inputs}
	for i, file := range inputs {
		if i > 0 && j.current == nil && !o.Style.JSON {
			fmt.Fprintln(j.out)
		}
		if err := j.show(ctx, file); err != nil {
			return err
		}
		if o.Style.Sizes && i < len(inputs)-1 {
			continue
		}
		if err := j.current.Finish(j.sum); err != nil {
			return &WriteError{err}
		}
		j.current = nil
	}
	if len(j.damage) == 0 {
		return nil
	}
	for _, err := range j.damage[:len(j.damage)-1] {
		o.Notice(err.Error())
	}
	return j.damage[len(j.damage)-1]
}

// show shows a file in the current view, which it starts if there is none.
func (j *inspection) show(ctx context.Context, path string) error {
	in, err := files.Open(ctx, path, j.Stdin)
	if err != nil {
		return err
	}
	defer in.Close()
	about := view.Options{Style: j.Style, Input: in.Name, Guessed: j.Given.Format == "" || j.Given.Framing == ""}
	if j.Schema != nil {
		about.Message = string(j.Schema.Message.FullName())
	}
	data, given := in, j.Given
	if j.isText() {
		if data, given.Framing, err = j.openText(ctx, in, &about); err != nil {
			return err
		}
		defer data.Close()
	}
	source := open(data, given, j.Schema, records.FormatOf(path))
	if err := j.describe(source, data, &about); err != nil {
		return err
	}
	summed := j.Style.Sizes && len(j.files) > 1
	if j.current == nil {
		if summed {
			about.Input = files.ShortName(j.files)
		}
		j.current, j.format = view.New(j.out, about), source.Format
	} else if source.Format != j.format {
		return fmt.Errorf("%s reads as %s, and those before it as %s; --sizes sums one format, which --from can name", in.Name, source.Format, j.format)
	}
	if in.IsPipe() && data == in { // a pipe may keep us waiting
		in.BeforeRead = func(int64) error { return j.current.Flush() }
	}
	summary := source.Walk(ctx, j.current, j.Style.Sizes)
	if summary.Damaged > 0 {
		j.damage = append(j.damage, &DamageError{in.Name, summary.Damage[0]})
	}
	if summed { // an offset would not say which file it is in
		summary = view.Summary{Records: j.sum.Records + summary.Records, Size: j.sum.Size + summary.Size, Damaged: j.sum.Damaged + summary.Damaged}
	}
	j.sum = summary
	return nil
}

// A stopWriter calls stop when a write fails, since nothing more can be shown.
type stopWriter struct {
	io.Writer
	stop func()
}

func (w stopWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil {
		w.stop()
	}
	return n, err
}
