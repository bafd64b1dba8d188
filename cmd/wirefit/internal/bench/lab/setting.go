package lab

import (
	"cmp"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/release"
)

// A Setting is what someone else needs in order to repeat a run. What the
// system does not reveal is "unknown".
type Setting struct {
	Wirefit      string            `json:"wirefit"`
	Go           string            `json:"go"`
	Platform     string            `json:"platform"`
	GOFLAGS      string            `json:"goflags,omitempty"`
	GOEXPERIMENT string            `json:"goexperiment,omitempty"`
	GODEBUG      string            `json:"godebug,omitempty"`
	Modules      map[string]string `json:"modules"` // versions, as linked into the programs
	CPU          string            `json:"cpu"`
	VectorPath   string            `json:"vector_path,omitempty"` // of Wirefit's codecs, if one ran
	Governor     string            `json:"governor"`
	Pinning      string            `json:"pinning"`
	GOMAXPROCS   int               `json:"gomaxprocs"`
	GOGC         string            `json:"gogc"`
	GOMEMLIMIT   int64             `json:"gomemlimit,omitempty"`
	LiveHeap     int               `json:"live_heap_bytes"`
	Rounds       int               `json:"rounds"`
	Window       int64             `json:"least_window_ns"`
	Confidence   float64           `json:"confidence"`
	Seed         uint64            `json:"seed"`
	SampleHash   string            `json:"sample_sha256"`

	// These record the [Controls].
	GC         Collector          `json:"gc,omitempty"`
	MemoryCap  int64              `json:"memory_cap_bytes,omitempty"`
	Pinned     bool               `json:"pinned,omitempty"` // by the plan; Pinning also shows what was inherited
	NoSIMD     bool               `json:"no_simd,omitempty"`
	Vectors    map[string]Vectors `json:"vectors,omitempty"` // by codec, with NoSIMD
	ProfileDir string             `json:"profile_dir,omitempty"`
	Profiles   []Profile          `json:"profiles,omitempty"`

	// These are of the CPUs on which the rounds could run.
	Scaling    bool               `json:"clock_scales,omitempty"`
	Nodes      []string           `json:"numa_nodes,omitempty"` // the CPUs of each, if there are several
	Throttling machine.Throttling `json:"throttling,omitzero"`
}

const unknown = "unknown"

func (r *run) setting() Setting {
	s := Setting{
		Wirefit:      release.Version(),
		Go:           r.tool.GOVERSION,
		Platform:     r.tool.GOOS + "/" + r.tool.GOARCH,
		GOFLAGS:      r.tool.GOFLAGS,
		GOEXPERIMENT: r.tool.GOEXPERIMENT,
		GODEBUG:      os.Getenv("GODEBUG"),
		Modules:      map[string]string{},
		CPU:          cmp.Or(r.host.Model(), unknown),
		GOMAXPROCS:   r.runtime.GOMAXPROCS,
		GOGC:         "off",
		LiveHeap:     r.liveHeap(),
		Rounds:       r.Rounds,
		Window:       int64(r.Window),
		Confidence:   Confidence,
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
	s.place(r.host, r.CPUs)
	if r.GC == GCOn && r.runtime.GOGC >= 0 {
		s.GOGC = strconv.FormatInt(r.runtime.GOGC, 10)
	}
	if r.GC == GCOn && r.runtime.GOMEMLIMIT != math.MaxInt64 {
		s.GOMEMLIMIT = r.runtime.GOMEMLIMIT
	}
	for _, e := range r.entrants {
		if e.engine != "" && e.Ours {
			s.VectorPath = e.engine
		}
		s.addModules(e)
	}
	return s
}

// addModules records the versions that are linked into an entrant's program.
func (s Setting) addModules(e *entrant) {
	if info, err := buildinfo.ReadFile(e.program); err == nil && !e.offline {
		for _, dep := range info.Deps {
			if dep.Path != module {
				s.Modules[dep.Path] = dep.Version
			}
		}
	}
}

// merge combines the settings of two runs, which differ only in what they linked,
// what they read, what befell them, and whether anything ran to report on itself.
func (s Setting) merge(other Setting) Setting {
	hash := sha256.Sum256([]byte(s.SampleHash + other.SampleHash))
	profiles := slices.Concat(s.Profiles, other.Profiles)
	if s.GOMAXPROCS == 0 {
		s, other = other, s
	}
	s.Modules = maps.Clone(s.Modules)
	maps.Copy(s.Modules, other.Modules)
	if s.NoSIMD {
		s.Vectors = maps.Clone(s.Vectors)
		maps.Copy(s.Vectors, other.Vectors)
	}
	s.Profiles = profiles
	s.Throttling.Periods += other.Throttling.Periods
	s.Throttling.Throttled += other.Throttling.Throttled
	s.VectorPath, s.SampleHash = cmp.Or(s.VectorPath, other.VectorPath), hex.EncodeToString(hash[:])
	return s
}

// place records the CPUs of the rounds: those that were asked for, or else those that the
// harness inherits, as from taskset.
func (s *Setting) place(host machine.Host, cpus machine.CPUs) {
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
