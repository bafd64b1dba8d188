package lab

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// An entrant is a codec in one mode, with all that is known of it so far.
type entrant struct {
	Codec
	mode    Mode
	host    string // the package whose Main runs it, beneath the module, if not the runner
	draft   *draft // nil if the codec cannot take the types
	program string // empty if there is none
	offline bool   // built without x/sys
	engine  string
	vectors vectorSwitch
	cells   []cell // one for each workload
}

// A cell is one entrant on one workload.
type cell struct {
	status  Status
	reason  string
	changes findings
	aliases bool
	Behaviour
	validates []Validation

	wire         string   // the file of the messages that it decodes
	head         [][]byte // the first that it wrote, for compressing
	encodedBytes int64
	excused      findings // what it lost where the format has no referee to say so

	decode, encode []protocol.Timing // one for each round
}

func (r *run) newEntrant(c Codec) *entrant {
	hasCode := r.model.HasMethod(c.copy.method)
	if hasCode {
		c.copy = ownCopy
	}
	e := &entrant{Codec: c, vectors: c.vectorSwitch(), cells: make([]cell, len(r.Workloads))}
	for i := range e.cells {
		e.cells[i].status, e.cells[i].HasCode = OK, hasCode
	}
	return e
}

// in returns the entrant as it stands, in a mode.
func (e *entrant) in(mode Mode) *entrant {
	other := *e
	other.mode, other.cells = mode, slices.Clone(e.cells)
	return &other
}

// modes lists those in which a built codec is to be tried beside the plain one.
func (r *run) modes(e *entrant) []Mode {
	modes := slices.Clone(r.Modes)
	// Nobody would convert to protojson for its speed.
	if r.Current != "" && e.draft.converts && (r.Secondary || e.Format != ProtoJSON) {
		modes = slices.Insert(modes, 0, Convert)
	}
	if r.Secondary && e.Format == Gob && !slices.Contains(modes, Stream) {
		modes = append(modes, Stream)
	}
	return modes
}

func (e *entrant) label() string { return Measurement{Codec: e.Codec, Mode: e.mode}.Label() }

// withdraw takes the codec out of every workload.
func (e *entrant) withdraw(status Status, reason string) {
	e.program = ""
	for i := range e.cells {
		e.cells[i] = cell{status: status, reason: reason}
	}
}

// liveRows lists the workloads on which the codec is still being measured.
func (e *entrant) liveRows() []int {
	var rows []int
	for i, c := range e.cells {
		if c.status.Timed() {
			rows = append(rows, i)
		}
	}
	return rows
}

// row returns a task on a workload, for the caller to give its messages.
func (r *run) row(e *entrant, workload int, task protocol.Task) protocol.Row {
	w := r.Workloads[workload]
	row := protocol.Row{Task: task, Mode: cmp.Or(e.mode, w.Mode), Type: w.Type}
	if e.Gets {
		row.Mode, row.Path = Get, w.Query.Steps
	}
	return row
}

// timedRow returns what an entrant is timed on.
func (r *run) timedRow(e *entrant, workload int) protocol.Row {
	row := r.row(e, workload, protocol.Time)
	if r.GC == GCForced {
		row.Period = r.Workloads[workload].period()
	}
	b := r.rubrics[e.Format][workload]
	if e == r.copier {
		return protocol.Row{Task: protocol.Copy, Type: row.Type, Sources: b.sources, Wire: cmp.Or(b.output, b.wire), Period: row.Period}
	}
	if row.Mode.Encodes() && !e.decodeOnly && !r.Workloads[workload].DecodeOnly {
		row.Sources = b.sources
	}
	if row.Mode.Decodes() {
		row.Wire = e.cells[workload].wire
	}
	return row
}
