package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/internal/tool/jsondiff"
)

// typeLosses finds, for each workload, what does not survive its Go type and the
// format even with the referee. No codec is blamed for that. In a binary format
// it also replaces the messages with the bytes that the referee wrote.
func (r *run) typeLosses(ctx context.Context, referee *entrant) ([]findings, error) {
	losses := make([]findings, len(r.Workloads))
	if referee == nil {
		return losses, nil
	}
	r.observer.Progress("checking the types", 0, 1)
	rows := slices.DeleteFunc(referee.liveRows(), func(row int) bool { return r.Workloads[row].Encoded })
	wire := make([][][]byte, len(r.Workloads))
	err := r.execute(ctx, referee, rows, protocol.Reference, r.Seed, func(row int, event protocol.Event) {
		if out := event.Output; out != nil {
			w := r.Workloads[row]
			losses[row].add(w, out, compare(w.Messages[out.Message], out.Reference))
			wire[row] = append(wire[row], out.Wire)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if c := referee.cells[row]; c.status != OK {
			return nil, fmt.Errorf("%s cannot carry %s in its Go type: %s", referee.Name, r.Workloads[row].Name, c.reason)
		}
		if r.Format != JSON {
			r.Workloads[row].Messages = wire[row]
			if err := r.writeRow(row); err != nil {
				return nil, err
			}
		}
	}
	return losses, nil
}

// check tries every codec on every message.
func (r *run) check(ctx context.Context, entrants []*entrant) error {
	for i, e := range entrants {
		r.observer.Progress("checking "+e.Name, i, len(entrants))
		err := r.execute(ctx, e, e.liveRows(), protocol.Check, r.Seed, func(row int, event protocol.Event) {
			c := &e.cells[row]
			if done := event.Done; done != nil {
				c.encodedBytes, e.engine = done.EncodedBytes, done.Runtime.Engine
				return
			}
			w, out := r.Workloads[row], event.Output
			original := out.Reference
			if r.Format == JSON {
				original = w.Messages[out.Message]
			}
			if changes := codecChanges(original, out.Reference, out.JSON); len(changes) > 0 {
				c.status = Changed
				c.changes.add(w, out, changes)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// codecChanges lists how output departs from the reference, except where it is
// true to the original: a codec that keeps more than encoding/json is not faulted.
func codecChanges(original, reference, output []byte) []Change {
	changes := compare(reference, output)
	if len(changes) == 0 {
		return nil
	}
	untrue := compare(original, output)
	return slices.DeleteFunc(changes, func(c Change) bool {
		return !slices.ContainsFunc(untrue, func(u Change) bool {
			return within(c.Path, u.Path) || within(u.Path, c.Path)
		})
	})
}

// within reports whether a path is another, or leads on from it.
func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// compare treats output that is not JSON as one more kind of change.
func compare(before, after []byte) []Change {
	differences, err := jsondiff.Compare(before, after)
	if err != nil {
		return []Change{{Path: "$", Kind: "not JSON", After: clip(err.Error())}}
	}
	var changes []Change
	for _, d := range differences {
		changes = append(changes, Change{Path: d.Path, Kind: Kind(d.Kind.String()), Before: d.Before, After: d.After})
	}
	return changes
}

// maxExamples bounds the changes kept for one codec on one workload.
const maxExamples = 20

// findings collects changes: the number of messages affected, and the first
// example of each kind at each path.
type findings struct {
	Findings
	last int // the latest message counted
}

func (f *findings) add(w Workload, out *protocol.Output, changes []Change) {
	if len(changes) > 0 && (f.Messages == 0 || f.last != out.Message) {
		f.Messages++
		f.last = out.Message
	}
	for _, c := range changes {
		known := func(e Change) bool { return e.Path == c.Path && e.Kind == c.Kind }
		if len(f.Examples) < maxExamples && !slices.ContainsFunc(f.Examples, known) {
			c.Where, c.Operation = w.locate(out.Message), out.Operation
			f.Examples = append(f.Examples, c)
		}
	}
}
