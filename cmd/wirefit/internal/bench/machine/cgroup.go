package machine

import (
	"path"
	"slices"
	"strings"
)

// cgroups lists the folders, of version 1 or 2, whose limits on a resource bind this
// process: those of its own group and of each visible one above it.
func (h Host) cgroups(controller string) (dirs []string) {
	for line := range strings.Lines(h.text("proc/self/mountinfo")) {
		before, after, _ := strings.Cut(line, " - ")
		mount, system := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(system) < 3 {
			continue
		}
		var group string
		switch {
		case system[0] == "cgroup2":
			group = h.group("")
		case system[0] == "cgroup" && slices.Contains(strings.Split(system[2], ","), controller):
			group = h.group(controller)
		}
		// A container may have only its own part of the tree mounted.
		root, point := strings.TrimSuffix(mount[3], "/"), mount[4]
		if below, ok := strings.CutPrefix(group+"/", root+"/"); ok && group != "" {
			for below = path.Clean("/" + below); below != "/"; below = path.Dir(below) {
				dirs = append(dirs, path.Join(point, below))
			}
			dirs = append(dirs, point)
		}
	}
	return dirs
}

// group is this process's path in a controller's tree. Version 2 names no controller.
func (h Host) group(controller string) string {
	for line := range strings.Lines(h.text("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) == 3 && slices.Contains(strings.Split(fields[1], ","), controller) {
			return fields[2]
		}
	}
	return ""
}

// Throttling is what a container's CPU quota did over some time.
type Throttling struct {
	Quota     float64 `json:"quota_cpus"`
	Periods   int64   `json:"periods"`           // of the scheduler, in which the group ran
	Throttled int64   `json:"throttled_periods"` // in which it used up its quota and was stopped
}

// WatchThrottling returns a function that tells what has happened since: the least quota,
// and the periods of the group that was stopped most. It is zero without a quota.
func (h Host) WatchThrottling() func() Throttling {
	dirs := h.cgroups("cpu")
	var before []Throttling
	for _, dir := range dirs {
		before = append(before, h.throttling(dir))
	}
	return func() (worst Throttling) {
		for i, dir := range dirs {
			now := h.throttling(dir)
			if now.Quota == 0 {
				continue
			}
			if throttled := max(now.Throttled-before[i].Throttled, 0); worst.Quota == 0 || throttled > worst.Throttled {
				worst.Periods, worst.Throttled = max(now.Periods-before[i].Periods, 0), throttled
			}
			if worst.Quota == 0 || now.Quota < worst.Quota {
				worst.Quota = now.Quota
			}
		}
		return worst
	}
}

func (h Host) throttling(dir string) Throttling {
	quota, period, v2 := strings.Cut(h.text(path.Join(dir, "cpu.max")), " ")
	if !v2 {
		quota, period = h.text(path.Join(dir, "cpu.cfs_quota_us")), h.text(path.Join(dir, "cpu.cfs_period_us"))
	}
	if number(period) == 0 {
		return Throttling{}
	}
	count := func(key string) int64 { return number(h.value(path.Join(dir, "cpu.stat"), key, " ")) }
	return Throttling{float64(number(quota)) / float64(number(period)), count("nr_periods"), count("nr_throttled")}
}
