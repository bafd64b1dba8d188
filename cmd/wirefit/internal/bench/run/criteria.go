package run

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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
	// spelled is what encoding/json/v2 writes for each message, in the format of that name.
	spelled [][]byte

	typeLosses, formatLosses findings
}

// A MisfitError reports a message that even the reference implementation cannot decode into
// its type.
type MisfitError struct{ Where, Type, Cause string }

func (e *MisfitError) Error() string {
	return fmt.Sprintf("%s does not fit the type %s: %s", e.Where, e.Type, e.Cause)
}

// generateMessages makes the JSON of the workloads that have none.
func (s *session) generateMessages(ctx context.Context) error {
	for row, w := range s.Workloads {
		if s.Types.FromWire && w.Messages == nil {
			return s.showWire(ctx, row)
		}
		if w.Generate == 0 {
			continue
		}
		ask := request{protocol.Row{Task: protocol.Generate, Type: w.Type, Count: w.Generate}, row}
		resp := s.execute(ctx, s.references[codecs.JSON], protocol.Job{Seed: s.Seed}, []request{ask}, nil)[0]
		var ok bool
		if s.Workloads[row].Messages, ok = resp.data(); !ok {
			return fmt.Errorf("could not generate values of %s, so give samples: %w", w.Type, cmp.Or(resp.crash, errors.New(resp.Error)))
		}
	}
	return nil
}

// showWire gives a workload of binary samples the JSON of the values that they decode to.
func (s *session) showWire(ctx context.Context, row int) error {
	reference := s.references[codecs.Protobuf]
	if reference.Path == "" {
		return fmt.Errorf("the harness for %s: %s", reference.Name, reference.Reason)
	}
	crit, err := s.load(ctx, reference, row, s.Workloads[row].Wire)
	s.Workloads[row].Messages = crit.expected
	return err
}

// prepare finds what the Go type loses, and what each format loses even with its reference
// implementation. No codec is blamed for either.
func (s *session) prepare(ctx context.Context) error {
	s.criteriaOf = map[string][]criteria{}
	for row, w := range s.Workloads {
		s.observer.Progress("checking the types", row, len(s.Workloads))
		if s.Types.OnlyProtobuf {
			w.Messages = nil
		}
		fromJSON, err := s.load(ctx, s.references[codecs.JSON], row, w.Messages)
		if err != nil {
			return err
		}
		for _, format := range s.formats() {
			crit := fromJSON
			if w.Wire != nil && codecs.IsProtobuf(format) {
				crit, err = s.load(ctx, s.references[format], row, w.Wire)
				crit.typeLosses, crit.ideal = findings{}, crit.expected
			}
			if err == nil {
				crit.format = format
				err = s.convert(ctx, &crit, row)
			}
			if err != nil {
				return err
			}
			s.criteriaOf[format] = append(s.criteriaOf[format], crit)
		}
	}
	return ctx.Err()
}

// load starts the criteria with the sources as the type holds them.
func (s *session) load(ctx context.Context, reference *variant, workload int, sources [][]byte) (crit criteria, err error) {
	if sources == nil {
		return crit, nil
	}
	w := s.Workloads[workload]
	if crit.sources, err = s.WriteMessages(sources); err != nil {
		return crit, err
	}
	if reference.Path == "" {
		return crit, nil // and its format's codecs have none either
	}
	shown := s.ask(ctx, reference, workload, protocol.Row{Task: protocol.Show, Type: w.Type, Sources: crit.sources})
	var ok bool
	if crit.expected, ok = shown.data(); !ok {
		var problems findings
		problems.addProblems(w, "", shown)
		first := problems.result(nil).Examples[0]
		return crit, &MisfitError{Where: first.Where, Type: w.Type, Cause: first.After}
	}
	crit.ideal = sources
	if reference.Format == codecs.JSON {
		for i := range sources {
			crit.typeLosses.add(w, i, "", s.compareText(sources[i], crit.expected[i]))
		}
	}
	return crit, nil
}

