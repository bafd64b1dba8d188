package run

import (
	"context"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// tryGet checks a getter's value for every message, and then how much it validates.
func (t *checker) tryGet(ctx context.Context) error {
	w := t.Workloads[t.workload]
	t.cell.wire = t.criteria.wire
	read := t.read(ctx, t.variant, t.cell.wire)
	answers, ok := t.outcome("get", read)
	if !ok {
		return nil
	}
	t.variant.engine = read.Runtime.Engine
	for i, got := range answers {
		if change, differs := answerChange(w.Query.Answers[i], got); differs {
			change.Path = w.Query.Path
			t.changes.add(w, i, "get", []result.Change{change})
			t.status = result.Changed
		}
	}
	return t.tryDamage(ctx)
}

// answerChange compares meanings, since a getter may format the value differently.
func answerChange(want, got []byte) (change result.Change, differs bool) {
	change = result.Change{Kind: result.Value, Before: text.Clip(string(want), excerptColumns), After: text.Clip(string(got), excerptColumns)}
	if len(want) == 0 || len(got) == 0 {
		change.Kind = result.Presence
		return change, len(want) != len(got)
	}
	return change, len(compare(want, got)) > 0
}

// tryDamage sends each damaged message as its own request, so that a crash does not hide the
// rest.
func (t *checker) tryDamage(ctx context.Context) error {
	damaged := query.Damage()
	var requests []request
	for _, d := range damaged {
		file, err := t.WriteMessages([][]byte{d.Message})
		if err != nil {
			return err
		}
		row := t.row(t.variant, t.workload, protocol.Read)
		row.Wire, row.Path = file, []any{query.DamagedKey}
		requests = append(requests, request{row, t.workload})
	}
	for i, resp := range t.execute(ctx, t.variant, protocol.Job{}, requests, nil) {
		if i == 0 || damaged[i].Place != damaged[i-1].Place {
			t.validates = append(t.validates, result.Validation{Place: damaged[i].Place, Missed: []string{}})
		}
		validation := &t.validates[len(t.validates)-1]
		validation.Faults++
		if refused := resp.complete() && resp.outputs[0].Problem != "" && !resp.outputs[0].Panicked; !refused {
			validation.Missed = append(validation.Missed, damaged[i].Fault)
		}
	}
	return nil
}
