package run

import (
	"cmp"
	"context"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// timeoutPerMiB is added to [Plan.Timeout] for the size of a workload. The
// slowest codecs need a tenth of it. As much is added for every 16 MiB of live heap.
const timeoutPerMiB = 2 * time.Second

// A request is a row for a process, and the workload that it is about.
type request struct {
	protocol.Row
	workload int
}

// A response is a process's output for a request.
type response struct {
	outputs []protocol.Output
	protocol.Done
	crash error // why the process ended before it was done
}

// complete reports whether the process got to the end of the row.
func (resp response) complete() bool { return resp.crash == nil && resp.Error == "" }

// data returns the output for every message, if none had a problem.
func (resp response) data() (messages [][]byte, ok bool) {
	for _, out := range resp.outputs {
		if out.Problem != "" {
			return nil, false
		}
		messages = append(messages, out.Data)
	}
	return messages, resp.complete()
}

// ask runs one row, without the live heap that timing needs.
func (s *session) ask(ctx context.Context, v *variant, workload int, row protocol.Row) response {
	return s.execute(ctx, v, protocol.Job{}, []request{{row, workload}}, nil)[0]
}

// execute runs the requests, in one process if all goes well. After a crash or a hang a new
// process takes the rest. Progress may be nil.
func (s *session) execute(ctx context.Context, v *variant, job protocol.Job, requests []request, progress func(done int)) []response {
	responses := make([]response, len(requests))
	var child *process.Child
	for i, req := range requests {
		resp := &responses[i]
		if child == nil {
			if child, resp.crash = s.start(ctx, v, job, requests[i:]); resp.crash != nil {
				continue
			}
		}
		resp.crash = resp.receive(ctx, child, s.timeout(req.workload, job))
		if resp.crash != nil || i == len(requests)-1 {
			_ = child.Close() // it has nothing more to report
			child = nil
		}
		if progress != nil {
			progress(i + 1)
		}
	}
	return responses
}

// start starts a process, and sends it the job with the rows of the requests.
func (s *session) start(ctx context.Context, v *variant, job protocol.Job, requests []request) (*process.Child, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for _, req := range requests {
		job.Rows = append(job.Rows, req.Row)
	}
	child, err := process.Start(s.processOptions(v, job))
	if err == nil {
		child.Send(job)
	}
	return child, err
}

// timeout is how long a process may stay silent on a workload.
func (s *session) timeout(workload int, job protocol.Job) time.Duration {
	w := s.Workloads[workload]
	return s.Timeout + timeoutPerMiB*time.Duration(max(size(w.Messages), size(w.Wire))>>20+int64(job.LiveHeap>>24))
}

// receive reads the events of one row.
func (resp *response) receive(ctx context.Context, child *process.Child, timeout time.Duration) error {
	for {
		var event protocol.Event
		if err := child.Receive(ctx, timeout, &event); err != nil {
			return err
		}
		if event.Done != nil {
			resp.Done = *event.Done
			return nil
		}
		resp.outputs = append(resp.outputs, *cmp.Or(event.Output, new(protocol.Output))) // gob leaves out a zero value
	}
}
