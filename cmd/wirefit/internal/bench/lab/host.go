package lab

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// Prepared is a plan whose codecs have each been built, checked and timed by themselves,
// and can be linked into other programs. It lasts as long as its Lab.
type Prepared struct {
	Result *Result
	run    *run
}

// Prepare is [Lab.Run] for a plan of one workload, less each codec's [Behaviour]
// and modes.
func (l *Lab) Prepare(ctx context.Context, plan Plan) (*Prepared, error) {
	current := plan.Current
	plan.Current = ""
	r, control, err := l.carryOut(ctx, plan)
	if err != nil {
		return nil, err
	}
	r.Current = current // so that the findings are fit for a user
	return &Prepared{r.result(control), r}, nil
}

// A Program is a codec linked with a host: a package of the harness that has a function
// Main(codec.Codec, runner.Types).
type Program struct {
	Codec string // its name
	Host  string // the package's folder in this module

	// Link sets the rest. A program whose status is not Timed cannot be started.
	Status Status
	Reason string
	// Type and Sources are as in a [protocol.Row].
	Type, Sources string
	path          string
}

// Link builds programs, and adds their modules to the setting. Only now is anything
// that a host imports downloaded.
func (p *Prepared) Link(ctx context.Context, programs ...*Program) error {
	r := p.run
	var entrants, sound []*entrant
	for _, program := range programs {
		i := slices.IndexFunc(r.entrants, func(e *entrant) bool { return e.Name == program.Codec })
		if i < 0 {
			return fmt.Errorf("%s is not among the codecs of the plan", program.Codec)
		}
		e := r.entrants[i].in(Plain)
		e.host, entrants = program.Host, append(entrants, e)
		if e.cells[0].status.Timed() {
			sound = append(sound, e)
		}
	}
	if err := r.buildAll(ctx, sound); err != nil {
		return err
	}
	for i, e := range entrants {
		program := programs[i]
		program.Status, program.Reason, program.path = e.cells[0].status, e.cells[0].reason, e.program
		program.Type, program.Sources = r.Workloads[0].Type, r.rubrics[e.Format][0].sources
		p.Result.Setting.addModules(e)
	}
	return nil
}

// A Process is a running Program, which takes gob-encoded values on its standard input
// and answers with others after [protocol.Greeting]. It must end by itself when that
// input does, so that it cannot outlive even a command that is killed.
type Process struct {
	cmd       *exec.Cmd
	kill      context.CancelCauseFunc
	killed    func() error
	stdin     io.Closer
	in        *gob.Encoder
	out       *gob.Decoder
	complaint crashLog
	wait      func() error
}

// Start starts a process, which the caller must close. No context ends it, since it may
// have to clean up after Ctrl-C.
func (p *Program) Start() (*Process, error) {
	ctx, kill := context.WithCancelCause(context.Background())
	proc := &Process{cmd: harnessCommand(ctx, p.path), kill: kill, killed: func() error { return context.Cause(ctx) }}
	proc.cmd.Stderr, proc.wait = &lineWriter{line: proc.complaint.add}, sync.OnceValue(proc.cmd.Wait)
	stdin, inErr := proc.cmd.StdinPipe()
	stdout, outErr := proc.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = proc.cmd.Start()
	}
	if err != nil {
		kill(nil)
		return nil, fmt.Errorf("could not start: %w", err)
	}
	proc.stdin, proc.in, proc.out = stdin, gob.NewEncoder(stdin), gob.NewDecoder(&greeted{Reader: bufio.NewReader(stdout)})
	return proc, nil
}

// Send tells the process something. If it has died, the next Receive says how.
func (p *Process) Send(v any) { _ = p.in.Encode(v) }

// Receive waits for the next value from the process, and kills one that is silent beyond
// the limit. After an error, which may quote a message, only Close may be called.
func (p *Process) Receive(ctx context.Context, limit time.Duration, v any) error {
	received := make(chan error, 1)
	go func() {
		// The watchdog stays on during the wait, for a process that garbled its output and lives.
		defer time.AfterFunc(limit, func() { p.kill(hangError(limit)) }).Stop()
		err := p.out.Decode(v)
		if err != nil {
			exit := p.wait()
			err = cmp.Or(p.killed(), p.complaint.explain(exit))
		}
		received <- err
	}()
	select {
	case err := <-received:
		return err
	case <-ctx.Done():
		_ = p.Close() // the caller's own Close gets the same error
		return cmp.Or(context.Cause(ctx), <-received)
	}
}

// Close hangs up, and waits for the process to clean up and end. The error says why it
// did not end well. Close may be called again.
func (p *Process) Close() error {
	p.stdin.Close()
	defer time.AfterFunc(protocol.Farewell+time.Second, func() { p.kill(hangError(protocol.Farewell)) }).Stop()
	if exit := p.wait(); exit != nil {
		return cmp.Or(p.killed(), p.complaint.explain(exit))
	}
	return nil
}
