package run

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
)

// Controls change the conditions under which codecs are timed. The zero value is a
// standard run.
type Controls struct {
	GC result.Collector
	// MemoryCap bounds each timing process unless GC is GCOn. Zero chooses one from the
	// machine's memory.
	MemoryCap int64
	LiveHeap  *int         // nil means DefaultLiveHeap
	CPUs      machine.CPUs // to which the timing processes are pinned
	NoSIMD    bool
	// ProfileDir is a folder in which to leave CPU and heap profiles, or empty.
	ProfileDir string
}

func (c Controls) liveHeap() int {
	if c.LiveHeap == nil {
		return result.DefaultLiveHeap
	}
	return *c.LiveHeap
}

// memoryCap is zero if there is none. The default is a quarter of the memory, which
// leaves room for the command and the page cache.
func (c Controls) memoryCap(host machine.Host) int64 {
	const limit, unknownMemory = 4 << 30, 1 << 30
	if c.GC == result.GCOn {
		return 0
	}
	return cmp.Or(c.MemoryCap, min(host.Memory()/4>>20<<20, limit), unknownMemory)
}

// Check reports what the host cannot do, in terms of the command's flags.
func (c Controls) Check(host machine.Host) error {
	const minHeadroom = 16 << 20 // for the runtime, the messages and some garbage
	memory, heap, memoryCap := host.Memory(), int64(c.liveHeap()), c.memoryCap(host)
	switch {
	case c.GC == result.GCOn && c.MemoryCap != 0:
		return fmt.Errorf("--memory-cap needs --gc %s or --gc %s", result.GCOff, result.GCForced)
	case memory > 0 && c.MemoryCap > memory:
		return fmt.Errorf("--memory-cap is more than the %s of this machine or container", machine.Size(memory))
	case memory > 0 && heap > memory/3:
		return fmt.Errorf("--live-heap is more than a third of the %s of this machine or container, "+
			"and a heap grows to twice its live size", machine.Size(memory))
	case memoryCap != 0 && memoryCap < heap+heap/4+minHeadroom:
		return fmt.Errorf("a memory cap of %s leaves no room beside a live heap of %s: raise --memory-cap or lower --live-heap",
			machine.Size(memoryCap), machine.Size(heap))
	}
	if err := machine.CheckPinning(c.CPUs); err != nil {
		return fmt.Errorf("--cpus: %w", err)
	}
	return nil
}

// timingJob is the job of a process that is timed or profiled.
func (s *session) timingJob(seed uint64) protocol.Job {
	return protocol.Job{Seed: seed, LiveHeap: s.liveHeap(), Window: s.Window, GC: s.GC, MemoryCap: s.memoryCap(s.host)}
}

// period is the number of a workload's messages between two forced collections. It is
// the same in every format.
func (w Workload) period() int {
	bytes := max(cmp.Or(size(w.Messages), size(w.Wire)), int64(w.count()), 1)
	return int(max(1, result.ForcedBytes*int64(w.count())/bytes))
}

// processOptions pins only a process that is timed, so that the checks can use every core.
func (s *session) processOptions(v *variant, job protocol.Job) process.Options {
	o := process.Options{Path: v.Path, Marker: protocol.Greeting}
	if s.NoSIMD && v.SIMD.Env != "" {
		o.Env = append(o.Env, v.SIMD.Env)
	}
	if job.Window > 0 && len(s.CPUs) > 0 {
		o.CPUs, o.Env = s.CPUs, append(o.Env, fmt.Sprint("GOMAXPROCS=", len(s.CPUs)))
	}
	if job.Rows[0].Task == protocol.Profile {
		o.Env = append(o.Env, "GODEBUG="+strings.TrimPrefix(os.Getenv("GODEBUG")+",memprofilerate=0", ","))
	}
	return o
}

// brokenControl says which control a timing process violated, if any.
func (s *session) brokenControl(v *variant, resp response) string {
	switch {
	case s.GC != result.GCOn && strings.Contains(fmt.Sprint(resp.crash, resp.Error), protocol.CapReached):
		return fmt.Sprintf("reached the memory cap of %s; raise --memory-cap", machine.Size(s.memoryCap(s.host)))
	case s.NoSIMD && resp.complete() && v.SIMD.Engine != "" && resp.Runtime.Engine != v.SIMD.Engine:
		return "ran on " + resp.Runtime.Engine + " in spite of --no-simd"
	}
	return ""
}
