package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

// A Collector says when garbage is collected in a timed window.
type Collector = protocol.Collector

// The collectors.
const (
	GCOn     = protocol.GCOn
	GCOff    = protocol.GCOff
	GCForced = protocol.GCForced
)

// DefaultLiveHeap is the live heap of a standard run.
const DefaultLiveHeap = protocol.DefaultLiveHeap

// ForcedBytes of messages, as JSON, lie between two forced collections.
const ForcedBytes = 4 << 20

// Controls change the conditions under which codecs are timed. The zero value is a
// standard run.
type Controls struct {
	GC Collector
	// MemoryCap bounds each timing process unless GC is GCOn. Zero suits it to the machine.
	MemoryCap int64
	LiveHeap  *int         // nil means DefaultLiveHeap
	CPUs      machine.CPUs // to which the timing processes are pinned
	NoSIMD    bool
	// ProfileDir is a folder in which to leave CPU and heap profiles, or empty.
	ProfileDir string
}

func (c Controls) liveHeap() int {
	if c.LiveHeap == nil {
		return DefaultLiveHeap
	}
	return *c.LiveHeap
}

// memoryCap is zero if there is none. The default is a quarter of the memory, which
// leaves room for the command and the page cache.
func (c Controls) memoryCap(host machine.Host) int64 {
	const most, blind = 4 << 30, 1 << 30
	if c.GC == GCOn {
		return 0
	}
	return cmp.Or(c.MemoryCap, min(host.Memory()/4>>20<<20, most), blind)
}

// Check reports what the host cannot do, in terms of the command's flags.
func (c Controls) Check(host machine.Host) error {
	const leastRoom = 16 << 20 // for the runtime, the messages and some garbage
	memory, heap, memoryCap := host.Memory(), int64(c.liveHeap()), c.memoryCap(host)
	switch {
	case c.GC == GCOn && c.MemoryCap != 0:
		return fmt.Errorf("--memory-cap needs --gc %s or --gc %s", GCOff, GCForced)
	case memory > 0 && c.MemoryCap > memory:
		return fmt.Errorf("--memory-cap is more than the %s of this machine or container", machine.Size(memory))
	case memory > 0 && heap > memory/3:
		return fmt.Errorf("--live-heap is more than a third of the %s of this machine or container, "+
			"and a heap grows to twice its live size", machine.Size(memory))
	case memoryCap != 0 && memoryCap < heap+heap/4+leastRoom:
		return fmt.Errorf("a memory cap of %s leaves no room beside a live heap of %s: raise --memory-cap or lower --live-heap",
			machine.Size(memoryCap), machine.Size(heap))
	}
	if err := machine.CheckPinning(c.CPUs); err != nil {
		return fmt.Errorf("--cpus: %w", err)
	}
	return nil
}

// timingJob is the job of a process that is timed or profiled.
func (r *run) timingJob(seed uint64) protocol.Job {
	return protocol.Job{Seed: seed, LiveHeap: r.liveHeap(), Window: r.Window, GC: r.GC, MemoryCap: r.memoryCap(r.host)}
}

// period is the number of a workload's messages between two forced collections. It is
// the same in every format.
func (w Workload) period() int {
	bytes := max(cmp.Or(size(w.Messages), size(w.Wire)), int64(w.count()), 1)
	return int(max(1, ForcedBytes*int64(w.count())/bytes))
}

// A launch is how a harness process starts.
type launch struct {
	program string
	env     []string // beside the command's own
	cpus    machine.CPUs
}

// launch pins only a process with windows, so that the checks keep every core.
func (r *run) launch(e *entrant, job protocol.Job) launch {
	l := launch{program: e.program}
	if r.NoSIMD && e.vectors.env != "" {
		l.env = append(l.env, e.vectors.env)
	}
	if job.Window > 0 && len(r.CPUs) > 0 {
		l.cpus, l.env = r.CPUs, append(l.env, fmt.Sprint("GOMAXPROCS=", len(r.CPUs)))
	}
	if job.Rows[0].Task == protocol.Profile {
		l.env = append(l.env, "GODEBUG="+strings.TrimPrefix(os.Getenv("GODEBUG")+",memprofilerate=0", ","))
	}
	return l
}

func (l launch) command(ctx context.Context) *exec.Cmd {
	cmd := harnessCommand(ctx, l.program)
	cmd.Env = append(os.Environ(), l.env...)
	return cmd
}

// breach says which control a timing process could not keep to, if any.
func (r *run) breach(e *entrant, a answer) string {
	switch {
	case r.GC != GCOn && strings.Contains(fmt.Sprint(a.death, a.Error), protocol.CapReached):
		return fmt.Sprintf("reached the memory cap of %s; raise --memory-cap", machine.Size(r.memoryCap(r.host)))
	case r.NoSIMD && a.complete() && e.vectors.engine != "" && a.Runtime.Engine != e.vectors.engine:
		return "ran on " + a.Runtime.Engine + " in spite of --no-simd"
	}
	return ""
}
