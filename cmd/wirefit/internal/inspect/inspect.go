package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// An inspection shows one file after another. With --sizes they share one view.
type inspection struct {
	*inspectFlags
	env    Env
	out    io.Writer
	schema *tree.Schema
	files  []string

	current view.View // nil between views
	format  inspect.Format
	sum     inspect.Summary
	damage  []error // the first of each file
}

func (f *inspectFlags) run(ctx context.Context, env Env, paths []string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	schema, err := f.openSchema(ctx, env.Stdin)
	if err != nil {
		return badInput(err)
	}
	files, notes, err := f.expand(paths)
	if err != nil {
		return badInput(err)
	}
	notices := report.NewProgress(env.Stderr, 0)
	for _, note := range notes {
		notices.Notice(note)
	}
	f.view.Colour = wantsColour(env.Stdout)
	job := &inspection{inspectFlags: f, env: env, out: stopWriter{env.Stdout, stop}, schema: schema, files: files}
	for i, file := range files {
		if i > 0 && job.current == nil && !f.view.JSON {
			fmt.Fprintln(job.out)
		}
		if err := job.walk(ctx, file); err != nil {
			return badInput(err)
		}
		if f.view.Sizes && i < len(files)-1 {
			continue
		}
		if err := job.finish(); isClosedPipe(err) { // the reader has seen enough
			return nil
		} else if err != nil {
			return failure(err)
		}
	}
	if len(job.damage) == 0 {
		return nil
	}
	for _, err := range job.damage[:len(job.damage)-1] {
		notices.Notice(err.Error())
	}
	return job.damage[len(job.damage)-1]
}

// walk shows a file to the current view, which it starts if there is none.
func (j *inspection) walk(ctx context.Context, path string) error {
	in, err := records.Open(ctx, path, j.env.Stdin)
	if err != nil {
		return err
	}
	defer in.Close()
	j.view.Input, j.view.Notes = in.Name, nil
	data := in
	if j.hex || j.base64 {
		if data, err = j.decode(ctx, in); err != nil {
			return err
		}
		defer data.Close()
	}
	source := inspect.Open(data, j.given, j.schema)
	if err := j.accept(source, data); err != nil {
		return err
	}
	summed := j.view.Sizes && len(j.files) > 1
	if j.current == nil {
		if summed {
			j.view.Input = inputName(j.files)
		}
		j.current, j.format = view.New(j.out, j.view), source.Format
	} else if source.Format != j.format {
		return fmt.Errorf("%s reads as %s, and those before it as %s; --sizes sums one format, which --from can name", in.Name, source.Format, j.format)
	}
	if in.Size < 0 { // a pipe may keep us waiting
		in.BeforeRead = func(int64) error { return j.current.Flush() }
	}
	summary := source.Walk(ctx, j.current, j.view.Sizes)
	if err := damageError(in.Name, summary); err != nil {
		j.damage = append(j.damage, err)
	}
	if summed { // a place would not say of which file it is
		summary = inspect.Summary{Records: j.sum.Records + summary.Records, Size: j.sum.Size + summary.Size, Damaged: j.sum.Damaged + summary.Damaged}
	}
	j.sum = summary
	return nil
}

func (j *inspection) finish() error {
	err := j.current.Finish(j.sum)
	j.current = nil
	return err
}

func damageError(name string, s inspect.Summary) error {
	if s.Damaged == 0 {
		return nil
	}
	d := s.Damage[0]
	place := fmt.Sprintf("offset %d", d.Offset)
	if d.Decompressed {
		place += fmt.Sprintf(" of decompressed message %d", d.Record)
	}
	err := fmt.Errorf("%s, %s: %s", name, place, d.Cause)
	if d.Limit {
		return badInput(err)
	}
	return failure(err)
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
