package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
)

// A criteria is what the codecs of one format are given on one workload, and what
// they must give back. All its messages but those in files are JSON.
type criteria struct {
	format  string
	sources string // the file from which values are loaded
	// wire is the file that every decoder reads, which the referee can read too.
	// Without one, each codec reads what it wrote itself.
	wire      string
	wireBytes int64
	// output is the file of what the referee writes, for the limits, where wire may be longer.
	output string

	// A codec is at fault where it departs from both of these.
	ideal, expected [][]byte

	typeLosses, formatLosses findings
}

// A MisfitError reports a message that its type cannot take even with the reference.
type MisfitError struct{ Where, Type, Cause string }

func (e *MisfitError) Error() string {
	return fmt.Sprintf("%s does not fit the type %s: %s", e.Where, e.Type, e.Cause)
}

// generateMessages generates messages for the workloads that ask for it.
func (r *session) generateMessages(ctx context.Context) error {
	for row, w := range r.Workloads {
		if w.Generate == 0 {
			continue
		}
		ask := request{protocol.Row{Task: protocol.Generate, Type: w.Type, Count: w.Generate}, row}
		a := r.execute(ctx, r.references[codecs.JSON], protocol.Job{Seed: r.Seed}, []request{ask}, nil)[0]
		var ok bool
		if r.Workloads[row].Messages, ok = a.data(); !ok {
			return fmt.Errorf("could not generate values of %s, so give samples: %w", w.Type, cmp.Or(a.crash, errors.New(a.Error)))
		}
	}
	return nil
}

// prepare finds what does not survive the Go type, and what does not survive each
// format even with its reference. No codec is blamed for either.
func (r *session) prepare(ctx context.Context) error {
	r.criteriaOf = map[string][]criteria{}
	for row, w := range r.Workloads {
		r.observer.Progress("checking the types", row, len(r.Workloads))
		fromJSON, err := r.load(ctx, r.references[codecs.JSON], row, w.Messages)
		if err != nil {
			return err
		}
		for _, format := range r.formats() {
			b := fromJSON
			if w.Wire != nil && (format == codecs.Protobuf || format == codecs.ProtoJSON) {
				b, err = r.load(ctx, r.references[format], row, w.Wire)
				b.typeLosses, b.ideal = findings{}, b.expected
			}
			if err == nil {
				b.format = format
				err = r.convert(ctx, &b, row)
			}
			if err != nil {
				return err
			}
			r.criteriaOf[format] = append(r.criteriaOf[format], b)
		}
	}
	return ctx.Err()
}

// load starts a criteria with the sources as the type holds them.
func (r *session) load(ctx context.Context, reference *variant, workload int, sources [][]byte) (b criteria, err error) {
	if sources == nil {
		return b, nil
	}
	w := r.Workloads[workload]
	if b.sources, err = r.WriteMessages(sources); err != nil {
		return b, err
	}
	if reference.Path == "" {
		return b, nil // and its format's codecs have none either
	}
	shown := r.ask(ctx, reference, workload, protocol.Row{Task: protocol.Show, Type: w.Type, Sources: b.sources})
	var ok bool
	if b.expected, ok = shown.data(); !ok {
		var problems findings
		problems.addProblems(w, "", shown)
		first := problems.result(nil).Examples[0]
		return b, &MisfitError{Where: first.Where, Type: w.Type, Cause: first.After}
	}
	b.ideal = sources
	if reference.Format == codecs.JSON {
		for i := range sources {
			b.typeLosses.add(w, i, "", r.compareText(sources[i], b.expected[i]))
		}
	}
	return b, nil
}

// convert gives a criteria the wire of its format, if the referee can carry the
// workload.
func (r *session) convert(ctx context.Context, b *criteria, workload int) (err error) {
	w, reference := r.Workloads[workload], r.references[b.format]
	switch {
	case b.format == codecs.JSON:
		b.wire, b.wireBytes = b.sources, size(w.Messages)
		if w.Limits {
			b.output, err = r.WriteMessages(b.expected)
		}
		return err
	case b.format == codecs.Protobuf && w.Wire != nil:
		b.wire, b.wireBytes = b.sources, size(w.Wire)
		return nil
	}
	b.ideal = b.expected
	// On a user's type the MessagePack libraries read different tags and methods.
	if reference.Path == "" || b.format == codecs.MessagePack && r.Types.User != nil {
		return nil
	}
	wire, ok := w.Packed, true
	if wire == nil || b.format != codecs.MessagePack {
		wire, ok = r.ask(ctx, reference, workload, protocol.Row{Task: protocol.Write, Type: w.Type, Sources: b.sources}).data()
	}
	if !ok {
		return nil
	}
	file, err := r.WriteMessages(wire)
	if err != nil {
		return err
	}
	back, ok := r.ask(ctx, reference, workload, protocol.Row{Task: protocol.Read, Type: w.Type, Wire: file}).data()
	if !ok {
		return nil
	}
	var losses findings
	for i := range back {
		// MessagePack can keep all but a time's zone, so more is the referee's own fault.
		if b.format == codecs.MessagePack && len(b.faults(i, back[i])) > 0 {
			return nil
		}
		losses.add(w, i, "", compare(b.ideal[i], back[i]))
	}
	b.wire, b.wireBytes, b.formatLosses = file, size(wire), losses
	if b.format != codecs.MessagePack {
		b.expected = back
	}
	return nil
}

// faults lists what a codec is to blame for, if a message came back as got.
func (b *criteria) faults(message int, got []byte) []result.Change {
	ideal, expected := b.ideal[message], b.expected[message]
	switch {
	case bytes.Equal(got, expected):
		return nil
	case b.format == codecs.MessagePack:
		return compare(jsondiff.Instants(expected), jsondiff.Instants(got))
	}
	return departures(ideal, expected, got)
}

// departures lists how got departs from what was expected, except where it is
// true to the ideal: a codec that keeps more than its referee is not faulted.
func departures(ideal, expected, got []byte) []result.Change {
	changes := compare(expected, got)
	if len(changes) == 0 {
		return nil
	}
	untrue := compare(ideal, got)
	return slices.DeleteFunc(changes, func(c result.Change) bool {
		return !slices.ContainsFunc(untrue, func(u result.Change) bool {
			return within(c.Path, u.Path) || within(u.Path, c.Path)
		})
	})
}

// within reports whether a path is another, or leads on from it.
func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
