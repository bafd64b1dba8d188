package convert

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
)

func (j *job) readBinary(in *files.Input) error {
	r := records.NewFrameReader(in, records.Reading{Format: j.options.From, Framing: j.options.FromFraming})
	r.Wait()
	if warning := in.CompressionWarning(); warning != "" {
		j.options.Notice(warning)
	}
	if j.options.FromFraming == "" {
		if err := j.guessFraming(r, in); err != nil {
			return cmp.Or(r.Err(), fmt.Errorf("%s: %w", in.Name, err))
		}
	}
	for {
		f, err := r.Next()
		if errors.Is(err, io.EOF) && r.Err() == nil {
			return nil
		} else if f == nil {
			return err
		}
		at := place{file: in.Name, number: f.Number, offset: f.Offset}
		if err == nil {
			err = j.put(f.Message, at)
		} else {
			err = j.skipDamage(r, err, at)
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
func (j *job) guessFraming(r *records.FrameReader, in *files.Input) error {
	o := j.options
	subject, flag := o.From.Title(), "--framing"
	if o.To != records.JSON { // --framing would apply to the output
		flag = "--from-framing"
	}
	var schema *protocheck.Type
	if o.Schema != nil {
		schema = &o.Schema.Type
	}
	if o.From == records.Proto && schema != nil {
		subject = string(schema.Message.FullName())
	}
	g := r.Guess(tree.Scorers(schema), in.IsPipe())
	switch err := g.Check(subject, flag); {
	case errors.Is(err, records.ErrJSON):
		return fmt.Errorf("%w, not %s; give --from json", err, o.From.Title())
	case err != nil || len(g.Head) == 0:
		return err
	}
	backToBack := g.Reading == records.Reading{Format: records.Msgpack, Framing: records.Single}
	switch {
	case backToBack && len(g.Head) > 1 && g.Head[0] < fixMap:
		o.Notice(in.Name + " starts with a bare small integer, as most text and Protobuf do when read as MessagePack; check --from.")
	case g.Framing != j.framing && (!backToBack || j.framing != ""):
		o.Notice(fmt.Sprintf("Reading %s as %v (%s %s).", in.Name, g.Reading, flag, g.Framing))
	}
	j.framing = g.Framing
	return nil
}
