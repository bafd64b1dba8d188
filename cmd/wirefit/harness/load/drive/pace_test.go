package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"
)

func instant(context.Context, int) error { return nil }

func TestScheduleIsNeverEarly(t *testing.T) {
	start, calls := time.Now(), 0
	Schedule(t.Context(), Slice{Rate: 2000, Length: 50 * time.Millisecond}, start, func(n int, due time.Time) {
		want := time.Duration(calls) * 500 * time.Microsecond
		if n != calls || (due.Sub(start)-want).Abs() > time.Microsecond || time.Now().Before(due) {
			t.Errorf("call %d is number %d, due at %v and made at %v", calls, n, due.Sub(start), time.Since(start))
		}
		if calls++; n == 10 {
			time.Sleep(10 * time.Millisecond) // which must not move the rest
		}
	})
	if calls != 100 {
		t.Errorf("%d calls, want 100", calls)
	}
}

// A closed loop would see one slow operation here. A busy machine only adds to the times.
func TestAStallIsChargedToAllWhoWaited(t *testing.T) {
	const stall = 60 * time.Millisecond
	got := Run(t.Context(), Slice{Rate: 1000, Length: 100 * time.Millisecond, Timeout: time.Minute}, 1, func(_ context.Context, n int) error {
		if n == 0 {
			time.Sleep(stall)
		}
		return nil
	})
	if got.Done+got.Unsent != 100 || len(got.Latencies) != 100 || got.Elapsed < 100*time.Millisecond {
		t.Fatalf("%d done and %d unsent, with %d latencies in %v", got.Done, got.Unsent, len(got.Latencies), got.Elapsed)
	}
	for n, latency := range got.Latencies {
		if wait := stall - time.Duration(n+1)*time.Millisecond; latency < wait || n > 0 && got.Lags[n] < wait {
			t.Errorf("operation %d took %v with a lag of %v, but waited at least %v", n, latency, got.Lags[n], wait)
		}
	}
}

func TestEachOperationIsCountedOnce(t *testing.T) {
	outcomes := []error{nil, nil, errors.New("refused"), fmt.Errorf("%w: torn", ErrWrong)}
	// The slice is cut short by its count, which leaves a slow machine a minute.
	got := Run(t.Context(), Slice{Rate: 1e9, Length: time.Minute}, 8, func(_ context.Context, n int) error { return outcomes[n%4] })
	const quarter = MaxOperations / 4
	if got.Done != 2*quarter || got.Errors != quarter || got.Wrong != quarter || got.Unsent != 0 || len(got.Latencies) != got.Done || got.Problem == "" {
		t.Errorf("%d done, %d errors, %d wrong, %d unsent; problem %q", got.Done, got.Errors, got.Wrong, got.Unsent, got.Problem)
	}
}

func TestAHangEndsInErrorsAndUnsentOperations(t *testing.T) {
	got := Run(t.Context(), Slice{Rate: 1000, Length: 20 * time.Millisecond, Timeout: 50 * time.Millisecond}, 2, func(ctx context.Context, _ int) error {
		<-ctx.Done()
		return ctx.Err()
	})
	if got.Done != 0 || got.Errors+got.Unsent != 20 || got.Unsent < 18 || len(got.Latencies) != got.Unsent || slices.Min(got.Latencies) < minGrace {
		t.Errorf("%+v", got)
	}
}

func TestClosedLoopIsBounded(t *testing.T) {
	if got := Run(t.Context(), Slice{Length: time.Hour}, 4, instant); got.Done != MaxOperations {
		t.Errorf("a long slice did %d operations", got.Done)
	}
	if got := Run(t.Context(), Slice{}, 4, instant); got.Done != 1 {
		t.Errorf("an empty slice did %d operations", got.Done)
	}
}

func TestCancellingEndsASlice(t *testing.T) {
	for _, rate := range []float64{0, 0.001} {
		ctx, cancel := context.WithCancel(t.Context())
		got := Run(ctx, Slice{Rate: rate, Length: 24 * time.Hour}, 1, func(context.Context, int) error {
			cancel()
			return nil
		})
		if got.Done != 1 {
			t.Errorf("rate %v: %+v", rate, got)
		}
	}
}

// BenchmarkLateness shows how late an idle process starts its operations, beside Go's own timer.
func BenchmarkLateness(b *testing.B) {
	alarm := newAlarm()
	defer alarm.close()
	for name, sleep := range map[string]func(time.Duration){"alarm": alarm.sleep, "time.Sleep": time.Sleep} {
		b.Run(name, func(b *testing.B) {
			const nap = 200 * time.Microsecond
			var lags []time.Duration
			for b.Loop() {
				start := time.Now()
				sleep(nap)
				lags = append(lags, time.Since(start)-nap)
			}
			slices.Sort(lags)
			b.ReportMetric(float64(lags[len(lags)/2]), "median-lag-ns")
		})
	}
}
