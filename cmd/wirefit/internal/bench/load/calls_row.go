package load

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/echo"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A pair is a row's server and client.
type pair struct {
	workers
	row            *result.CallRow
	server, client worker
}

func newPair(row *result.CallRow, e entry, timeout time.Duration) *pair {
	p := &pair{row: row}
	p.workers = workers{entry: e, timeout: timeout, onFailure: p.fail}
	return p
}

func (p *pair) alive() bool { return p.row.Status.Timed() }

// open starts both processes, and has every message sent and checked once.
func (p *pair) open(ctx context.Context, s *session, cores *result.Calls) {
	var address string
	var ready echo.Ready
	var ok bool
	if p.server, ok = p.start(s, echo.Server, cores.ServerCores); ok {
		p.client, ok = p.start(s, echo.Client, cores.ClientCores)
	}
	if !ok || !p.receive(ctx, p.server, 0, &address) {
		return
	}
	p.client.Send(address)
	if !p.receive(ctx, p.client, 0, &ready) {
		return
	}
	p.row.Messages, p.row.InFlight = ready.Messages, ready.InFlight
	if _, alive := p.usage(ctx); alive && ready.Tally.Done < ready.Messages {
		t := ready.Tally
		p.fail(fmt.Sprintf("of %d messages, %d got an error and %d came back wrong", ready.Messages, t.Errors, t.Wrong), t.Problem)
	}
}

// run does one slice, unless the row has failed or does so now.
func (p *pair) run(ctx context.Context, rate float64, length time.Duration) (r round, ok bool) {
	before, ok := p.usage(ctx)
	if !ok {
		return r, false
	}
	p.client.Send(drive.Slice{Rate: rate, Length: length, Timeout: echo.Timeout})
	if !p.receive(ctx, p.client, 2*length+echo.Timeout, &r.Tally) {
		return r, false
	}
	after, ok := p.usage(ctx)
	r.server, p.row.Problem = after.Since(before), cmp.Or(p.row.Problem, r.Problem)
	// More slices would each wait out their timeout.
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

// fail takes the row out of the run, and discards its figures.
func (p *pair) fail(reason, problem string) {
	*p.row = result.CallRow{Subject: p.row.Subject}
	p.row.Status, p.row.Reason, p.row.Problem = result.Failed, reason, problem
	p.close()
}
