package convert

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
)

func (j *job) readBinary(in *files.Input) error {
	o := j.options
	r := records.NewFrameReader(in, records.Reading{Format: o.From, Framing: o.FromFraming})
	if o.Schema != nil {
		r.Type = &o.Schema.Type
	}
	empty := !r.Wait()
	if warning := in.CompressionWarning(); warning != "" {
		o.Notice(warning)
	}
	framing, err := o.FromFraming, error(nil)
	if framing == "" {
		framing, err = j.guessFraming(r, in)
	}
	switch {
	case r.Type != nil && r.Type.Undecided != nil && !framing.HasConfluent() && (!empty || o.FromFraming != ""):
		return cmp.Or(r.Err(), r.Type.Undecided)
	case err != nil:
		return cmp.Or(r.Err(), fmt.Errorf("%s: %w", in.Name, err))
	}
	if err := j.readFrames(r, in.Name); err != nil {
		return r.Explain(err, tree.Scorers(r.Type))
	}
	if note := r.BlankLinesNote(in.Name); note != "" {
		o.Notice(note)
	}
	return nil
}

func (j *job) readFrames(r *records.FrameReader, name string) error {
	for {
		f, err := r.Next()
		if errors.Is(err, io.EOF) && r.Err() == nil {
			return nil
		} else if f == nil {
			return err
		}
		at := place{file: name, number: f.Number, offset: f.Offset}
		if err != nil {
			err = j.skipDamage(r, err, at)
		} else if misfit := j.readHeader(f.Confluent); misfit != nil {
			err = j.skipDamage(r, &records.FrameError{Cause: misfit.Error(), Skippable: true}, at)
		} else {
			err = j.put(f.Message, at)
		}
		if err != nil {
			return err
		}
	}
}

// skipDamage counts a damaged frame if that is allowed and hides no later record.
func (j *job) skipDamage(r *records.FrameReader, err error, at place) error {
	damage, _ := errors.AsType[*records.FrameError](err)
	switch err = at.explain(err); {
	case !j.options.SkipBad || !damage.Skippable && !damage.Cut:
		return err
	case damage.Cut:
		r.Rest()
		err = fmt.Errorf("%w, and left out the last %s", err, records.ByteCount(r.Offset()-at.offset))
	}
	j.skip(1, err)
	return nil
}

// guessFraming makes r use the framing that the start of the input shows, and says which.
func (j *job) guessFraming(r *records.FrameReader, in *files.Input) (records.Framing, error) {
	o := j.options
	subject, flag := o.From.Title(), "--framing"
	if o.To != records.JSON { // --framing would apply to the output
		flag = "--from-framing"
	}
	if o.From == records.Proto && r.Type != nil && r.Type.Undecided == nil {
		subject = string(r.Type.Message.FullName())
	} else if o.From == records.Proto && r.Type != nil {
		subject = "the schema"
	}
	g, err := r.CheckedGuess(tree.Scorers(r.Type), in.IsPipe(), subject, flag)
	switch {
	case errors.Is(err, records.ErrJSON):
		return g.Framing, fmt.Errorf("%w, not %s; give --from json", err, o.From.Title())
	case err != nil || len(g.Head) == 0:
		return g.Framing, err
	}
	backToBack := g.Reading == records.Reading{Format: records.Msgpack, Framing: records.Single}
	if g.Framing != j.framing && (!backToBack || j.framing != "") {
		o.Notice(fmt.Sprintf("Reading %s as %v (%s %s).", in.Name, g.Reading, flag, g.Framing))
	}
	j.framing = g.Framing
	return g.Framing, nil
}
