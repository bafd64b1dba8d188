package lab

import (
	"context"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Getters lists the codecs that find the value at a path without decoding. A plan
// with one needs a Query in each workload.
func Getters() []Codec {
	getters := []Codec{
		{
			Name: "wirefit/json.Get", Package: module + "/json", Ours: true,
			adapter: "wirefitjson.Codec",
		},
		{
			Name: "sonic.Get", Package: "github.com/bytedance/sonic",
			Note:    "through GetWithOptions, which spares it copying the result",
			adapter: "sonic.Codec",
		},
		{
			Name: "gjson", Package: "github.com/tidwall/gjson",
			Note:    "Get on the bytes as a string, which spares it copying the result",
			adapter: "gjson.Codec",
		},
		{
			Name: "simdjson-go", Package: "github.com/minio/simdjson-go",
			Note:    "parses the whole message onto a reused tape, and writes the value out again",
			adapter: "simdjson.Codec",
		},
	}
	for i := range getters {
		g := &getters[i]
		g.Format, g.Gets, g.Strict, g.copy = JSON, true, true, ownCopy
	}
	return getters
}

// A Validation is how a getter fared on messages that are damaged in one place.
type Validation struct {
	Place  query.Place `json:"place"`
	Faults int         `json:"faults"`
	// Missed names those that drew no error: it gave a value or none, or it crashed.
	Missed []string `json:"missed"`
}

// tryGet checks a getter's answer for every message, and then what it checks itself.
func (t *trial) tryGet(ctx context.Context) error {
	w := t.Workloads[t.workload]
	t.cell.wire = t.rubric.wire
	read := t.read(ctx, t.entrant, t.cell.wire)
	answers, ok := t.outcome("get", read)
	if !ok {
		return nil
	}
	t.entrant.engine = read.Runtime.Engine
	for i, got := range answers {
		if change, differs := answerChange(w.Query.Answers[i], got); differs {
			change.Path = w.Query.Path
			t.changes.add(w, i, "get", []Change{change})
			t.status = Changed
		}
	}
	return t.tryDamage(ctx)
}

// answerChange compares meanings, since a getter may spell the value anew.
func answerChange(want, got []byte) (change Change, differs bool) {
	change = Change{Kind: Value, Before: text.Clip(string(want), excerptColumns), After: text.Clip(string(got), excerptColumns)}
	if len(want) == 0 || len(got) == 0 {
		change.Kind = Presence
		return change, len(want) != len(got)
	}
	return change, len(compare(want, got)) > 0
}

// tryDamage asks about each message apart, so that a crash hides nothing of the rest.
func (t *trial) tryDamage(ctx context.Context) error {
	damaged := query.Damage()
	var questions []question
	for _, d := range damaged {
		file, err := t.store([][]byte{d.Message})
		if err != nil {
			return err
		}
		row := t.row(t.entrant, t.workload, protocol.Read)
		row.Wire, row.Path = file, []any{query.DamagedKey}
		questions = append(questions, question{row, t.workload})
	}
	for i, a := range t.execute(ctx, t.entrant, protocol.Job{}, questions, nil) {
		if i == 0 || damaged[i].Place != damaged[i-1].Place {
			t.validates = append(t.validates, Validation{Place: damaged[i].Place, Missed: []string{}})
		}
		v := &t.validates[len(t.validates)-1]
		v.Faults++
		if refused := a.complete() && a.outputs[0].Problem != "" && !a.outputs[0].Panicked; !refused {
			v.Missed = append(v.Missed, damaged[i].Fault)
		}
	}
	return nil
}
