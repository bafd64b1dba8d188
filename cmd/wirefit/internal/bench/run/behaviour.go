package run

import (
	"bytes"
	"context"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/probe"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// examine finds the [result.Behaviour] of a codec that passed its check. Current is the check
// of the codec in use today, if that passed too.
func (t *checker) examine(ctx context.Context, current *checker) {
	t.NeedsConversion = t.variant.Converts() && !t.variant.Generated
	if t.written != nil {
		again, _ := t.write(ctx).data()
		t.Unstable = !slices.EqualFunc(t.written, again, bytes.Equal)
		t.head = head(t.written)
	}
	if current != nil && current.written != nil {
		t.Exchange = t.exchange(ctx, current)
	}
	t.probe(ctx)

	row := t.row(t.variant, t.workload, protocol.Memory)
	row.Wire = t.cell.wire
	memory := t.execute(ctx, t.variant, protocol.Job{LiveHeap: t.liveHeap()}, []request{{row, t.workload}}, nil)[0]
	t.PeakMemory, t.Retained = memory.Peak, memory.Retained
}

func (t *checker) exchange(ctx context.Context, current *checker) *result.Exchange {
	if t.format != current.format {
		return new(result.Exchange)
	}
	// What the current codec loses on its own output is not held against another.
	today, _ := t.read(ctx, current.variant, current.file).data()
	understands := func(reader *variant, file string) bool {
		got, ok := t.read(ctx, reader, file).data()
		for i := 0; ok && i < len(got); i++ {
			ok = len(t.faults(i, got[i])) == 0 || today != nil && len(compare(today[i], got[i])) == 0
		}
		return ok
	}
	same := slices.EqualFunc(t.written, current.written, bytes.Equal)
	switch {
	case t.format == codecs.ProtoJSON:
		same = slices.EqualFunc(minified(t.written), minified(current.written), bytes.Equal)
	case t.variant.Defaults && current.variant.Defaults:
		same = slices.EqualFunc(t.written, current.written, sameButForOrder)
	}
	return &result.Exchange{
		SameBytes:    same && t.variant.Defaults == current.variant.Defaults, // or they differ on other values
		ReadsCurrent: understands(t.variant, current.file),
		CurrentReads: t.written != nil && (same && today != nil || understands(current.variant, t.file)),
	}
}

// sameButForOrder allows for encoding/json/v2, which leaves the order of a map's keys open.
func sameButForOrder(a, b []byte) bool {
	return len(a) == len(b) && (bytes.Equal(a, b) ||
		!slices.ContainsFunc(changesOf(jsondiff.CompareText(a, b)), func(c result.Change) bool { return c.Kind != result.Order }))
}

// probe tries every edge value. One that kills the process is a finding too.
func (t *checker) probe(ctx context.Context) {
	var requests []request
	for _, edge := range probe.Edges() {
		row := t.row(t.variant, t.workload, protocol.Probe)
		row.Sources, row.Edge, row.JSON = t.sources, edge, t.format == codecs.JSON
		requests = append(requests, request{row, t.workload})
	}
	for i, resp := range t.execute(ctx, t.variant, protocol.Job{}, requests, nil) {
		edge := result.Edge{Name: string(requests[i].Edge), Fields: resp.Outcome.Fields, Affected: resp.Outcome.Affected}
		if f := resp.Outcome.First; f != nil {
			edge.First = &result.Change{Path: f.Path, Kind: result.Kind(f.Kind), Operation: f.Operation, Count: 1, Before: f.Before, After: text.Clip(f.After, excerptColumns)}
		}
		if resp.crash != nil {
			edge.Fields, edge.Affected = 1, 1
			edge.First = &result.Change{Path: "$", Kind: result.Crash, Count: 1, After: resp.crash.Error()}
		}
		if edge.Fields > 0 {
			t.Edges = append(t.Edges, edge)
		}
	}
}
