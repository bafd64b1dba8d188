package result

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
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

	// These record the timing conditions that the user chose.
	GC         Collector                 `json:"gc,omitempty"`
	MemoryCap  int64                     `json:"memory_cap_bytes,omitempty"`
	Pinned     bool                      `json:"pinned,omitempty"` // by the plan; Pinning also shows what was inherited
	NoSIMD     bool                      `json:"no_simd,omitempty"`
	Vectors    map[string]codecs.Vectors `json:"vectors,omitempty"` // by codec, with NoSIMD
	ProfileDir string                    `json:"profile_dir,omitempty"`
	Profiles   []Profile                 `json:"profiles,omitempty"`

	// These are of the CPUs on which the rounds could run.
	Scaling    bool               `json:"clock_scales,omitempty"`
	Nodes      []string           `json:"numa_nodes,omitempty"` // the CPUs of each, if there are several
	Throttling machine.Throttling `json:"throttling,omitzero"`
}

// merge combines the settings of two runs on one machine. They differ only in their modules,
// samples, profiles and throttling, and one may lack what only a timed process reports.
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

// ForcedBytes is the size of the messages, as JSON, between two forced collections.
const ForcedBytes = 4 << 20

// A Profile is a CPU profile and a heap profile of one codec's one operation on one
// workload, and how the heap profile compares with what was counted. Figures are per message.
type Profile struct {
	Codec     string `json:"codec"` // with its mode
	Workload  string `json:"workload"`
	Operation string `json:"operation"`
	// Files is their path beneath the folder, without ".cpu.pprof" and ".heap.pprof".
	Files    string `json:"files"`
	Messages int    `json:"messages"` // that the heap profile covers

	Profiled Allocation `json:"profiled"`
	// Tiny counts the allocations that share a block with an earlier one. Profiles do not show
	// them.
	Tiny    float64    `json:"tiny_allocs"`
	Counted Allocation `json:"counted"` // by the runtime, during the same calls
	Timed   Allocation `json:"timed"`   // in the timed rounds
	// Problem is empty if both files were written and the figures agree.
	Problem string `json:"problem,omitempty"`
}

// An Allocation is what one message takes from the heap.
type Allocation struct {
	Allocs float64 `json:"allocs"`
	Bytes  float64 `json:"bytes"`
}
