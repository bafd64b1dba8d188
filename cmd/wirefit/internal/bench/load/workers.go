package load

import (
	"context"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// workers are the processes of one row. They live for the whole run, and are idle while
// other rows have their turn.
type workers struct {
	entry   entry
	timeout time.Duration // for a silent process
	started []worker
	// onFailure takes the row out of the run. The problem may quote a message.
	onFailure func(reason, problem string)
}

type worker struct {
	*process.Child
	role string
}

// start starts a process of the row's program, or else fails the row.
func (w *workers) start(s *session, role string, cores int) (started worker, ok bool) {
	child, err := s.start(w.entry, role, cores)
	if err != nil {
		w.onFailure(err.Error(), "")
		return worker{}, false
	}
	w.started = append(w.started, worker{child, role})
	return worker{child, role}, true
}

// receive waits for a process that has work for that long, or else fails the row.
func (w *workers) receive(ctx context.Context, from worker, work time.Duration, v any) (ok bool) {
	err := from.Receive(ctx, work+w.timeout, v)
	if err != nil {
		w.onFailure("the "+from.role+" crashed or hung", err.Error())
	}
	return err == nil
}

// close ends the processes in the order of their start. So a server goes first, which frees
// a client that is waiting for it.
func (w *workers) close() {
	for _, worker := range w.started {
		_ = worker.Close() // none has anything to clean up
	}
}
