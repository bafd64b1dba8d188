package run

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/pprof/profile"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestHeapProfileCheck(t *testing.T) {
	var heap bytes.Buffer
	err := (&profile.Profile{
		SampleType: []*profile.ValueType{{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}},
		Sample:     []*profile.Sample{{Value: []int64{6000, 900_000}}, {Value: []int64{2000, 100_000}}},
	}).Write(&heap)
	if err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*result.Profile, *protocol.Profiles){
		"<nil>": func(*result.Profile, *protocol.Profiles) {},
		"8.0 allocations a message, and the runtime counted 10.0": func(_ *result.Profile, p *protocol.Profiles) { p.Tiny = 0 },
		"1000 bytes a message, and the runtime counted 1100":      func(_ *result.Profile, p *protocol.Profiles) { p.Bytes += 100_000 },
		"the timed rounds counted 14.0":                           func(p *result.Profile, _ *protocol.Profiles) { p.Timed.Allocs = 14 },
		"cannot be read":                                          func(_ *result.Profile, p *protocol.Profiles) { p.Heap = p.Heap[:20] },
	} {
		p := &result.Profile{Timed: result.Allocation{Allocs: 10.2, Bytes: 1000}}
		taken := &protocol.Profiles{Heap: heap.Bytes(), Messages: 1000, Allocs: 10_000, Tiny: 2000, Bytes: 1_000_000}
		spoil(p, taken)
		if got := fmt.Sprint(checkProfile(p, taken)); !strings.Contains(got, want) {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestProfileNames(t *testing.T) {
	l := &Runner{names: map[string]int{}}
	for _, test := range [][2]string{
		{"wirefit/json.Get+reuse", "wirefit-json-get+reuse"}, {"../../$(x)\n\x1b`y`", "x-y"}, {"..", "messages"}, {"X y", "x-y.2"},
	} {
		if got := l.unusedName(fileName(test[0])); got != test[1] {
			t.Errorf("%q became %q, want %q", test[0], got, test[1])
		}
	}
}

func TestControlsSuitTheHost(t *testing.T) {
	host := machine.Host{FS: fstest.MapFS{
		"proc/meminfo":                          {Data: []byte("MemTotal: 2097152 kB")},
		"proc/self/status":                      {Data: []byte("Cpus_allowed_list:\t0-3")},
		"sys/devices/system/cpu/online":         {Data: []byte("0-3")},
		"sys/devices/system/node/node0/cpulist": {Data: []byte("0-1")},
		"sys/devices/system/node/node1/cpulist": {Data: []byte("2-3")},

		"sys/devices/system/cpu/cpu0/cpufreq/scaling_governor": {Data: []byte("ondemand")},
	}}
	for want, c := range map[string]Controls{
		"<nil>":                  {GC: result.GCOff, LiveHeap: new(0)},
		"needs --gc off":         {MemoryCap: 1 << 30},
		"more than the 2 GiB":    {GC: result.GCOff, MemoryCap: 3 << 30},
		"a third of the 2 GiB":   {LiveHeap: new(1 << 30)},
		"cap of 512 MiB leaves ": {GC: result.GCForced, LiveHeap: new(500 << 20)},
		"--cpus: ":               {CPUs: machine.CPUs{60000}},
	} {
		if got := fmt.Sprint(c.Check(host)); !strings.Contains(got, want) {
			t.Errorf("%s, want %s", got, want)
		}
	}
	for want, cpus := range map[string]machine.CPUs{"none ondemand true [0-1 2-3]": nil, "CPUs 2-3 unknown false []": {2, 3}} {
		var s result.Setting
		setCPUs(&s, host, cpus)
		if got := fmt.Sprintf("%s %s %t %s", s.Pinning, s.Governor, s.Scaling, s.Nodes); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}
