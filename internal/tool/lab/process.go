package lab

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wirefit/wirefit/harness/protocol"
)

// patiencePerMiB is added to [Plan.Patience] for the size of a workload. The
// slowest codecs need a tenth of it.
const patiencePerMiB = 2 * time.Second

// A listener receives a process's events, with the workload that each is about.
type listener func(row int, event protocol.Event)

// execute has e do a task on some rows, in one process if all goes well.
// A refusal, crash or hang is recorded in the row where it happened, and a new
// process takes the rest. The listener hears Done only for rows that succeeded.
func (r *run) execute(ctx context.Context, e *entrant, rows []int, task protocol.Task, seed uint64, listen listener) error {
	for len(rows) > 0 {
		job := protocol.Job{Task: task, Seed: seed, LiveHeap: protocol.DefaultLiveHeap, Window: r.Window}
		for _, row := range rows {
			job.Rows = append(job.Rows, r.rows[row])
		}
		finished, err := r.spawn(ctx, e.program, job, rows, func(row int, event protocol.Event) {
			if done := event.Done; done != nil {
				r.runtime = done.Runtime
				if done.Error != "" {
					e.cells[row] = refusal(e.Codec, r.Workloads[row], done)
					return
				}
			}
			listen(row, event)
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if rows = rows[finished:]; err != nil {
			e.cells[rows[0]] = cell{status: Failed, reason: err.Error()}
			rows = rows[1:]
		}
	}
	return nil
}

func refusal(c Codec, w Workload, done *protocol.Done) cell {
	switch {
	case done.Unsupported:
		return cell{status: Skipped, reason: "cannot take the type " + w.Type + c.copy.unable}
	case done.Message >= 0:
		return cell{status: Failed, reason: w.locate(done.Message) + ": " + clip(done.Error)}
	}
	return cell{status: Failed, reason: clip(done.Error)}
}

// spawn runs one process and returns how many rows it finished. The error says
// what became of the next row; it is nil if there is none.
func (r *run) spawn(ctx context.Context, program string, job protocol.Job, rows []int, listen listener) (finished int, err error) {
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	cmd := command(ctx, program)
	var complaint crashLog
	cmd.Stderr = &lineWriter{line: complaint.add}
	stdin, err := cmd.StdinPipe() // stays open until Wait
	if err != nil {
		return 0, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("could not start: %w", err)
	}

	// A process that cannot take its job has died, which the loop below reports.
	_ = gob.NewEncoder(stdin).Encode(job)
	events := gob.NewDecoder(stdout)
	for finished < len(rows) {
		row := rows[finished]
		limit := r.Patience + patiencePerMiB*time.Duration(r.Workloads[row].size()>>20)
		watchdog := time.AfterFunc(limit, func() { kill(fmt.Errorf("hung: no result in %v", limit)) })
		var event protocol.Event
		err := events.Decode(&event)
		if err != nil {
			// The watchdog stays on, for a process that garbled its output and lives.
			exit := cmd.Wait()
			watchdog.Stop()
			if ctx.Err() != nil {
				return finished, context.Cause(ctx)
			}
			return finished, complaint.explain(exit)
		}
		watchdog.Stop()
		listen(row, event)
		if event.Done != nil {
			finished++
		}
	}
	kill(nil)
	_ = cmd.Wait() // every result is in, so how it ends does not matter
	return finished, nil
}

// A crashLog keeps the line of a process's standard error that best explains
// its death: the runtime's verdict, or else the first.
type crashLog struct {
	line    string
	verdict bool
}

func (c *crashLog) add(line string) {
	verdict := strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
	if !c.verdict && (verdict || c.line == "") {
		c.line, c.verdict = line, verdict
	}
}

func (c *crashLog) explain(exit error) error {
	switch {
	case c.line != "":
		return fmt.Errorf("crashed: %s", clip(c.line))
	case exit != nil:
		return fmt.Errorf("crashed: %w", exit)
	}
	return errors.New("ended without a result")
}

// clip shortens text that may quote a whole message.
func clip(text string) string {
	const most = 200
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
