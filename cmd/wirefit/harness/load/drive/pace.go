package drive

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wirefit/wirefit/internal/cputime"
)

// MaxOperations bounds a slice, and with it the memory for its latencies.
const MaxOperations = 1 << 18

// minGrace is the shortest wait, after a slice, for operations that have yet to start.
const minGrace = 100 * time.Millisecond

// A Slice is one period of load.
type Slice struct {
	Rate   float64 // operations per second; 0 is as fast as possible
	Length time.Duration
	// Timeout is how long after the slice an operation may go on before it is an error.
	Timeout time.Duration
}

// Count is the number of operations in a slice with a rate.
func (s Slice) Count() int {
	return int(min(max(1, math.Round(s.Rate*s.Length.Seconds())), MaxOperations))
}

// Offset is how long after the start of a slice with a rate its nth operation is due.
func (s Slice) Offset(n int) time.Duration {
	return time.Duration(float64(n) / s.Rate * float64(time.Second))
}

// A Tally has the outcomes of the operations of a slice. Each is counted once.
type Tally struct {
	Done    int    // and checked
	Errors  int    // failed or timed out
	Wrong   int    // failed with [ErrWrong]
	Unsent  int    // still waiting for their turn when the slice was given up
	Problem string // the text of one error, which may quote a message

	Elapsed, CPU time.Duration
	// Latencies run from the time at which an operation was due. There is one for each
	// that was done, and for each unsent one the time that it had waited.
	Latencies []time.Duration
	// Lags are the part of those that passed before the operation started.
	Lags []time.Duration
}

// Add adds another slice's tally.
func (t *Tally) Add(other Tally) {
	t.Done, t.Errors, t.Wrong, t.Unsent = t.Done+other.Done, t.Errors+other.Errors, t.Wrong+other.Wrong, t.Unsent+other.Unsent
	t.Elapsed, t.CPU = t.Elapsed+other.Elapsed, t.CPU+other.CPU
	t.Latencies, t.Lags = append(t.Latencies, other.Latencies...), append(t.Lags, other.Lags...)
	if t.Problem == "" {
		t.Problem = other.Problem
	}
}

// Record counts an operation that has just ended.
func (t *Tally) Record(due, started time.Time, err error) {
	switch {
	case err == nil:
		t.Done++
		t.Latencies, t.Lags = append(t.Latencies, time.Since(due)), append(t.Lags, started.Sub(due))
		return
	case errors.Is(err, ErrWrong):
		t.Wrong++
	default:
		t.Errors++
	}
	if t.Problem == "" {
		t.Problem = fmt.Sprintf("%.200s", err)
	}
}

// ExplainTimeout replaces the error of an operation that its context cut off with a plain one.
func ExplainTimeout(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return errors.New("no answer in time")
	}
	return err
}

// Schedule calls send for each operation of a slice with a rate, in order, as soon
// as it is due. A late call does not move the times of the rest.
func Schedule(ctx context.Context, s Slice, start time.Time, send func(n int, due time.Time)) {
	alarm := newAlarm()
	defer alarm.close()
	for n := range s.Count() {
		due := start.Add(s.Offset(n))
		// Short sleeps keep a slow schedule from delaying the end of the process.
		for wait := time.Until(due); wait > 0 && ctx.Err() == nil; wait = time.Until(due) {
			alarm.sleep(min(wait, 100*time.Millisecond))
		}
		if ctx.Err() != nil {
			return
		}
		send(n, due)
	}
}

// Run does a slice of operations, numbered from 0, with at most inFlight at once.
// With a rate the loop is open: an operation that has to wait for its turn is charged
// for the wait. Do must return when its context ends.
func Run(ctx context.Context, s Slice, inFlight int, do func(ctx context.Context, n int) error) Tally {
	// A deadline would be sent with each gRPC request.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &running{Slice: s, do: do, giveUp: s.Length + max(s.Length/4, minGrace)}
	defer time.AfterFunc(r.giveUp+s.Timeout, cancel).Stop()
	work := r.closedLoop
	if s.Rate > 0 {
		work, r.queue = r.openLoop, make(chan int, s.Count())
	}

	tallies, cpu := make([]Tally, inFlight), cputime.Now()
	r.start = time.Now()
	var workers sync.WaitGroup
	for i := range tallies {
		workers.Go(func() { work(ctx, &tallies[i]) })
	}
	if s.Rate > 0 {
		Schedule(ctx, s, r.start, func(n int, _ time.Time) { r.queue <- n })
		close(r.queue)
	}
	workers.Wait()

	total := Tally{Elapsed: time.Since(r.start), CPU: cputime.Now() - cpu}
	if s.Rate > 0 {
		total.Elapsed = max(total.Elapsed, s.Offset(s.Count()))
	}
	for _, t := range tallies {
		total.Add(t)
	}
	return total
}

// running is a slice under way.
type running struct {
	Slice
	do     func(context.Context, int) error
	start  time.Time
	giveUp time.Duration
	queue  chan int     // of an open loop
	next   atomic.Int64 // of a closed one
}

func (r *running) openLoop(ctx context.Context, t *Tally) {
	for n := range r.queue {
		due, now := r.start.Add(r.Offset(n)), time.Now()
		if now.Sub(r.start) > r.giveUp {
			t.Unsent++
			t.Latencies, t.Lags = append(t.Latencies, now.Sub(due)), append(t.Lags, now.Sub(due))
			continue
		}
		t.Record(due, now, ExplainTimeout(ctx, r.do(ctx, n)))
	}
}

func (r *running) closedLoop(ctx context.Context, t *Tally) {
	for ctx.Err() == nil {
		n, now := int(r.next.Add(1)-1), time.Now()
		if n >= MaxOperations || n > 0 && now.Sub(r.start) >= r.Length {
			return
		}
		t.Record(now, now, ExplainTimeout(ctx, r.do(ctx, n)))
	}
}
