//go:build interop

package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"text/tabwriter"
)

func printSetup(w io.Writer, p plan, sets []dataset, versions []string) {
	fmt.Fprintf(w, "%s, %d CPUs, %s/%s; rounds %d, window %v, seed %d\n\n",
		cpuModel(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, p.rounds, p.window, p.seed)
	for _, s := range sets {
		hash := sha256.New()
		for _, v := range s.values {
			fmt.Fprintln(hash, fieldsOf(v)...)
		}
		fmt.Fprintf(w, "- %s: %d in rotation, hash %.6x\n", s.name, len(s.values), hash.Sum(nil))
	}
	for i, lib := range libraries {
		fmt.Fprintf(w, "- %v: %s\n", lib, versions[i])
	}
	fmt.Fprint(w, "\nTimes are µs per message: the median of the processes, and their range. Speeds are by\n"+
		"CPU time, against the first library of the same language and against Go's encoding/json.\n"+
		"A * marks a row whose warm-up ended before its times had settled, in one process or more.\n\n")
}

func cpuModel() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it, nothing matches
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		return string(match[1])
	}
	return "unknown CPU"
}

// printTable prints the rows as Markdown.
func printTable(w io.Writer, sets []dataset, samples map[row][]sample) error {
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	fmt.Fprintln(table, "| Workload\t| Operation\t| Library\t| CPU\t| Wall\t| Speed in its language\t| Speed against Go\t|")
	fmt.Fprintln(table, "| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t|")
	for _, s := range sets {
		for _, operation := range allOperations {
			for _, lib := range libraries {
				if r := (row{s.name, operation, lib}); samples[r] != nil {
					printRow(table, r, samples)
				}
			}
		}
	}
	return table.Flush()
}

func printRow(w io.Writer, r row, samples map[row][]sample) {
	cpu, wall := summarize(samples[r])
	speed := func(against *language) float64 {
		base, _ := summarize(samples[r.baseline(against)])
		return base.median / cpu.median
	}
	mark := ""
	if slices.ContainsFunc(samples[r], func(s sample) bool { return !s.settled }) {
		mark = " *"
	}
	fmt.Fprintf(w, "| %s\t| %s\t| %v%s\t| %v\t| %v\t| %.2f×\t| %.2f×\t|\n",
		r.workload, r.operation, r.library, mark, cpu, wall, speed(r.library.language), speed(golang))
}

// baseline returns the same row for a language's usual JSON library. That library encodes
// plain values, so its "encode" is the baseline for "build+encode" too.
func (r row) baseline(in *language) row {
	r.library = libraries[slices.IndexFunc(libraries, func(l library) bool { return l.language == in })]
	if r.operation == "build+encode" {
		r.operation = "encode"
	}
	return r
}

type spread struct{ median, low, high float64 }

func summarize(samples []sample) (cpu, wall spread) {
	var cpus, walls []float64
	for _, s := range samples {
		cpus, walls = append(cpus, s.cpu), append(walls, s.wall)
	}
	return spreadOf(cpus), spreadOf(walls)
}

func spreadOf(times []float64) spread {
	slices.Sort(times)
	n := len(times)
	return spread{(times[(n-1)/2] + times[n/2]) / 2, times[0], times[n-1]}
}

func (s spread) String() string {
	return fmt.Sprintf("%s (%s–%s)", micros(s.median), micros(s.low), micros(s.high))
}

// micros gives nanoseconds as microseconds, to three digits or more.
func micros(ns float64) string {
	decimals := 5 - int(math.Log10(max(ns, 1)))
	return strconv.FormatFloat(ns/1000, 'f', max(decimals, 0), 64)
}
