package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A checker checks one variant on one workload. The reference implementation reads what the
// codec writes, and the other way round, so that two mistakes cannot cancel out.
type checker struct {
	*session
	*criteria
	*cell
	variant  *variant
	workload int

	written [][]byte
	file    string   // of written
	back    [][]byte // what it decoded, as JSON
}

// check tries every variant on every message.
func (s *session) check(ctx context.Context) error {
	// The current codec goes first and alone, for the others to be compared with it.
	order := slices.Clone(s.variants)
	if i := slices.IndexFunc(order, func(v *variant) bool { return v.Name == s.Current }); i > 0 {
		order[0], order[i] = order[i], order[0]
	}
	current := make([]*checker, len(s.Workloads))
	return build.Concurrently(ctx, s.observer, "checking", order, func(v *variant) error {
		for _, row := range v.liveRows() {
			t := &checker{session: s, criteria: &s.criteriaOf[v.Format][row], cell: &v.cells[row], variant: v, workload: row}
			try := t.try
			if v.Gets {
				try = t.tryGet
			}
			if err := try(ctx); err != nil {
				return err
			}
			if s.Current != "" && v.mode == result.Plain && t.status.Timed() {
				if v.Name == s.Current {
					current[row] = t
				}
				t.examine(ctx, current[row])
			}
			if t.file != t.cell.wire && t != current[row] {
				_ = os.Remove(t.file) // it would be removed with the workspace, but may be large
			}
		}
		return nil
	})
}

func (t *checker) try(ctx context.Context) (err error) {
	if t.expected == nil {
		reference := t.references[t.format]
		t.status, t.reason = result.Skipped, "needs its reference implementation, "+reference.Name+": "+reference.cells[t.workload].reason
		return nil
	}
	// Recycling changes only decoding, and the plain variant's check covers the rest.
	if !t.variant.DecodeOnly && (t.variant.mode != result.Recycle || t.readsOwn()) {
		var ok bool
		if t.written, ok = t.outcome("encode", t.write(ctx)); !ok {
			return nil
		}
		if t.file, err = t.WriteMessages(t.written); err != nil {
			return err
		}
		t.encodedBytes = size(t.written)
	}
	if t.cell.wire, err = t.input(); err != nil {
		return err
	}
	read := t.read(ctx, t.variant, t.cell.wire)
	var ok bool
	if t.back, ok = t.outcome("decode", read); !ok {
		return nil
	}
	t.variant.engine = read.Runtime.Engine
	t.aliases = slices.ContainsFunc(read.outputs, func(out protocol.Output) bool { return out.Aliases })
	t.findChanges(ctx)
	if t.changes.harmful() {
		t.status = result.Changed
	}
	return nil
}

func (t *checker) write(ctx context.Context) response {
	row := t.row(t.variant, t.workload, protocol.Write)
	if row.Sources = t.sources; row.Mode == result.Recycle {
		row.Mode = result.Plain
	}
	return t.ask(ctx, t.variant, t.workload, row)
}

func (t *checker) read(ctx context.Context, reader *variant, file string) response {
	row := t.row(reader, t.workload, protocol.Read)
	row.Wire = file
	return t.ask(ctx, reader, t.workload, row)
}

func (t *checker) streams() bool { return t.row(t.variant, t.workload, protocol.Read).Mode.Streams() }

// readsOwn reports whether the variant must decode what it wrote itself.
func (t *checker) readsOwn() bool { return t.criteria.wire == "" || t.variant.Arrays }

// input returns the file that the variant is to decode.
func (t *checker) input() (string, error) {
	switch stream := t.streams(); {
	case stream && codecs.IsPlainJSON(t.format):
		var lines [][]byte
		for _, message := range t.Workloads[t.workload].Messages {
			lines = append(lines, append(slices.Clip(message), '\n'))
		}
		return t.WriteMessages(lines)
	case stream || t.readsOwn():
		return t.file, nil
	}
	return t.criteria.wire, nil
}

// outcome returns the output for every message, or else marks the cell as failed.
func (t *checker) outcome(operation string, resp response) (messages [][]byte, ok bool) {
	if messages, ok = resp.data(); !ok {
		t.fail(t.Workloads[t.workload], t.variant, operation, resp)
	}
	return messages, ok
}

// fail records why a response is incomplete.
func (c *cell) fail(w Workload, v *variant, operation string, resp response) {
	if resp.NoMode {
		c.status, c.reason = result.Skipped, "cannot be called in that way"
		return
	}
	if resp.Unsupported {
		cause, _ := strings.CutPrefix(resp.Error, errors.ErrUnsupported.Error())
		if cause == "" {
			cause = v.WhyUnsupported()
		}
		c.status, c.reason = result.Skipped, "cannot take the type "+w.Type+text.Clip(cause, excerptColumns)
		return
	}
	var problems findings
	problems.addProblems(w, operation, resp)
	c.status, c.changes = result.Failed, append(c.changes, problems...)
	switch hang, hung := errors.AsType[process.TimeoutError](resp.crash); {
	case hung:
		c.reason = hang.Error()
	case slices.ContainsFunc(problems, func(p finding) bool { return p.Kind == result.Crash }):
		c.reason = "crashed in " + operation
	default:
		c.reason = fmt.Sprintf("refused %d of %d messages in %s", len(problems), w.count(), operation)
	}
}

// findChanges finds the changes in what the variant read and wrote.
func (t *checker) findChanges(ctx context.Context) {
	w, own := t.Workloads[t.workload], t.cell.wire == t.file
	operation := "decode"
	if own {
		operation = "" // it may have been either
	}
	for i, got := range t.back {
		faults := t.faults(i, got)
		t.changes.add(w, i, operation, faults)
		if t.criteria.wire == "" && len(faults) == 0 {
			t.ownLosses.add(w, i, "", compare(t.ideal[i], got))
		}
	}
	switch {
	case t.written == nil || t.criteria.wire == "":
	case t.format == codecs.JSON:
		for i, got := range t.written {
			harmless := slices.DeleteFunc(t.compareText(t.expected[i], got), func(c result.Change) bool { return !c.Kind.Harmless() })
			t.changes.add(w, i, "encode", append(t.faults(i, got), harmless...))
		}
	case t.format == codecs.JSONv2:
		for i, got := range t.written {
			t.changes.add(w, i, "encode", compare(t.spelled[i], got))
		}
	case !t.streams():
		readBack := t.read(ctx, t.references[t.format], t.file)
		for i, out := range readBack.outputs {
			if out.Problem == "" {
				t.changes.add(w, i, "encode", t.faults(i, out.Data))
			}
		}
		var unreadable findings
		unreadable.addProblems(w, "encode", readBack)
		for _, f := range unreadable {
			f.Kind, f.After = result.Value, t.references[t.format].Name+" cannot read it: "+f.After
			t.changes = append(t.changes, f)
		}
	}
}
