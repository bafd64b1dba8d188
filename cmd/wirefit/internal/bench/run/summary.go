package run

import (
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// result has one entry for each workload in each format.
func (s *session) result(control *variant) *result.Run {
	res := &result.Run{Setting: s.setting()}
	for _, format := range s.formats() {
		for row := range s.Workloads {
			wr := s.workloadResult(format, row)
			if control != nil && control.Format == format && control.cells[row].status.Timed() {
				wr.Control = new(s.measurement(control, row))
			}
			res.Workloads = append(res.Workloads, wr)
		}
	}
	return res
}

func (s *session) workloadResult(format string, row int) result.Workload {
	w, crit := s.Workloads[row], s.criteriaOf[format][row]
	given, isGiven := s.Types.Protos[w.Type]
	wr := result.Workload{
		Name: w.Name, Format: format, Messages: w.count(), Bytes: crit.wireBytes, Minified: size(w.Messages),
		Extra: w.Extra, Mode: w.Mode, Limits: s.limits(row),
		GeneratedOnly: format == codecs.Protobuf && isGiven && !given.Plain,
		TypeLosses:    s.summarise(w, crit.typeLosses),
	}
	if format == codecs.Protobuf && !isGiven && s.Types.Kind == build.PlainType && s.Current != "" {
		wr.Schema, _ = s.builder.ProtoSchema(w.Type) // an error is the reason why its codecs were skipped
	}
	losses := crit.formatLosses
	for _, v := range s.variants {
		if v.Format != format {
			continue
		}
		if c := v.cells[row]; losses == nil && c.status == result.OK {
			losses = c.ownLosses
		}
		switch m := s.measurement(v, row); {
		case v.mode == result.Plain:
			wr.Codecs = append(wr.Codecs, m)
		case m.Status != result.Skipped && wr.Codecs[len(wr.Codecs)-1].Status.Timed():
			plain := &wr.Codecs[len(wr.Codecs)-1]
			plain.Modes = append(plain.Modes, m)
		}
	}
	wr.OwnBytes = crit.wire == "" && slices.ContainsFunc(wr.Codecs, func(m result.Measurement) bool { return m.Status.Timed() })
	wr.FormatLosses = s.summarise(w, losses)
	return wr
}

// summarise takes the keys of maps, which are the user's values, out of the paths.
func (s *session) summarise(w Workload, f findings) result.Findings {
	if s.Current == "" || len(f) == 0 {
		return f.result(nil)
	}
	t, _ := s.builder.Describe(w.Type) // without one, no key is known to be a field's
	all, redacted := f.result(t.GeneralizePath), f.result(t.RedactPath)
	if !reflect.DeepEqual(all, redacted) {
		all.Redacted = &redacted
	}
	return all
}

func (s *session) measurement(v *variant, row int) result.Measurement {
	w, c := s.Workloads[row], v.cells[row]
	m := result.Measurement{Codec: v.Codec, Mode: v.mode, Engine: v.engine, Status: c.status, Reason: c.reason, Changes: s.summarise(w, c.changes)}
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
