package lab

import (
	"cmp"
	"context"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// patiencePerMiB is added to [Plan.Patience] for the size of a workload. The
// slowest codecs need a tenth of it. As much is added for every 16 MiB of live heap.
const patiencePerMiB = 2 * time.Second

// A question is a row for a process, and the workload that it is about.
type question struct {
	protocol.Row
	workload int
}

// An answer is what a process made of a question.
type answer struct {
	outputs []protocol.Output
	protocol.Done
	death error // why the process ended before it was done
}

// complete reports whether the process got to the end of the row.
func (a answer) complete() bool { return a.death == nil && a.Error == "" }

// data returns what every message became, if none met with a problem.
func (a answer) data() (messages [][]byte, ok bool) {
	for _, out := range a.outputs {
		if out.Problem != "" {
			return nil, false
		}
		messages = append(messages, out.Data)
	}
	return messages, a.complete()
}

// ask has e do one row, without the live heap that timing needs.
func (r *run) ask(ctx context.Context, e *entrant, workload int, row protocol.Row) answer {
	return r.execute(ctx, e, protocol.Job{}, []question{{row, workload}}, nil)[0]
}

// execute has e carry out the requests, in one process if all goes well. After a
// crash or a hang a new process takes the rest. Progress may be nil.
func (r *run) execute(ctx context.Context, e *entrant, job protocol.Job, questions []question, progress func(done int)) []answer {
	answers := make([]answer, len(questions))
	var child *process.Child
	for i, q := range questions {
		a := &answers[i]
		if child == nil {
			if child, a.death = r.start(ctx, e, job, questions[i:]); a.death != nil {
				continue
			}
		}
		a.death = a.receive(ctx, child, r.timeout(q.workload, job))
		if a.death != nil || i == len(questions)-1 {
			_ = child.Close() // it has nothing more to report
			child = nil
		}
		if progress != nil {
			progress(i + 1)
		}
	}
	return answers
}

// start starts a process, and sends it the job with the rows of the requests.
func (r *run) start(ctx context.Context, e *entrant, job protocol.Job, questions []question) (*process.Child, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for _, q := range questions {
		job.Rows = append(job.Rows, q.Row)
	}
	child, err := process.Start(r.processOptions(e, job))
	if err == nil {
		child.Send(job)
	}
	return child, err
}

// timeout is how long a process may stay silent on a workload.
func (r *run) timeout(workload int, job protocol.Job) time.Duration {
	w := r.Workloads[workload]
	return r.Patience + patiencePerMiB*time.Duration(max(size(w.Messages), size(w.Wire))>>20+int64(job.LiveHeap>>24))
}

// receive reads the events of one row.
func (a *answer) receive(ctx context.Context, child *process.Child, timeout time.Duration) error {
	for {
		var event protocol.Event
		if err := child.Receive(ctx, timeout, &event); err != nil {
			return err
		}
		if event.Done != nil {
			a.Done = *event.Done
			return nil
		}
		a.outputs = append(a.outputs, *cmp.Or(event.Output, new(protocol.Output))) // gob leaves out a zero value
	}
}
