package machine

import (
	"fmt"
	"testing"
	"testing/fstest"
)

// tree takes names and contents by turns.
func tree(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1] + "\n")}
	}
	return fsys
}

const (
	groups  = "proc/self/cgroup"
	mounts  = "proc/self/mountinfo"
	mountV2 = "30 25 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw"
)

func TestThrottling(t *testing.T) {
	for name, test := range map[string]struct {
		files fstest.MapFS
		stat  string // the folder whose counts rise
		want  Throttling
	}{
		"another system": {tree(), "x", Throttling{}},
		"v2, no quota":   {tree(groups, "0::/", mounts, mountV2, "sys/fs/cgroup/cpu.max", "max 100000"), "sys/fs/cgroup", Throttling{}},
		"v2":             {tree(groups, "0::/", mounts, mountV2, "sys/fs/cgroup/cpu.max", "150000 100000"), "sys/fs/cgroup", Throttling{1.5, 40, 7}},
		"v2, a parent's quota": {
			tree(groups, "0::/pod/app", mounts, mountV2, "sys/fs/cgroup/pod/app/cpu.max", "400000 100000", "sys/fs/cgroup/pod/cpu.max", "50000 100000"),
			"sys/fs/cgroup/pod", Throttling{0.5, 40, 7},
		},
		"v1, with only its own group mounted": {
			tree(groups, "5:cpuset:/other\n4:cpu,cpuacct:/docker/a1", mounts, "31 25 0:27 /docker/a1 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct",
				"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"),
			"sys/fs/cgroup/cpu,cpuacct", Throttling{2, 40, 7},
		},
		"v1, no quota": {
			tree(groups, "1:cpu:/", mounts, "31 25 0:27 / /c rw - cgroup cgroup rw,cpu", "c/cpu.cfs_quota_us", "-1", "c/cpu.cfs_period_us", "100000"),
			"c", Throttling{},
		},
	} {
		stat := &fstest.MapFile{Data: []byte("nr_periods 100\nnr_throttled 50\n")}
		test.files[test.stat+"/cpu.stat"] = stat
		since := Host{test.files}.WatchThrottling()
		stat.Data = []byte("nr_periods 140\nnr_throttled 57\n")
		if got := since(); got != test.want {
			t.Errorf("%s: %+v, want %+v", name, got, test.want)
		}
	}
}

func TestMemory(t *testing.T) {
	const info, total = "proc/meminfo", "MemTotal:  8388608 kB"
	const mountV1 = "31 25 0:27 / /m rw - cgroup cgroup rw,memory"
	for want, files := range map[int64]fstest.MapFS{
		0:       tree(),
		8 << 30: tree(info, total, groups, "4:memory:/", mounts, mountV1, "m/memory.limit_in_bytes", "9223372036854771712"),
		1 << 20: tree(info, total, groups, "4:memory:/a", mounts, mountV1, "m/a/memory.limit_in_bytes", "1048576"),
		4096:    tree(info, total, groups, "0::/a", mounts, mountV2, "sys/fs/cgroup/a/memory.max", "max", "sys/fs/cgroup/memory.max", "4096"),
	} {
		if got := (Host{files}).Memory(); got != want {
			t.Errorf("%d bytes, want %d", got, want)
		}
	}
}

func TestGovernors(t *testing.T) {
	const first, second = "sys/devices/system/cpu/cpu0/cpufreq/scaling_", "sys/devices/system/cpu/cpu1/cpufreq/scaling_"
	for want, files := range map[string]fstest.MapFS{
		" false":                         tree(),
		"performance false":              tree(first+"governor", "performance", second+"governor", "performance"),
		"performance and schedutil true": tree(first+"governor", "performance", second+"governor", "schedutil"),
		"powersave true":                 tree(first+"governor", "powersave", first+"driver", "intel_pstate"),
		"powersave false":                tree(first+"governor", "powersave", first+"driver", "acpi-cpufreq"),
		"ondemand false":                 tree(first+"governor", "ondemand", first+"min_freq", "2000", first+"max_freq", "2000"),
	} {
		if names, scaling := (Host{files}).Governors(CPUs{0, 1}); fmt.Sprint(names, " ", scaling) != want {
			t.Errorf("%s %t, want %s", names, scaling, want)
		}
	}
}

func TestNodes(t *testing.T) {
	const node = "sys/devices/system/node/node"
	host := Host{tree(node+"0/cpulist", "0-3", node+"1/cpulist", "4-7", node+"2/cpulist", "")}
	for want, cpus := range map[string]CPUs{"[2-3 4]": {2, 3, 4}, "[5,7]": {5, 7}} {
		if got := fmt.Sprint(host.Nodes(cpus)); got != want {
			t.Errorf("%s is on %s, want %s", cpus, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"3,0-1, 2,7": "0-3,7", "": "", "2-1": "", "-1": "", "1,": "", "0-99999999": ""} {
		if got, err := ParseCPUs(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("CPUs %q: %s, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"0": "0 B", "64MiB": "64 MiB", "1.5 g": "1.5 GiB", "1MB": "976.6 KiB", "64": "", "-1MiB": "", "MiB": "", "1e9B": "", "99999999TiB": "",
	} {
		if got, err := ParseSize(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("size %q: %s, %v", text, got, err)
		}
	}
}

func TestCheckPinning(t *testing.T) {
	if err := CheckPinning(CPUs{60000}); err == nil {
		t.Error("CPU 60000 was accepted")
	}
	if err := CheckPinning(Local().Allowed()); err != nil {
		t.Error(err)
	}
}
