package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A trial is the check of one entrant on one workload. What the codec writes is read
// by the referee, and the other way round, so that two mistakes cannot cancel.
type trial struct {
	*run
	*rubric
	*cell
	entrant  *entrant
	workload int

	written [][]byte
	file    string   // of written
	back    [][]byte // what it decoded, as JSON
}

// check tries every entrant on every message.
func (r *run) check(ctx context.Context) error {
	// The current codec goes first and alone, for the others to be compared with it.
	order := slices.Clone(r.entrants)
	if i := slices.IndexFunc(order, func(e *entrant) bool { return e.Name == r.Current }); i > 0 {
		order[0], order[i] = order[i], order[0]
	}
	current := make([]*trial, len(r.Workloads))
	return r.concurrently(ctx, "checking", order, func(e *entrant) error {
		for _, row := range e.liveRows() {
			t := &trial{run: r, rubric: &r.rubrics[e.Format][row], cell: &e.cells[row], entrant: e, workload: row}
			try := t.try
			if e.Gets {
				try = t.tryGet
			}
			if err := try(ctx); err != nil {
				return err
			}
			if r.Current != "" && e.mode == Plain && t.status.Timed() {
				if e.Name == r.Current {
					current[row] = t
				}
				t.examine(ctx, current[row])
			}
			if t.file != t.cell.wire && t != current[row] {
				_ = os.Remove(t.file) // it would go with the Lab, but may be large
			}
		}
		return nil
	})
}

func (t *trial) try(ctx context.Context) (err error) {
	if t.expected == nil {
		referee := t.referees[t.format]
		t.status, t.reason = Skipped, "needs its referee, "+referee.Name+": "+referee.cells[t.workload].reason
		return nil
	}
	if !t.entrant.decodeOnly {
		var ok bool
		if t.written, ok = t.outcome("encode", t.write(ctx)); !ok {
			return nil
		}
		if t.file, err = t.store(t.written); err != nil {
			return err
		}
		t.encodedBytes = size(t.written)
	}
	if t.cell.wire, err = t.input(); err != nil {
		return err
	}
	read := t.read(ctx, t.entrant, t.cell.wire)
	var ok bool
	if t.back, ok = t.outcome("decode", read); !ok {
		return nil
	}
	t.entrant.engine = read.Runtime.Engine
	t.aliases = slices.ContainsFunc(read.outputs, func(out protocol.Output) bool { return out.Aliases })
	t.judge(ctx)
	if t.changes.harmful() {
		t.status = Changed
	}
	return nil
}

func (t *trial) write(ctx context.Context) answer {
	row := t.row(t.entrant, t.workload, protocol.Write)
	row.Sources = t.sources
	return t.ask(ctx, t.entrant, t.workload, row)
}

func (t *trial) read(ctx context.Context, reader *entrant, file string) answer {
	row := t.row(reader, t.workload, protocol.Read)
	row.Wire = file
	return t.ask(ctx, reader, t.workload, row)
}

func (t *trial) streams() bool { return t.row(t.entrant, t.workload, protocol.Read).Mode.Streams() }

// input returns the file that the entrant is to decode.
func (t *trial) input() (string, error) {
	switch stream := t.streams(); {
	case stream && t.format == JSON:
		var lines [][]byte
		for _, message := range t.Workloads[t.workload].Messages {
			lines = append(lines, append(slices.Clip(message), '\n'))
		}
		return t.store(lines)
	case stream || t.rubric.wire == "" || t.entrant.arrays:
		return t.file, nil
	}
	return t.rubric.wire, nil
}

// outcome returns what became of every message, or else takes the entrant out.
func (t *trial) outcome(operation string, a answer) (messages [][]byte, ok bool) {
	if messages, ok = a.data(); !ok {
		t.fail(t.Workloads[t.workload], t.entrant, operation, a)
	}
	return messages, ok
}

// fail records why an answer is not whole.
func (c *cell) fail(w Workload, e *entrant, operation string, a answer) {
	if a.NoMode {
		c.status, c.reason = Skipped, "cannot be called in that way"
		return
	}
	if a.Unsupported {
		cause, _ := strings.CutPrefix(a.Error, errors.ErrUnsupported.Error())
		if cause == "" {
			cause = e.copy.unable
		}
		c.status, c.reason = Skipped, "cannot take the type "+w.Type+text.Clip(cause, excerptColumns)
		return
	}
	var problems findings
	problems.addProblems(w, operation, a)
	c.status, c.changes = Failed, append(c.changes, problems...)
	switch hang, hung := errors.AsType[process.TimeoutError](a.death); {
	case hung:
		c.reason = hang.Error()
	case slices.ContainsFunc(problems, func(p finding) bool { return p.Kind == Crash }):
		c.reason = "crashed in " + operation
	default:
		c.reason = fmt.Sprintf("refused %d of %d messages in %s", len(problems), w.count(), operation)
	}
}

// judge finds the changes in what the entrant read and wrote.
func (t *trial) judge(ctx context.Context) {
	w, own := t.Workloads[t.workload], t.cell.wire == t.file
	operation := "decode"
	if own {
		operation = "" // it may have been either
	}
	for i, got := range t.back {
		faults := t.faults(i, got)
		t.changes.add(w, i, operation, faults)
		if t.rubric.wire == "" && len(faults) == 0 {
			t.excused.add(w, i, "", compare(t.ideal[i], got))
		}
	}
	switch {
	case t.written == nil || t.rubric.wire == "":
	case t.format == JSON:
		for i, got := range t.written {
			harmless := slices.DeleteFunc(t.compareText(t.expected[i], got), func(c Change) bool { return !c.Kind.Harmless() })
			t.changes.add(w, i, "encode", append(t.faults(i, got), harmless...))
		}
	case !t.streams():
		refereed := t.read(ctx, t.referees[t.format], t.file)
		for i, out := range refereed.outputs {
			if out.Problem == "" {
				t.changes.add(w, i, "encode", t.faults(i, out.Data))
			}
		}
		var unreadable findings
		unreadable.addProblems(w, "encode", refereed)
		for _, f := range unreadable {
			f.Kind, f.After = Value, t.referees[t.format].Name+" cannot read it: "+f.After
			t.changes = append(t.changes, f)
		}
	}
}
