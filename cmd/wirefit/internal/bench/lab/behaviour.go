package lab

import (
	"bytes"
	"context"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/probe"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// examine finds the Behaviour of a codec that passed its trial. Current is the trial
// of the codec in use today, if that passed too.
func (t *trial) examine(ctx context.Context, current *trial) {
	t.NeedsConversion = t.entrant.draft.converts && !t.entrant.Generated
	if t.written != nil {
		again, _ := t.write(ctx).data()
		t.Unstable = !slices.EqualFunc(t.written, again, bytes.Equal)
		t.head = head(t.written)
	}
	if current != nil && current.written != nil {
		t.Exchange = t.exchange(ctx, current)
	}
	t.probe(ctx)

	row := t.row(t.entrant, t.workload, protocol.Memory)
	row.Wire = t.cell.wire
	memory := t.execute(ctx, t.entrant, protocol.Job{LiveHeap: t.liveHeap()}, []question{{row, t.workload}}, nil)[0]
	t.PeakMemory, t.Retained = memory.Peak, memory.Retained
}

func (t *trial) exchange(ctx context.Context, current *trial) *Exchange {
	if t.format != current.format {
		return new(Exchange)
	}
	// What the current codec loses by itself is lost today, and no news.
	today, _ := t.read(ctx, current.entrant, current.file).data()
	understands := func(reader *entrant, file string) bool {
		got, ok := t.read(ctx, reader, file).data()
		for i := 0; ok && i < len(got); i++ {
			ok = len(t.faults(i, got[i])) == 0 || today != nil && len(compare(today[i], got[i])) == 0
		}
		return ok
	}
	same := slices.EqualFunc(t.written, current.written, bytes.Equal)
	return &Exchange{
		SameBytes:    same,
		ReadsCurrent: understands(t.entrant, current.file),
		CurrentReads: t.written != nil && (same && today != nil || understands(current.entrant, t.file)),
	}
}

// probe tries every edge value. One that kills the process is a finding too.
func (t *trial) probe(ctx context.Context) {
	var questions []question
	for _, edge := range probe.Edges() {
		row := t.row(t.entrant, t.workload, protocol.Probe)
		row.Sources, row.Edge, row.JSON = t.sources, edge, t.format == JSON
		questions = append(questions, question{row, t.workload})
	}
	for i, a := range t.execute(ctx, t.entrant, protocol.Job{}, questions, nil) {
		edge := Edge{Name: string(questions[i].Edge), Fields: a.Outcome.Fields, Affected: a.Outcome.Affected}
		if f := a.Outcome.First; f != nil {
			edge.First = &Change{Path: f.Path, Kind: Kind(f.Kind), Operation: f.Operation, Count: 1, Before: f.Before, After: text.Clip(f.After, excerptColumns)}
		}
		if a.death != nil {
			edge.Fields, edge.Affected = 1, 1
			edge.First = &Change{Path: "$", Kind: Crash, Count: 1, After: a.death.Error()}
		}
		if edge.Fields > 0 {
			t.Edges = append(t.Edges, edge)
		}
	}
}
