package lab

import "github.com/wirefit/wirefit/harness/protocol"

// An entrant is a codec in a run, with all that is known of it so far.
type entrant struct {
	Codec
	files   files  // the sources of its program, before any generator has run
	program string // empty if there is none
	offline bool   // built without x/sys
	engine  string
	cells   []cell // one for each workload
}

// A cell is one codec on one workload.
type cell struct {
	status         Status
	reason         string
	changes        findings
	encodedBytes   int64
	decode, encode []protocol.Timing // one for each round
}

func (r *run) newEntrant(c Codec) *entrant {
	e := &entrant{Codec: c, cells: make([]cell, len(r.Workloads))}
	for i := range e.cells {
		e.cells[i].status = OK
	}
	return e
}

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
