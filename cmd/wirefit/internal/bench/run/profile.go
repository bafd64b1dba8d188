package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// makeProfileDir runs first, so that a bad folder fails before anything is measured.
func (s *session) makeProfileDir(context.Context) error {
	if s.ProfileDir == "" {
		return nil
	}
	return os.MkdirAll(s.ProfileDir, 0o755)
}

// profile gives each operation that was timed a process of its own.
func (s *session) profile(ctx context.Context) error {
	if s.ProfileDir == "" {
		return nil
	}
	for i, v := range s.variants {
		for _, workload := range v.liveRows() {
			s.observer.Progress("profiling "+v.Label(), i*len(s.Workloads)+workload, len(s.variants)*len(s.Workloads))
			decode, encode := s.timedRow(v, workload), s.timedRow(v, workload)
			decode.Sources, encode.Wire = "", ""
			s.profileOnce(ctx, v, "decode", request{decode, workload}, figures(v.cells[workload].decode))
			s.profileOnce(ctx, v, "encode", request{encode, workload}, figures(v.cells[workload].encode))
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *session) profileOnce(ctx context.Context, v *variant, operation string, req request, timed *result.Figures) {
	if timed == nil || ctx.Err() != nil {
		return
	}
	name := s.Workloads[req.workload].Name
	p := result.Profile{
		Codec: v.Label(), Workload: name, Operation: operation, Timed: result.Allocation{Allocs: timed.Allocs, Bytes: timed.Bytes},
		Files: s.unusedName(path.Join(fileName(v.Label()), fileName(name)) + "." + operation),
	}
	job := s.timingJob(s.Seed)
	// The profiler takes 100 samples a second. Only a test's windows are short enough to matter.
	job.Window, req.Task = min(time.Second, 100*s.Window), protocol.Profile
	resp := s.execute(ctx, v, job, []request{req}, nil)[0]
	if !resp.complete() {
		p.Problem = "could not be taken: " + cmp.Or(s.brokenControl(v, resp), "the codec failed under the profiler")
	} else if err := errors.Join(writeProfiles(filepath.Join(s.ProfileDir, p.Files), resp.Profiles), checkProfile(&p, resp.Profiles)); err != nil {
		p.Problem = err.Error()
	}
	s.profiles = append(s.profiles, p)
}

func writeProfiles(stem string, taken *protocol.Profiles) error {
	err := cmp.Or(os.MkdirAll(filepath.Dir(stem), 0o755),
		os.WriteFile(stem+".cpu.pprof", taken.CPU, 0o644), os.WriteFile(stem+".heap.pprof", taken.Heap, 0o644))
	if err != nil {
		return fmt.Errorf("could not be written: %w", err)
	}
	return nil
}

// checkProfile reads the heap profile as pprof would, and compares its sums with the counts.
func checkProfile(p *result.Profile, taken *protocol.Profiles) error {
	heap, err := profile.ParseData(taken.Heap)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	n := float64(taken.Messages)
	p.Messages, p.Tiny = taken.Messages, float64(taken.Tiny)/n
	p.Profiled = result.Allocation{Allocs: total(heap, "alloc_objects") / n, Bytes: total(heap, "alloc_space") / n}
	p.Counted = result.Allocation{Allocs: float64(taken.Allocs) / n, Bytes: float64(taken.Bytes) / n}

	// The runtime allocates a little as the profile is closed. The timed rounds are other
	// processes, whose collections empty pools and whose last pass is partial.
	const strayAllocs, strayBytes = 16, 8 << 10
	near := func(a, b, fraction, slack float64) bool { return math.Abs(a-b) <= fraction*b+slack }
	switch allocs := p.Profiled.Allocs + p.Tiny; {
	case !near(allocs, p.Counted.Allocs, 0.01, strayAllocs/n):
		return fmt.Errorf("accounts for %.1f allocations a message, and the runtime counted %.1f", allocs, p.Counted.Allocs)
	case !near(p.Profiled.Bytes, p.Counted.Bytes, 0.01, strayBytes/n):
		return fmt.Errorf("accounts for %.0f bytes a message, and the runtime counted %.0f", p.Profiled.Bytes, p.Counted.Bytes)
	case !near(allocs, p.Timed.Allocs, 0.10, 0.5+strayAllocs/n):
		return fmt.Errorf("accounts for %.1f allocations a message, and the timed rounds counted %.1f", allocs, p.Timed.Allocs)
	}
	return nil
}

func total(p *profile.Profile, sampleType string) (sum float64) {
	if i := slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == sampleType }); i >= 0 {
		for _, s := range p.Sample {
			sum += float64(s.Value[i])
		}
	}
	return sum
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9+_]+`)

// fileName turns any text into a name that is safe in a shell and on a case-insensitive file
// system.
func fileName(text string) string {
	name := unsafeInName.ReplaceAllString(strings.ToLower(text), "-")
	return cmp.Or(strings.Trim(name[:min(len(name), 80)], "-"), "messages")
}

// unusedName adds a number to a name that the Runner has returned before.
func (r *Runner) unusedName(name string) string {
	if r.names[name]++; r.names[name] > 1 {
		return fmt.Sprint(name, ".", r.names[name])
	}
	return name
}
