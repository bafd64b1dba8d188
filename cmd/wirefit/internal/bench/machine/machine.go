// Package machine reads what Linux reveals of the conditions of a run. It starts no
// process, and changes no setting of the system.
package machine

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Host is a machine as its root file system shows it. Where a file is missing, as on
// other systems, its methods return zero values; but macOS and Windows are asked for the
// model and the memory.
type Host struct{ fs.FS }

// Local is the machine that this process runs on.
func Local() Host { return Host{os.DirFS("/")} }

func (h Host) text(file string) string {
	data, _ := fs.ReadFile(h.FS, strings.TrimPrefix(file, "/"))
	return strings.TrimSpace(string(data))
}

// value reads a file of lines that have a key, the separator and a value.
func (h Host) value(file, key, separator string) string {
	for line := range strings.Lines(h.text(file)) {
		if k, value, _ := strings.Cut(line, separator); strings.TrimSpace(k) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// number parses a limit. It is zero for text that is no number, such as "max", and for -1,
// which also means no limit.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return max(n, 0)
}

// Model names the CPU.
func (h Host) Model() string {
	return cmp.Or(h.value("proc/cpuinfo", "model name", ":"), systemModel())
}

// Online lists the machine's CPUs.
func (h Host) Online() CPUs {
	cpus, _ := ParseCPUs(h.text("sys/devices/system/cpu/online"))
	return cpus
}

// Allowed lists the CPUs on which this process and its children may run.
func (h Host) Allowed() CPUs {
	cpus, _ := ParseCPUs(h.value("proc/self/status", "Cpus_allowed_list", ":"))
	return cpus
}

// Memory is that of the machine, or the limit of the container if that is less.
func (h Host) Memory() int64 {
	least := number(strings.TrimSuffix(h.value("proc/meminfo", "MemTotal", ":"), " kB")) << 10
	for _, dir := range h.cgroups("memory") {
		for _, file := range []string{"memory.max", "memory.high", "memory.limit_in_bytes"} {
			if limit := number(h.text(path.Join(dir, file))); limit > 0 && limit < least {
				least = limit
			}
		}
	}
	return cmp.Or(least, systemMemory())
}

// Governors names those of some CPUs, and reports whether any lets the clock vary with the load.
func (h Host) Governors(cpus CPUs) (names string, scaling bool) {
	var all []string
	for _, cpu := range cpus {
		read := func(name string) string {
			return h.text(fmt.Sprintf("sys/devices/system/cpu/cpu%d/cpufreq/scaling_%s", cpu, name))
		}
		governor := read("governor")
		if governor != "" && !slices.Contains(all, governor) {
			all = append(all, governor)
		}
		switch driver, lowest := read("driver"), read("min_freq"); {
		case governor == "", governor == "performance", governor == "userspace":
		case lowest != "" && lowest == read("max_freq"):
		case governor == "powersave" && driver != "intel_pstate" && driver != "amd-pstate-epp": // holds the lowest clock
		default:
			scaling = true
		}
	}
	return strings.Join(all, " and "), scaling
}

// Nodes divides some CPUs by NUMA node, and leaves out the nodes that have none of them.
func (h Host) Nodes(cpus CPUs) []CPUs {
	var nodes []CPUs
	files, _ := fs.Glob(h.FS, "sys/devices/system/node/node*/cpulist")
	for _, file := range files {
		node, _ := ParseCPUs(h.text(file))
		if node = slices.DeleteFunc(node, func(cpu int) bool { return !slices.Contains(cpus, cpu) }); len(node) > 0 {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
