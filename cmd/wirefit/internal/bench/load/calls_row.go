package load

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/echo"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// A pair is a row's server and client. Both live for the whole run, and are idle
// while other rows have their turn.
type pair struct {
	row            *result.CallRow
	server, client *process.Child
	patience       time.Duration // with a silent process
}

func (p *pair) alive() bool { return p.row.Status.Timed() }

// open starts both processes, and has every message sent and checked once.
func (p *pair) open(ctx context.Context, r *rig, e entry, cores *result.Calls) {
	var address string
	var ready echo.Ready
	var err error
	if p.server, err = r.start(e, echo.Server, cores.ServerCores); err == nil {
		p.client, err = r.start(e, echo.Client, cores.ClientCores)
	}
	if err != nil {
		p.fail(err.Error(), "")
		return
	}
	if !p.receive(ctx, p.server, 0, &address) {
		return
	}
	p.client.Send(address)
	if !p.receive(ctx, p.client, 0, &ready) {
		return
	}
	p.row.Messages, p.row.InFlight = ready.Messages, ready.InFlight
	if _, alive := p.usage(ctx); alive && ready.Tally.Done < ready.Messages {
		t := ready.Tally
		p.fail(fmt.Sprintf("of %d messages, %d drew an error and %d came back wrong", ready.Messages, t.Errors, t.Wrong), t.Problem)
	}
}

// run does one slice, unless the row has failed or does so now.
func (p *pair) run(ctx context.Context, rate float64, length time.Duration) (r round, ok bool) {
	before, ok := p.usage(ctx)
	if !ok {
		return r, false
	}
	p.client.Send(drive.Slice{Rate: rate, Length: length, Patience: echo.Patience})
	if !p.receive(ctx, p.client, 2*length+echo.Patience, &r.Tally) {
		return r, false
	}
	after, ok := p.usage(ctx)
	r.server, p.row.Problem = after.Since(before), cmp.Or(p.row.Problem, r.Problem)
	// More slices would each wait out their patience.
	if ok && r.Done == 0 && r.Errors+r.Wrong > 0 {
		p.fail("a whole round passed without a correct response", r.Problem)
	}
	return r, p.alive()
}

func (p *pair) usage(ctx context.Context) (u drive.Usage, ok bool) {
	if !p.alive() {
		return u, false
	}
	p.server.Send(true)
	ok = p.receive(ctx, p.server, 0, &u)
	return u, ok
}

// receive waits for a process that has work for that long, and else fails the row.
func (p *pair) receive(ctx context.Context, from *process.Child, work time.Duration, v any) bool {
	err := from.Receive(ctx, work+p.patience, v)
	switch {
	case err == nil:
	case from == p.server:
		p.fail("the server crashed or hung", err.Error())
	default:
		p.fail("the client crashed or hung", err.Error())
	}
	return err == nil
}

// fail takes the row out of the run, with the figures that it had.
func (p *pair) fail(reason, problem string) {
	*p.row = result.CallRow{Subject: p.row.Subject}
	p.row.Status, p.row.Reason, p.row.Problem = result.Failed, reason, problem
	p.close()
}

// close ends the server first, which frees a client that is waiting for it.
func (p *pair) close() {
	for _, child := range []*process.Child{p.server, p.client} {
		if child != nil {
			_ = child.Close() // neither has anything to clean up
		}
	}
}
