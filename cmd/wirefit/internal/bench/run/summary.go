package run

import (
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// result has one entry for each workload in each format.
func (r *session) result(control *variant) *result.Run {
	res := &result.Run{Setting: r.setting()}
	for _, format := range r.formats() {
		for row := range r.Workloads {
			wr := r.workloadResult(format, row)
			if control != nil && control.Format == format && control.cells[row].status.Timed() {
				wr.Control = new(r.measurement(control, row))
			}
			res.Workloads = append(res.Workloads, wr)
		}
	}
	return res
}

func (r *session) workloadResult(format string, row int) result.Workload {
	w, b := r.Workloads[row], r.criteriaOf[format][row]
	given, isGiven := r.Types.Protos[w.Type]
	wr := result.Workload{
		Name: w.Name, Format: format, Messages: w.count(), Bytes: b.wireBytes, Minified: size(w.Messages),
		Extra: w.Extra, Mode: w.Mode, Limits: r.limits(row),
		GeneratedOnly: format == codecs.Protobuf && isGiven && !given.Plain,
		TypeLosses:    r.summarise(w, b.typeLosses),
	}
	if format == codecs.Protobuf && !isGiven && r.Current != "" {
		wr.Schema, _ = r.builder.ProtoSchema(w.Type) // an error is the reason why its codecs were skipped
	}
	losses := b.formatLosses
	for _, e := range r.variants {
		if e.Format != format {
			continue
		}
		if c := e.cells[row]; losses == nil && c.status == result.OK {
			losses = c.ownLosses
		}
		switch m := r.measurement(e, row); {
		case e.mode == result.Plain:
			wr.Codecs = append(wr.Codecs, m)
		case m.Status != result.Skipped && wr.Codecs[len(wr.Codecs)-1].Status.Timed():
			plain := &wr.Codecs[len(wr.Codecs)-1]
			plain.Modes = append(plain.Modes, m)
		}
	}
	wr.OwnBytes = b.wire == "" && slices.ContainsFunc(wr.Codecs, func(m result.Measurement) bool { return m.Status.Timed() })
	wr.FormatLosses = r.summarise(w, losses)
	return wr
}

// summarise takes the keys of maps, which are the user's values, out of the paths.
func (r *session) summarise(w Workload, f findings) result.Findings {
	if r.Current == "" || len(f) == 0 {
		return f.result(nil)
	}
	t, _ := r.builder.Describe(w.Type) // without one, no key is known to be a field's
	all, redacted := f.result(t.General), f.result(t.Veiled)
	if !reflect.DeepEqual(all, redacted) {
		all.Redacted = &redacted
	}
	return all
}

func (r *session) measurement(e *variant, row int) result.Measurement {
	w, c := r.Workloads[row], e.cells[row]
	m := result.Measurement{Codec: e.Codec, Mode: e.mode, Engine: e.engine, Status: c.status, Reason: c.reason, Changes: r.summarise(w, c.changes)}
	if c.status.Timed() {
		m.EncodedBytes, m.Aliases, m.Behaviour = float64(c.encodedBytes)/float64(w.count()), c.aliases, c.Behaviour
		m.Encode, m.Decode = figures(c.encode), figures(c.decode)
		m.Validates = c.validates
	}
	return m
}

func figures(rounds []protocol.Timing) *result.Figures {
	if rounds == nil {
		return nil
	}
	var cpu, wall, first, allocs, bytes, collections []float64
	for _, t := range rounds {
		cpu, wall, first = append(cpu, t.CPU), append(wall, t.Wall), append(first, t.FirstCall)
		allocs, bytes, collections = append(allocs, t.Allocs), append(bytes, t.Bytes), append(collections, t.Collections)
	}
	return &result.Figures{
		CPU:         result.NewEstimate(cpu),
		Wall:        result.NewEstimate(wall),
		FirstCall:   result.NewEstimate(first).Median,
		Allocs:      result.NewEstimate(allocs).Median,
		Bytes:       result.NewEstimate(bytes).Median,
		Collections: result.NewEstimate(collections).Median,
	}
}
