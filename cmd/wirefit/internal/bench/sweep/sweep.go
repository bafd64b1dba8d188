// Package sweep measures codecs on messages that differ in one property at a time.
package sweep

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness"
	generate "github.com/wirefit/wirefit/cmd/wirefit/harness/workload/sweep"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// Options say what to sweep.
type Options struct {
	Plan       run.Plan // without types and workloads
	Dimensions []generate.Dimension
}

// Names lists the dimensions.
func Names() (names []string) {
	for _, d := range generate.Dimensions() {
		names = append(names, d.Name)
	}
	return names
}

// Select returns the named dimensions, or all for no name. A quick sweep has no
// secondary points.
func Select(names []string, quick bool) ([]generate.Dimension, error) {
	all, known := generate.Dimensions(), Names()
	if len(names) == 0 {
		names = known
	}
	var selected []generate.Dimension
	for n, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, suggest.Unknown("dimension", name, known)
		}
		if d := all[i]; !slices.Contains(names[:n], name) {
			d.Points = slices.DeleteFunc(d.Points, func(p generate.Point) bool { return quick && p.Secondary })
			selected = append(selected, d)
		}
	}
	return selected, nil
}

// Run measures one dimension after another. With an
// error, such as that of ctx, it also returns what it had measured, or else nil.
func Run(ctx context.Context, runner *run.Runner, observer build.Observer, o Options) (*result.Sweep, error) {
	// Every dimension has the types of all, and so finds the same programs in the cache.
	source, err := harness.Sources.ReadFile("workload/sweep/model/types.go")
	if err != nil {
		return nil, err
	}
	o.Plan.Types = build.Types{Files: map[string][]byte{"types.go": source}, Roots: generate.Types()}
	workloads := make([][]run.Workload, len(o.Dimensions))
	for i, d := range o.Dimensions {
		observer.Progress("generating "+d.Name, i, len(workloads))
		for _, p := range d.Points {
			workloads[i] = append(workloads[i], run.Workload{Name: d.Name + " " + p.Label, Type: p.Type(), Messages: p.Messages(o.Plan.Seed)})
		}
	}
	observer.Notice(forecast(o.Plan, slices.Concat(workloads...)))

	res := &result.Sweep{Kind: result.SweepKind, Version: result.Version, Created: time.Now().UTC().Truncate(time.Second)}
	var all *result.Run
	for i := 0; i < len(workloads) && err == nil; i++ {
		var measured *result.Run
		o.Plan.Workloads = workloads[i]
		if measured, err = runner.Run(ctx, o.Plan); measured == nil {
			break
		}
		res.Dimensions = append(res.Dimensions, newDimension(o.Dimensions[i], measured))
		if all == nil {
			all = measured
		} else {
			all.Add(measured)
		}
		if err == nil && len(workloads) > 1 {
			observer.Notice(fmt.Sprintf("finished %s, %d of %d", o.Dimensions[i].Name, i+1, len(workloads)))
		}
	}
	if all == nil {
		return nil, err
	}
	for _, d := range o.Dimensions[len(res.Dimensions):] {
		res.Unmeasured = append(res.Unmeasured, d.Name)
	}
	res.Partial, res.Setting = err != nil, all.Setting
	res.Setting.Rounds = o.Plan.Rounds
	res.Noise, res.Warnings = result.MeasureNoise(all.Workloads), result.Warnings(all)
	return res, err
}

func newDimension(d generate.Dimension, measured *result.Run) result.Dimension {
	out := result.Dimension{Name: d.Name, About: d.About, Rounds: measured.Setting.Rounds}
	for _, p := range d.Points {
		out.Points = append(out.Points, result.Point{Value: p.Value, Label: p.Label})
	}
	for i, w := range measured.Workloads { // all points of one format, then of the next
		for _, m := range w.Codecs {
			bound(m)
		}
		if w.Control != nil {
			bound(*w.Control)
		}
		p := &out.Points[i%len(out.Points)]
		p.Formats = append(p.Formats, w)
	}
	return out
}

// bound replaces infinite intervals, which too few rounds give and JSON cannot hold.
func bound(m result.Measurement) {
	for _, f := range []*result.Figures{m.Decode, m.Encode} {
		if f == nil {
			continue
		}
		for _, e := range []*result.Estimate{&f.CPU, &f.Wall} {
			*e = result.BoundedEstimate(e.Rounds)
		}
	}
}

// Rough estimates of the time that a codec takes outside its windows.
const (
	aroundWindow = 35 * time.Millisecond // warming up, settling the heap, and running on to a collection
	perByte      = 20 * time.Nanosecond  // in each round, for reading the messages and passing over them
	checkPerByte = 60 * time.Nanosecond
)

// forecast says how long the workloads will take once the programs are built.
func forecast(plan run.Plan, workloads []run.Workload) string {
	var bytes time.Duration
	for _, w := range workloads {
		for _, message := range w.Messages {
			bytes += time.Duration(len(message))
		}
	}
	round := time.Duration(2*len(workloads))*(plan.Window+aroundWindow) + bytes*perByte
	total := time.Duration(len(plan.Codecs)+1) * (time.Duration(plan.Rounds)*round + bytes*checkPerByte) // one runs twice
	about := fmt.Sprintf("%.0f minutes", total.Minutes())
	if total < 100*time.Second {
		about = fmt.Sprintf("%.0f seconds", 5*math.Ceil(total.Seconds()/5))
	}
	return fmt.Sprintf("%d points in %d rounds will take about %s on an idle machine, after any build; Ctrl-C keeps what is measured",
		len(workloads), plan.Rounds, about)
}
