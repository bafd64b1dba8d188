package advise

import (
	"fmt"
	"math"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A Service describes the program that the messages pass through. With the zero value no
// savings are calculated.
type Service struct {
	// CPUShare is the fraction of its CPU that the current codec takes.
	CPUShare float64
	// Profile gives that share instead, and the mix of reads and writes.
	Profile *cpuprofile.Profile
	// Rate is in messages per second. Each is decoded once and encoded once, or with a Profile
	// goes once through the more frequent of the two.
	Rate   float64
	Prices Prices
}

// Prices turn cores and bytes into money and time.
type Prices struct {
	CoreHour float64 // in dollars
	Gigabyte float64 // sent, in dollars
	LinkMbps float64
}

// DefaultPrices are round figures for a rented core and for traffic between zones.
func DefaultPrices() Prices { return Prices{CoreHour: 0.04, Gigabyte: 0.02, LinkMbps: 1000} }

const (
	secondsPerDay = 24 * 60 * 60
	daysPerYear   = 365
	hoursPerYear  = 24 * daysPerYear
)

// yearlyCost is in dollars, for raw messages. It is zero without a rate.
func (f *candidateSet) yearlyCost(c *candidate) (cpu, total float64) {
	return f.service.traffic("", c.cpu.Median, 0).CostPerYear, f.service.traffic("", c.cpu.Median, c.EncodedBytes).CostPerYear
}

// yearlySaving is what a saves over b.
func (f *candidateSet) yearlySaving(a, b *candidate) float64 {
	return f.service.traffic("", b.cpu.Median-a.cpu.Median, b.EncodedBytes-a.EncodedBytes).CostPerYear
}

// priced reports whether the messages are known to cost money.
func (f *candidateSet) priced() bool {
	_, today := f.yearlyCost(f.current)
	return today > 0
}

// savings returns nil if nothing is known of the service.
func (f *candidateSet) savings(c *candidate) *Savings {
	var s Savings
	var parts []string
	if f.share > 0 {
		s.ServiceCPU = new(f.share * (1 - 1/c.speedup(f.current)))
		parts = append(parts, change(*s.ServiceCPU, percent, "less")+" CPU")
	}
	if f.service.Rate > 0 {
		s.Traffic = f.traffic(c)
		raw := s.Traffic[0]
		parts = append(parts, change(raw.CostPerYear, dollars, "less")+" a year", change(raw.Cores, figure, "fewer")+" cores")
		if raw.BytesPerDay != 0 {
			parts = append(parts, change(raw.BytesPerDay, volume, "less")+" a day")
		}
	}
	if len(parts) == 0 {
		return nil
	}
	s.Summary = phrases(phraseColumns, ", ", parts...)
	return &s
}

func change(saved float64, format func(float64) string, less string) string {
	if saved < 0 {
		less = "more"
	}
	return format(math.Abs(saved)) + " " + less
}

func dollars(amount float64) string {
	if amount < 0 {
		return "-" + dollars(-amount)
	}
	return "$" + inUnits(math.Round(amount), "", "k", "M")
}

// traffic has raw messages first.
func (f *candidateSet) traffic(c *candidate) []Traffic {
	ns := f.current.cpu.Median - c.cpu.Median
	lines := []Traffic{f.service.traffic("none", ns, f.current.EncodedBytes-c.EncodedBytes)}
	for _, compression := range c.Compressed {
		if today, then, ok := f.compressed(c, compression.Name); ok {
			packing := f.mix.Writes * (today.Alone.CPU - then.Alone.CPU)
			if c.Exchange != nil && c.Exchange.SameBytes {
				packing = 0 // the same work, timed twice
			}
			lines = append(lines, f.service.traffic(compression.Name, ns+packing, today.Alone.Bytes-then.Alone.Bytes))
		}
	}
	return lines
}

// traffic scales up what is saved on one message.
func (s Service) traffic(compression string, ns, bytes float64) Traffic {
	t := Traffic{Compression: compression, Cores: s.Rate * ns / 1e9, BytesPerDay: s.Rate * bytes * secondsPerDay}
	if s.Prices.LinkMbps > 0 {
		t.TransferNS = bytes * 8 * 1e3 / s.Prices.LinkMbps
	}
	t.CostPerYear = t.Cores*hoursPerYear*s.Prices.CoreHour + t.BytesPerDay/1e9*daysPerYear*s.Prices.Gigabyte
	return t
}

// compressed finds one algorithm's figures for the current codec and for a candidate.
func (f *candidateSet) compressed(c *candidate, name string) (today, then result.Compression, ok bool) {
	named := func(c result.Compression) bool { return c.Name == name }
	i, k := slices.IndexFunc(f.current.Compressed, named), slices.IndexFunc(c.Compressed, named)
	if i < 0 || k < 0 {
		return today, then, false
	}
	return f.current.Compressed[i], c.Compressed[k], true
}

// formulas works through the savings of one candidate.
func (f *candidateSet) formulas(c *candidate) []string {
	s := f.savings(c)
	if s == nil {
		return nil
	}
	today, then := nanoseconds(f.current.cpu.Median), nanoseconds(c.cpu.Median)
	lines := []string{fmt.Sprintf("Time per message = %s × decode + %s × encode = %s with %s, %s with %s.",
		figure(f.mix.Reads), figure(f.mix.Writes), today, f.current.Name, then, c.Name)}
	if s.ServiceCPU != nil {
		lines = append(lines, fmt.Sprintf("Service CPU saved = share × (1 - new time / old time) = %s × (1 - %s / %s) = %s.",
			percent(f.share), then, today, percent(*s.ServiceCPU)))
	}
	if len(s.Traffic) == 0 {
		return lines
	}
	raw, rate, prices := s.Traffic[0], exact(f.service.Rate), f.service.Prices
	bytes := volume(f.current.EncodedBytes - c.EncodedBytes)
	lines = append(lines,
		fmt.Sprintf("Cores = rate × time saved = %s/s × (%s - %s) = %s.", rate, today, then, figure(raw.Cores)),
		fmt.Sprintf("Bytes a day = rate × bytes saved × %d s = %s/s × %s × %[1]d s = %[4]s.", secondsPerDay, rate, bytes, volume(raw.BytesPerDay)),
		fmt.Sprintf("Transfer time per message = bytes saved × 8 / link = %s × 8 / %s Mbit/s = %s.",
			bytes, exact(prices.LinkMbps), nanoseconds(raw.TransferNS)),
		fmt.Sprintf("Cost a year = %s cores × %d h × $%s + %s GB × %d × $%s = %s.", figure(raw.Cores), hoursPerYear,
			exact(prices.CoreHour), figure(raw.BytesPerDay/1e9), daysPerYear, exact(prices.Gigabyte), dollars(raw.CostPerYear)))
	if len(s.Traffic) > 1 {
		lines = append(lines, "Compressed lines take each message's compressed size, and add the time to compress it, but not to decompress it.")
	}
	return lines
}
