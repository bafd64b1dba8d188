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

func (r *session) newVariant(p *build.Program) *variant {
	built := cell{status: p.Status, reason: p.Reason, Behaviour: result.Behaviour{HasCode: p.HasCode}}
	return &variant{Program: p, cells: slices.Repeat([]cell{built}, len(r.Workloads))}
}

// in returns a copy of the variant in another mode.
func (e *variant) in(mode result.Mode) *variant {
	other := *e
	other.mode, other.cells = mode, slices.Clone(e.cells)
	return &other
}

// modes lists the modes in which a built codec is tried besides the plain one.
func (r *session) modes(e *variant) []result.Mode {
	modes := slices.Clone(r.Modes)
	// Nobody would convert to protojson for its speed.
	if r.Current != "" && e.Converts() && (r.Secondary || e.Format != codecs.ProtoJSON) {
		modes = slices.Insert(modes, 0, result.Convert)
	}
	if r.Secondary && e.Format == codecs.Gob && !slices.Contains(modes, result.Stream) {
		modes = append(modes, result.Stream)
	}
	return modes
}

// Label is the codec's name, and its mode if that is not the plain one.
func (e *variant) Label() string { return result.Measurement{Codec: e.Codec, Mode: e.mode}.Label() }

// liveRows lists the workloads on which the codec is still being measured.
func (e *variant) liveRows() []int {
	var rows []int
	for i, c := range e.cells {
		if c.status.Timed() {
			rows = append(rows, i)
		}
	}
	return rows
}

// row returns a task on a workload, for the caller to give its messages.
func (r *session) row(e *variant, workload int, task protocol.Task) protocol.Row {
	w := r.Workloads[workload]
	row := protocol.Row{Task: task, Mode: cmp.Or(e.mode, w.Mode), Type: w.Type}
	if e.Gets {
		row.Mode, row.Path = result.Get, w.Query.Steps
	}
	return row
}

// timedRow returns what a variant is timed on.
func (r *session) timedRow(e *variant, workload int) protocol.Row {
	row := r.row(e, workload, protocol.Time)
	if r.GC == result.GCForced {
		row.Period = r.Workloads[workload].period()
	}
	b := r.criteriaOf[e.Format][workload]
	if e == r.copier {
		return protocol.Row{Task: protocol.Copy, Type: row.Type, Sources: b.sources, Wire: cmp.Or(b.output, b.wire), Period: row.Period}
	}
	if row.Mode.Encodes() && !e.DecodeOnly && !r.Workloads[workload].DecodeOnly {
		row.Sources = b.sources
	}
	if row.Mode.Decodes() {
		row.Wire = e.cells[workload].wire
	}
	return row
}
