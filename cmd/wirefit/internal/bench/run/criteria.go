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

// criteria are the input of one format's codecs on one workload, and the output that they must
// produce. Messages in memory are JSON; those in files are in the format.
type criteria struct {
	format  string
	sources string // the file from which values are loaded
	// wire is the file that every decoder reads, which the reference implementation can read
	// too. Without one, each codec reads its own output.
	wire      string
	wireBytes int64
	// output is the file of the reference implementation's output, for the limits. The file in
	// wire may be longer.
	output string

	// ideal is the messages before this step's losses, and expected is what the reference
	// implementation makes of them. A codec is at fault where it differs from both.
	ideal, expected [][]byte

	typeLosses, formatLosses findings
}

// A MisfitError reports a message that even the reference implementation cannot decode into
// its type.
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

// prepare finds what the Go type loses, and what each format loses even with its reference
// implementation. No codec is blamed for either.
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

// load starts the criteria with the sources as the type holds them.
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

// convert adds the encoded messages to the criteria, if the format's reference implementation
// can write and read them.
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
		// MessagePack can keep everything but a time's zone, so any other loss is a fault of
		// the reference implementation.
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

// departures lists how got differs from what was expected, except where it matches the ideal:
// a codec that keeps more than the reference implementation is not at fault.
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

// within reports whether a path equals outer or lies beneath it.
func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
