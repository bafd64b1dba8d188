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
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/harness/protocol"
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
}

const unknown = "unknown"

// Version is the version of this module in the running program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (r *run) setting() Setting {
	s := Setting{
		Wirefit:      Version(),
		Go:           r.tool.GOVERSION,
		Platform:     r.tool.GOOS + "/" + r.tool.GOARCH,
		GOFLAGS:      r.tool.GOFLAGS,
		GOEXPERIMENT: r.tool.GOEXPERIMENT,
		GODEBUG:      os.Getenv("GODEBUG"),
		Modules:      map[string]string{},
		CPU:          systemValue("/proc/cpuinfo", "model name"),
		Governor:     systemValue("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""),
		Pinning:      pinning(),
		GOMAXPROCS:   r.runtime.GOMAXPROCS,
		GOGC:         "off",
		LiveHeap:     protocol.DefaultLiveHeap,
		Rounds:       r.Rounds,
		Window:       int64(r.Window),
		Confidence:   Confidence,
		Seed:         r.Seed,
		SampleHash:   sampleHash(r.Workloads),
	}
	if r.runtime.GOGC >= 0 {
		s.GOGC = strconv.FormatInt(r.runtime.GOGC, 10)
	}
	if r.runtime.GOMEMLIMIT != math.MaxInt64 {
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
// what they read, and whether anything ran to report on itself.
func (s Setting) merge(other Setting) Setting {
	hash := sha256.Sum256([]byte(s.SampleHash + other.SampleHash))
	if s.GOMAXPROCS == 0 {
		s, other = other, s
	}
	s.Modules = maps.Clone(s.Modules)
	maps.Copy(s.Modules, other.Modules)
	s.VectorPath, s.SampleHash = cmp.Or(s.VectorPath, other.VectorPath), hex.EncodeToString(hash[:])
	return s
}

// pinning describes the affinity that the harness inherits, as from taskset.
func pinning() string {
	allowed := systemValue("/proc/self/status", "Cpus_allowed_list")
	switch allowed {
	case unknown:
		return unknown
	case systemValue("/sys/devices/system/cpu/online", ""):
		return "none"
	}
	return "CPUs " + allowed
}

// systemValue reads a value from a Linux file of "key: value" lines, or the
// whole file if key is empty.
func systemValue(file, key string) string {
	data, err := os.ReadFile(file)
	if runtime.GOOS != "linux" || err != nil {
		return unknown
	}
	if key == "" {
		return strings.TrimSpace(string(data))
	}
	for line := range strings.Lines(string(data)) {
		if k, value, _ := strings.Cut(line, ":"); strings.TrimSpace(k) == key {
			return strings.TrimSpace(value)
		}
	}
	return unknown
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