// convert adds the encoded messages to the criteria, if the format's reference implementation
// can write and read them.
func (s *session) convert(ctx context.Context, crit *criteria, workload int) (err error) {
	w, reference := s.Workloads[workload], s.references[crit.format]
	switch {
	case codecs.IsPlainJSON(crit.format):
		crit.wire, crit.wireBytes = crit.sources, size(w.Messages)
		if crit.format == codecs.JSONv2 {
			var ok bool
			if crit.spelled, ok = s.ask(ctx, reference, workload, protocol.Row{Task: protocol.Write, Type: w.Type, Sources: crit.sources}).data(); !ok {
				return fmt.Errorf("%s cannot write the workload %s", reference.Name, w.Name)
			}
		}
		if w.Limits {
			crit.output, err = s.WriteMessages(crit.expected)
		}
		return err
	case (crit.format == codecs.Protobuf || crit.format == codecs.Opaque) && w.Wire != nil:
		crit.wire, crit.wireBytes = crit.sources, size(w.Wire)
		return nil
	}
	crit.ideal = crit.expected
	// On a user's type the MessagePack libraries read different tags and methods.
	if reference.Path == "" || crit.format == codecs.MessagePack && s.Types.User != nil {
		return nil
	}
	wire, file, back, err := s.encode(ctx, crit, workload)
	if back == nil {
		return err
	}
	var losses findings
	for i := range back {
		// MessagePack can keep everything but a time's zone, so any other loss is a fault of
		// the reference implementation.
		if crit.format == codecs.MessagePack && len(crit.faults(i, back[i])) > 0 {
			return nil
		}
		losses.add(w, i, "", compare(crit.ideal[i], back[i]))
	}
	crit.wire, crit.wireBytes, crit.formatLosses = file, size(wire), losses
	if crit.format != codecs.MessagePack {
		crit.expected = back
	}
	return nil
}

// encode returns the messages that a format's decoders are to read, their file, and what the
// reference implementation reads from it. Back is nil if that cannot write or read them.
func (s *session) encode(ctx context.Context, crit *criteria, workload int) (wire [][]byte, file string, back [][]byte, err error) {
	w, reference := s.Workloads[workload], s.references[crit.format]
	read := func(wire [][]byte) (_ [][]byte, file string, back [][]byte, err error) {
		if file, err = s.WriteMessages(wire); err != nil {
			return nil, "", nil, err
		}
		if back, ok := s.ask(ctx, reference, workload, protocol.Row{Task: protocol.Read, Type: w.Type, Wire: file}).data(); ok {
			return wire, file, back, nil
		}
		return nil, "", nil, nil
	}
	switch {
	case crit.format == codecs.MessagePack && w.Packed != nil:
		return read(w.Packed)
	case crit.format == codecs.ProtoJSON && w.Wire != nil && w.Messages != nil:
		// The samples of a schema are Protobuf's JSON already, unless they have keys that it lacks.
		if wire, file, back, err = read(w.Messages); back != nil || err != nil {
			return wire, file, back, err
		}
	}
	wire, ok := s.ask(ctx, reference, workload, protocol.Row{Task: protocol.Write, Type: w.Type, Sources: crit.sources}).data()
	switch {
	case !ok:
		return nil, "", nil, nil
	case crit.format == codecs.ProtoJSON:
		wire = minified(wire)
	}
	return read(wire)
}

// minified removes the spaces that protojson writes in some builds and not in others. A message
// that is not JSON stays as it is.
func minified(messages [][]byte) [][]byte {
	out := slices.Clone(messages)
	for i, message := range messages {
		if compact := new(bytes.Buffer); json.Compact(compact, message) == nil {
			out[i] = compact.Bytes()
		}
	}
	return out
}

// faults lists what a codec is to blame for, if a message came back as got.
func (crit *criteria) faults(message int, got []byte) []result.Change {
	ideal, expected := crit.ideal[message], crit.expected[message]
	switch {
	case bytes.Equal(got, expected):
		return nil
	case crit.format == codecs.MessagePack:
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
