package lab

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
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

// execute has e answer the questions, in one process if all goes well. After a
// crash or a hang a new process takes the rest. Progress may be nil.
func (r *run) execute(ctx context.Context, e *entrant, job protocol.Job, questions []question, progress func(done int)) []answer {
	answers := make([]answer, len(questions))
	for done := 0; done < len(questions); {
		job.Rows = nil
		for _, q := range questions[done:] {
			job.Rows = append(job.Rows, q.Row)
		}
		patience := func() time.Duration {
			w := r.Workloads[questions[done].workload]
			return r.Patience + patiencePerMiB*time.Duration(max(size(w.Messages), size(w.Wire))>>20+int64(job.LiveHeap>>24))
		}
		limit := patience()
		err := spawn(ctx, r.launch(e, job), job, limit, func(event protocol.Event) (time.Duration, bool) {
			a := &answers[done]
			if event.Done == nil {
				a.outputs = append(a.outputs, *event.Output)
				return limit, true
			}
			a.Done = *event.Done
			if done++; progress != nil {
				progress(done)
			}
			if done == len(questions) {
				return 0, false
			}
			limit = patience()
			return limit, true
		})
		if err != nil {
			answers[done].death = err
			done++
		}
	}
	return answers
}

// A hangError ends a process that has been silent for too long.
type hangError time.Duration

func (e hangError) Error() string { return fmt.Sprint("hung: no result in ", time.Duration(e)) }

// spawn runs one process and passes on its events, until listen wants no more or
// the error says what became of it. Listen also says how long to wait for the next.
func spawn(ctx context.Context, how launch, job protocol.Job, limit time.Duration, listen func(protocol.Event) (time.Duration, bool)) error {
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	cmd := how.command(ctx)
	var complaint crashLog
	cmd.Stderr = &lineWriter{line: complaint.add}
	stdin, err := cmd.StdinPipe() // stays open until Wait
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := machine.Start(cmd, how.cpus); err != nil {
		return fmt.Errorf("could not start: %w", err)
	}

	// A process that cannot take its job has died, which the loop below reports.
	_ = gob.NewEncoder(stdin).Encode(job)
	events := gob.NewDecoder(&greeted{Reader: bufio.NewReader(stdout)})
	for more := true; more; {
		hang := hangError(limit)
		watchdog := time.AfterFunc(limit, func() { kill(hang) })
		var event protocol.Event
		if events.Decode(&event) != nil {
			// The watchdog stays on, for a process that garbled its output and lives.
			exit := cmd.Wait()
			watchdog.Stop()
			return cmp.Or(context.Cause(ctx), complaint.explain(exit))
		}
		watchdog.Stop()
		if event.Done == nil && event.Output == nil {
			event.Output = new(protocol.Output) // gob leaves out what is zero
		}
		limit, more = listen(event)
	}
	kill(nil)
	_ = cmd.Wait() // every result is in, so how it ends does not matter
	return nil
}

// greeted reads what follows [protocol.Greeting].
type greeted struct {
	*bufio.Reader
	seen bool
}

func (g *greeted) Read(p []byte) (int, error) {
	for !g.seen {
		line, err := g.ReadString('\n')
		if err != nil {
			return 0, err
		}
		g.seen = strings.HasSuffix(line, protocol.Greeting)
	}
	return g.Reader.Read(p)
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
		return errors.New(clip(c.line))
	case exit != nil:
		return exit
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
