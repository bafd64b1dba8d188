package run

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A variant is a codec in one mode, with all that is known of it so far.
type variant struct {
	*build.Program
	mode   result.Mode
	engine string
	cells  []cell // one for each workload
}

// A cell is one variant on one workload.
type cell struct {
	status  result.Status
	reason  string
	changes findings
	aliases bool
	result.Behaviour
	validates []result.Validation

	wire         string   // the file of the messages that it decodes
	head         [][]byte // the first that it wrote, for compressing
	encodedBytes int64
	ownLosses    findings // what it lost, if the format's reference implementation could not show that

	decode, encode []protocol.Timing // one for each round
}

func (s *session) newVariant(p *build.Program) *variant {
	built := cell{status: p.Status, reason: p.Reason, Behaviour: result.Behaviour{HasCode: p.HasCode}}
	if p.Path != "" {
		built.StandIn = p.StandIn()
	}
	return &variant{Program: p, cells: slices.Repeat([]cell{built}, len(s.Workloads))}
}

// in returns a copy of the variant in another mode.
func (v *variant) in(mode result.Mode) *variant {
	other := *v
	other.mode, other.cells = mode, slices.Clone(v.cells)
	return &other
}

// modes lists the modes in which a built codec is tried besides the plain one.
func (s *session) modes(v *variant) []result.Mode {
	modes := slices.Clone(s.Modes)
	// Nobody would move to protojson for its speed.
	usesProtoJSON := slices.Contains(codecs.Names(codecs.Suite(codecs.ProtoJSON)), s.Current)
	if s.Current != "" && v.Converts() && (s.Secondary || usesProtoJSON || v.Format != codecs.ProtoJSON) {
		modes = slices.Insert(modes, 0, result.Convert)
	}
	if s.Secondary && v.Format == codecs.Gob && !slices.Contains(modes, result.Stream) {
		modes = append(modes, result.Stream)
	}
	return modes
}

// inModes returns a built codec's variants besides the plain one. Recycler may be nil.
func (s *session) inModes(v *variant, recycler *build.Program) (variants []*variant) {
	everywhere := s.modes(v)
	modes := slices.Clone(everywhere)
	for _, w := range s.Workloads {
		for _, mode := range w.Modes {
			if v.Strict && !slices.Contains(modes, mode) {
				modes = append(modes, mode)
			}
		}
	}
	for _, mode := range modes {
		other := v.in(mode)
		if mode == result.Recycle && recycler != nil {
			other = s.newVariant(recycler).in(mode)
		}
		for i, w := range s.Workloads {
			if !slices.Contains(everywhere, mode) && !slices.Contains(w.Modes, mode) {
				other.cells[i].status = result.Skipped
			}
		}
		variants = append(variants, other)
	}
	return variants
}

// recycler returns the entry that stands in for a codec in the mode Recycle, if the plan needs one.
func (s *session) recycler(e codecs.Entry) *codecs.Entry {
	recycles := slices.Contains(s.Modes, result.Recycle) ||
		slices.ContainsFunc(s.Workloads, func(w Workload) bool { return slices.Contains(w.Modes, result.Recycle) })
	if !recycles || e.Recycler == nil || e.Recycler.SuiteOnly && s.Current != "" {
		return nil
	}
	return e.Recycler
}

// Label is the codec's name, and its mode if that is not the plain one.
func (v *variant) Label() string { return result.Measurement{Codec: v.Codec, Mode: v.mode}.Label() }

// liveRows lists the workloads on which the codec is still being measured.
func (v *variant) liveRows() []int {
	var rows []int
	for i, c := range v.cells {
		if c.status.Timed() {
			rows = append(rows, i)
		}
	}
	return rows
}

// row returns a task on a workload, for the caller to give its messages.
func (s *session) row(v *variant, workload int, task protocol.Task) protocol.Row {
	w := s.Workloads[workload]
	row := protocol.Row{Task: task, Mode: cmp.Or(v.mode, w.Mode), Type: w.Type}
	if v.mode == result.Recycle {
		row.Outer = w.Mode
	}
	if v.Gets {
		row.Mode, row.Path = result.Get, w.Query.Steps
	}
	return row
}

// timedRow returns what a variant is timed on.
func (s *session) timedRow(v *variant, workload int) protocol.Row {
	row := s.row(v, workload, protocol.Time)
	if s.GC == result.GCForced {
		row.Period = s.Workloads[workload].period()
	}
	crit := s.criteriaOf[v.Format][workload]
	if v == s.copier {
		return protocol.Row{Task: protocol.Copy, Type: row.Type, Sources: crit.sources, Wire: cmp.Or(crit.output, crit.wire), Period: row.Period}
	}
	if row.Mode.Encodes() && !v.DecodeOnly && !s.Workloads[workload].DecodeOnly {
		row.Sources = crit.sources
	}
	if row.Mode.Decodes() {
		row.Wire = v.cells[workload].wire
	}
	return row
}
