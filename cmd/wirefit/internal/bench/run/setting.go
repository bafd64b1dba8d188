package run

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/release"
)

const unknown = "unknown"

func (r *session) setting() result.Setting {
	env := r.GoEnv()
	s := result.Setting{
		Wirefit:      release.Version(),
		Go:           env.GOVERSION,
		Platform:     env.GOOS + "/" + env.GOARCH,
		GOFLAGS:      env.GOFLAGS,
		GOEXPERIMENT: env.GOEXPERIMENT,
		GODEBUG:      os.Getenv("GODEBUG"),
		Modules:      map[string]string{},
		CPU:          cmp.Or(r.host.Model(), unknown),
		GOMAXPROCS:   r.runtime.GOMAXPROCS,
		GOGC:         "off",
		LiveHeap:     r.liveHeap(),
		Rounds:       r.Rounds,
		Window:       int64(r.Window),
		Confidence:   result.Confidence,
		Seed:         r.Seed,
		SampleHash:   sampleHash(r.Workloads),
		GC:           r.GC,
		MemoryCap:    r.memoryCap(r.host),
		NoSIMD:       r.NoSIMD,
		Vectors:      r.vectorOutcomes(),
		ProfileDir:   r.ProfileDir,
		Profiles:     r.profiles,
		Throttling:   r.throttling,
	}
	setCPUs(&s, r.host, r.CPUs)
	if r.GC == result.GCOn && r.runtime.GOGC >= 0 {
		s.GOGC = strconv.FormatInt(r.runtime.GOGC, 10)
	}
	if r.GC == result.GCOn && r.runtime.GOMEMLIMIT != math.MaxInt64 {
		s.GOMEMLIMIT = r.runtime.GOMEMLIMIT
	}
	for _, e := range r.variants {
		if e.engine != "" && e.Ours {
			s.VectorPath = e.engine
		}
		maps.Copy(s.Modules, e.Modules())
	}
	return s
}

// setCPUs records the CPUs of the rounds: those that were asked for, or else those that the
// harness inherits, as from taskset.
func setCPUs(s *result.Setting, host machine.Host, cpus machine.CPUs) {
	if s.Pinned = len(cpus) > 0; !s.Pinned {
		cpus = host.Allowed()
	}
	switch {
	case len(cpus) == 0:
		s.Pinning = unknown
	case !s.Pinned && slices.Equal(cpus, host.Online()):
		s.Pinning = "none"
	default:
		s.Pinning = "CPUs " + cpus.String()
	}
	s.Governor, s.Scaling = host.Governors(cpus)
	s.Governor = cmp.Or(s.Governor, unknown)
	if nodes := host.Nodes(cpus); len(nodes) > 1 {
		for _, node := range nodes {
			s.Nodes = append(s.Nodes, node.String())
		}
	}
}

func sampleHash(workloads []Workload) string {
	h := sha256.New()
	for _, w := range workloads {
		for _, message := range slices.Concat(w.Messages, w.Wire) {
			fmt.Fprintf(h, "%d:", len(message))
			h.Write(message)
		}
	}
	return hex.EncodeToString(h.Sum(nil))
}

// vectorOutcomes has each codec that was timed, or is nil in a run with SIMD.
func (r *session) vectorOutcomes() map[string]codecs.Vectors {
	if !r.NoSIMD {
		return nil
	}
	outcomes := map[string]codecs.Vectors{}
	for _, e := range r.variants {
		if len(e.liveRows()) == 0 {
			continue
		}
		outcome, has := e.SIMD.Outcomes[r.GoEnv().GOARCH]
		if !has {
			outcome = codecs.VectorsNone
		}
		outcomes[e.Name] = outcome
	}
	return outcomes
}
