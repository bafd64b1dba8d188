package lab

import (
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// result has one WorkloadResult for each workload in each format.
func (r *run) result(control *entrant) *Result {
	result := &Result{Setting: r.setting()}
	for _, format := range r.formats() {
		for row := range r.Workloads {
			wr := r.workloadResult(format, row)
			if control != nil && control.Format == format && control.cells[row].status.Timed() {
				wr.Control = new(r.measurement(control, row))
			}
			result.Workloads = append(result.Workloads, wr)
		}
	}
	return result
}

func (r *run) workloadResult(format string, row int) WorkloadResult {
	w, b := r.Workloads[row], r.rubrics[format][row]
	given, isGiven := r.Types.Protos[w.Type]
	wr := WorkloadResult{
		Name: w.Name, Format: format, Messages: w.count(), Bytes: b.wireBytes, Minified: size(w.Messages),
		Extra: w.Extra, Mode: w.Mode, Limits: r.limits(row),
		GeneratedOnly: format == Protobuf && isGiven && !given.Plain,
		TypeLosses:    r.summarise(w, b.typeLosses),
	}
	if format == Protobuf && !isGiven && r.Current != "" {
		wr.Schema, _, _ = r.model.schema(w.Type) // an error is the reason why its codecs were skipped
	}
	losses := b.formatLosses
	for _, e := range r.entrants {
		if e.Format != format {
			continue
		}
		if c := e.cells[row]; losses == nil && c.status == OK {
			losses = c.excused
		}
		switch m := r.measurement(e, row); {
		case e.mode == Plain:
			wr.Codecs = append(wr.Codecs, m)
		case m.Status != Skipped && wr.Codecs[len(wr.Codecs)-1].Status.Timed():
			plain := &wr.Codecs[len(wr.Codecs)-1]
			plain.Modes = append(plain.Modes, m)
		}
	}
	wr.OwnBytes = b.wire == "" && slices.ContainsFunc(wr.Codecs, func(m Measurement) bool { return m.Status.Timed() })
	wr.FormatLosses = r.summarise(w, losses)
	return wr
}

// summarise takes the keys of maps, which are the user's values, out of the paths.
func (r *run) summarise(w Workload, f findings) Findings {
	if r.Current == "" || len(f) == 0 {
		return f.result(nil)
	}
	t, _ := r.model.describe(w.Type) // without one, no key is known to be a field's
	all, veiled := f.result(t.General), f.result(t.Veiled)
	if !reflect.DeepEqual(all, veiled) {
		all.Veiled = &veiled
	}
	return all
}

func (r *run) measurement(e *entrant, row int) Measurement {
	w, c := r.Workloads[row], e.cells[row]
	m := Measurement{Codec: e.Codec, Mode: e.mode, Engine: e.engine, Status: c.status, Reason: c.reason, Changes: r.summarise(w, c.changes)}
	if c.status.Timed() {
		m.EncodedBytes, m.Aliases, m.Behaviour = float64(c.encodedBytes)/float64(w.count()), c.aliases, c.Behaviour
		m.Encode, m.Decode = figures(c.encode), figures(c.decode)
		m.Validates = c.validates
	}
	return m
}

func figures(rounds []protocol.Timing) *Figures {
	if rounds == nil {
		return nil
	}
	var cpu, wall, first, allocs, bytes, collections []float64
	for _, t := range rounds {
		cpu, wall, first = append(cpu, t.CPU), append(wall, t.Wall), append(first, t.FirstCall)
		allocs, bytes, collections = append(allocs, t.Allocs), append(bytes, t.Bytes), append(collections, t.Collections)
	}
	return &Figures{
		CPU:         NewEstimate(cpu),
		Wall:        NewEstimate(wall),
		FirstCall:   NewEstimate(first).Median,
		Allocs:      NewEstimate(allocs).Median,
		Bytes:       NewEstimate(bytes).Median,
		Collections: NewEstimate(collections).Median,
	}
}
