package machine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// CPUs is a set of their numbers, in rising order.
type CPUs []int

// ParseCPUs reads a list such as "0,2-5", as taskset and the kernel write it.
func ParseCPUs(list string) (CPUs, error) {
	var cpus CPUs
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 16)
		last, lastErr := strconv.ParseUint(to, 10, 16)
		if firstErr != nil || lastErr != nil || last < first {
			return nil, errors.New("want the numbers of CPUs, such as 2,3 or 4-7")
		}
		for cpu := first; cpu <= last; cpu++ {
			cpus = append(cpus, int(cpu))
		}
	}
	slices.Sort(cpus)
	return slices.Compact(cpus), nil
}

// String is the inverse of [ParseCPUs].
func (c CPUs) String() string {
	var items []string
	for len(c) > 0 {
		n := 1
		for n < len(c) && c[n] == c[0]+n {
			n++
		}
		item := strconv.Itoa(c[0])
		if n > 1 {
			item += "-" + strconv.Itoa(c[n-1])
		}
		items, c = append(items, item), c[n:]
	}
	return strings.Join(items, ",")
}

// A Size is an amount of memory in bytes.
type Size int64

var sizeUnits = map[string]float64{
	"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
}

// ParseSize reads a size such as "512MiB" or "1.5 GB". Only 0 needs no unit.
func ParseSize(text string) (Size, error) {
	unit := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	scale, known := sizeUnits[strings.ToLower(strings.TrimSpace(unit))]
	switch {
	case err != nil || !known && text != "0":
		return 0, errors.New("want a size with its unit, such as 512MiB or 2GiB")
	case n*scale > 1<<50:
		return 0, errors.New("no machine has that much memory")
	}
	return Size(n * scale), nil
}

// String rounds to a tenth of a binary unit.
func (s Size) String() string {
	n, units := float64(s), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for n >= 1024 && len(units) > 1 {
		n, units = n/1024, units[1:]
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", n), ".0") + " " + units[0]
}
