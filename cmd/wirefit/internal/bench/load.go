package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
)

const (
	fullSlice  = 500 * time.Millisecond
	quickSlice = 200 * time.Millisecond
)

// LoadOptions are those of wirefit load.
type LoadOptions struct {
	Input  Input
	Output Output

	Via    []string
	Addr   string // of a broker; it may hold a password
	SASL   string
	CAFile string
	Rate   float64       // per second; zero raises it in steps
	Slice  time.Duration // zero means the usual length
	Quick  bool
	Seed   uint64
}

// Load measures the codecs inside servers and clients.
func Load(ctx context.Context, c Console, o LoadOptions) error {
	plan, err := o.plan()
	if err = cmp.Or(err, o.Output.refuseBenchstat("load"), o.Output.checkInputs(o.files()), o.Output.check()); err != nil {
		return err
	}
	progress := c.newProgress()
	defer progress.Clear()
	progress.Progress("reading", 0, 1)
	in, err := o.Input.read(ctx, c.Stdin, o.Seed)
	if err != nil {
		return err
	}
	for _, via := range o.Via {
		if len(in.types.Filter().On(via)) == 0 {
			return usagef("--via %s needs a message of protoc-gen-go, and %s is one of gogo's", via, in.workload.Type)
		}
	}
	plan.Alone.Types, plan.Alone.Workloads = in.types, []run.Workload{in.workload}
	measured, err := withRunner(ctx, progress, func(r *run.Runner) (*result.Load, error) { return load.Run(ctx, r, progress, in.Input, plan) })
	if err != nil {
		return blameInput(err)
	}
	measured.Alone.Warnings = slices.Concat(in.warnings, measured.Alone.Warnings)
	err = showLoad(c, measured, o.Output)
	if failures := measured.Broker.Failures(); len(failures) > 0 {
		return errors.New(strings.Join(failures, "; "))
	}
	return err
}

func (o LoadOptions) files() []string {
	if o.CAFile == "" {
		return o.Input.files()
	}
	return append(o.Input.files(), o.CAFile)
}

// plan returns what to measure, without the input.
func (o LoadOptions) plan() (load.Options, error) {
	slice := fullSlice
	if o.Quick {
		slice = quickSlice
	}
	if slice = cmp.Or(o.Slice, slice); slice < time.Millisecond || slice > 10*time.Second {
		return load.Options{}, usagef("--slice must be from 1ms to 10s")
	}
	plan := load.Options{
		LoadPlan: result.LoadPlan{Via: o.Via, Rate: o.Rate, Quick: o.Quick, Slice: slice}, Addr: o.Addr, SASL: o.SASL,
		Alone: Measure{Quick: o.Quick, Seed: o.Seed}.plan(nil, min(suiteWindow, slice/5)),
	}
	if o.CAFile != "" {
		var err error
		if plan.CA, err = os.ReadFile(o.CAFile); err != nil {
			return plan, fmt.Errorf("--tls-ca: %w", err)
		}
	}
	if err := plan.Check(); err != nil {
		return plan, &UsageError{err}
	}
	return plan, nil
}

// showLoad writes every output that it can.
func showLoad(c Console, measured *result.Load, output Output) error {
	file, doc := result.File{Load: measured}, view.Load{Result: measured, Full: output.Full, ShowValues: output.ShowValues}
	problems := append(output.save(file), output.write(c, doc.WriteText, map[string]renderer{
		saveFlag: file.Write, jsonFlag: file.Write, htmlFlag: doc.WriteHTML, markdownFlag: doc.WriteMarkdown, csvFlag: doc.WriteCSV,
	})...)
	if rows := measured.Subjects(); !slices.ContainsFunc(rows, func(s result.Subject) bool { return s.Status.Timed() }) {
		problems = append(problems, fmt.Errorf("no row could be measured; %s %s: %s", rows[0].Label(), rows[0].Status, rows[0].Reason))
	}
	return joinErrors(problems)
}
