//go:build interop && linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// tolerance is how far the prediction may be off, as a fraction of the service's CPU.
const tolerance = 0.10

// A trial is one run, in a scratch folder.
type trial struct {
	plan
	module  string // the copy of the service
	wirefit string
	traffic traffic
}

func run(ctx context.Context, p plan) (err error) {
	if p.clone, err = filepath.Abs(p.clone); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "wirefit-adoption")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	t := &trial{plan: p, module: filepath.Join(scratch, "shop"), wirefit: filepath.Join(scratch, "wirefit")}
	if err := os.CopyFS(t.module, os.DirFS(filepath.Join(p.clone, "examples", "shop"))); err != nil {
		return err
	}
	if err := t.do(ctx,
		[]string{"go", "-C", p.clone, "build", "-o", t.wirefit, "./cmd/wirefit"},
		[]string{"go", "build", "-o", "before"},
	); err != nil {
		return err
	}
	if err := t.takeProfile(ctx); err != nil {
		return err
	}
	if err := t.capture(ctx); err != nil {
		return err
	}
	if err := t.do(ctx,
		[]string{t.wirefit, "scan", "--profile", "cpu.pprof"},
		[]string{t.wirefit, "bench", "samples", "--profile", "cpu.pprof", "--codecs", "wirefit/json", "--save", "result.json"},
		[]string{t.wirefit, "adopt", "-w", "--library", p.clone},
		[]string{"go", "build", "-o", "after"},
	); err != nil {
		return err
	}
	predicted, err := t.prediction(ctx)
	if err != nil {
		return err
	}
	savings, err := t.measure(ctx)
	if err != nil {
		return err
	}
	slices.Sort(savings)
	measured := (savings[(len(savings)-1)/2] + savings[len(savings)/2]) / 2
	fmt.Printf("\nEvery response had the same bytes before and after.\nPredicted saving: %.1f%% of the server's CPU\n", 100*predicted)
	fmt.Printf("Measured saving:  %.1f%% (median of %d rounds, from %.1f%% to %.1f%%)\n",
		100*measured, len(savings), 100*slices.Min(savings), 100*slices.Max(savings))
	if math.Abs(predicted-measured) > tolerance {
		return fmt.Errorf("the prediction is off by more than %.0f points", 100*tolerance)
	}
	return nil
}

func (t *trial) command(ctx context.Context, line ...string) *exec.Cmd {
	cmd := process.Command(ctx, line[0], line[1:]...)
	cmd.Dir, cmd.Stderr = t.module, os.Stderr
	return cmd
}

// do shows and runs commands, up to the first that fails.
func (t *trial) do(ctx context.Context, lines ...[]string) error {
	for _, line := range lines {
		cmd := t.command(ctx, line...)
		cmd.Stdout = os.Stdout
		show(cmd)
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", cmd, err)
		}
	}
	return nil
}

func show(cmd *exec.Cmd) {
	fmt.Println("\n$", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "))
}

// takeProfile writes cpu.pprof, and learns the responses that every later server must give.
func (t *trial) takeProfile(ctx context.Context) error {
	fmt.Printf("\nProfiling for %v at %g requests a second.\n", t.profile, t.rate)
	s, err := start(t.command(ctx, "./before"))
	if err != nil {
		return err
	}
	defer s.stop()
	if t.traffic, err = learn(ctx, s); err != nil {
		return err
	}
	loaded := make(chan error, 1)
	go func() {
		_, err := t.traffic.send(ctx, s, t.rate, t.profile)
		loaded <- err
	}()
	profile, err := s.call(ctx, "GET", fmt.Sprintf("/debug/pprof/profile?seconds=%d", t.profile/time.Second), nil)
	if err := errors.Join(err, <-loaded); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(t.module, "cpu.pprof"), profile, 0o600)
}

// capture fills the folder samples. It is a run of its own, since recording takes CPU.
func (t *trial) capture(ctx context.Context) error {
	cmd := t.command(ctx, t.wirefit, "capture", "-o", "samples", "--", "go", "run", ".")
	show(cmd)
	s, err := start(cmd)
	if err != nil {
		return err
	}
	defer s.stop()
	_, err = t.traffic.send(ctx, s, t.rate/5, t.window)
	return err
}

// prediction is the fraction of the server's CPU that bench expects the new import to save.
func (t *trial) prediction(ctx context.Context) (float64, error) {
	text, err := t.command(ctx, t.wirefit, "report", "result.json", "--profile", "cpu.pprof", "--json").Output()
	if err != nil {
		return 0, fmt.Errorf("wirefit report: %w", err)
	}
	var report struct{ Verdict advise.Verdict }
	if err := json.Unmarshal(text, &report); err != nil {
		return 0, err
	}
	for _, option := range report.Verdict.Options {
		if option.Action == advise.ChangeImport && option.Savings != nil && option.Savings.ServiceCPU != nil {
			return *option.Savings.ServiceCPU, nil
		}
	}
	return 0, errors.New("bench predicts no saving for a change of import")
}

// measure returns each round's saving. The two builds take turns to go first.
func (t *trial) measure(ctx context.Context) (savings []float64, err error) {
	fmt.Printf("\nServer CPU per request, at %g a second:\nround  before µs  after µs  saving\n", t.rate)
	builds := [2]string{"./before", "./after"}
	for round := range t.rounds {
		var cpu [2]time.Duration
		for _, i := range []int{round % 2, 1 - round%2} {
			if cpu[i], err = t.cpuPerRequest(ctx, builds[i]); err != nil {
				return nil, fmt.Errorf("%s: %w", builds[i], err)
			}
		}
		savings = append(savings, 1-float64(cpu[1])/float64(cpu[0]))
		fmt.Printf("%5d  %9d  %8d  %5.1f%%\n", round+1, cpu[0].Microseconds(), cpu[1].Microseconds(), 100*savings[round])
	}
	return savings, nil
}

// cpuPerRequest times a fresh process, after a warm-up.
func (t *trial) cpuPerRequest(ctx context.Context, build string) (time.Duration, error) {
	s, err := start(t.command(ctx, build))
	if err != nil {
		return 0, err
	}
	defer s.stop()
	if _, err := t.traffic.send(ctx, s, t.rate, t.window/4); err != nil {
		return 0, err
	}
	from, err := s.cpu()
	if err != nil {
		return 0, err
	}
	requests, err := t.traffic.send(ctx, s, t.rate, t.window)
	if err != nil {
		return 0, err
	}
	to, err := s.cpu()
	if err == nil && to == from {
		err = errors.New("too little CPU time to measure; raise -rate or -window")
	}
	return (to - from) / time.Duration(requests), err
}
