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

func (s *session) setting() result.Setting {
	env := s.GoEnv()
	setting := result.Setting{
		Wirefit:      release.Version(),
		Go:           env.GOVERSION,
		Platform:     env.GOOS + "/" + env.GOARCH,
		GOFLAGS:      env.GOFLAGS,
		GOEXPERIMENT: env.GOEXPERIMENT,
		GODEBUG:      os.Getenv("GODEBUG"),
		Modules:      map[string]string{},
		CPU:          cmp.Or(s.host.Model(), unknown),
		GOMAXPROCS:   s.runtime.GOMAXPROCS,
		GOGC:         "off",
		LiveHeap:     s.liveHeap(),
		Rounds:       s.Rounds,
		Window:       int64(s.Window),
		Confidence:   result.Confidence,
		Seed:         s.Seed,
		SampleHash:   sampleHash(s.Workloads),
		GC:           s.GC,
		MemoryCap:    s.memoryCap(s.host),
		NoSIMD:       s.NoSIMD,
		Vectors:      s.vectorOutcomes(),
		ProfileDir:   s.ProfileDir,
		Profiles:     s.profiles,
		Throttling:   s.throttling,
	}
	setCPUs(&setting, s.host, s.CPUs)
	if s.GC == result.GCOn && s.runtime.GOGC >= 0 {
		setting.GOGC = strconv.FormatInt(s.runtime.GOGC, 10)
	}
	if s.GC == result.GCOn && s.runtime.GOMEMLIMIT != math.MaxInt64 {
		setting.GOMEMLIMIT = s.runtime.GOMEMLIMIT
	}
	for _, v := range s.variants {
		if v.engine != "" && v.Ours {
			setting.VectorPath = v.engine
		}
		maps.Copy(setting.Modules, v.Modules())
	}
	return setting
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
func (s *session) vectorOutcomes() map[string]codecs.Vectors {
	if !s.NoSIMD {
		return nil
	}
	outcomes := map[string]codecs.Vectors{}
	for _, v := range s.variants {
		if len(v.liveRows()) == 0 {
			continue
		}
		outcome, has := v.SIMD.Outcomes[s.GoEnv().GOARCH]
		if !has {
			outcome = codecs.VectorsNone
		}
		outcomes[v.Name] = outcome
	}
	return outcomes
}
