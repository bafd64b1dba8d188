package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
)

// stored is what a message weighs on the producer's wire, or in the memory of Redis.
func (b brokerReport) stored(r load.BrokerRow) float64 {
	if b.kafka {
		return r.Steady.Sides[0].Wire
	}
	return r.Memory
}

// conclusion compares each row with the usual codec in the same variant. As with the calls,
// the headline is about the first sound row, and not about the best.
func (b brokerReport) conclusion() (headline string, blocks []block) {
	weight, who := "memory", "the client"
	if b.kafka {
		weight, who = "wire", "the producer and the consumer together"
	}
	g := b.grid().with(numbers, "codec alone", "with "+b.name(), "throughput", weight)
	var usual load.BrokerRow
	for _, r := range b.Rows {
		if r.Variant != usual.Variant {
			usual = r
			continue
		}
		if usual.Steady == nil || r.Steady == nil {
			continue
		}
		gain, peak := quotient(usual.Busiest().CPU.Mean, r.Busiest().CPU.Mean), 0.0
		if usual.Peak != nil && r.Peak != nil {
			peak = quotient(r.Peak.Throughput.Median, usual.Peak.Throughput.Median)
		}
		tied, speed := usual.Busiest().CPU.Ties(r.Busiest().CPU), known(gain, times)
		if tied {
			speed = "tied"
		}
		addBroker(g, r, known(quotient(b.Result.AloneCPU(usual.Codec), b.Result.AloneCPU(r.Codec)), times), speed, known(peak, times),
			known(quotient(b.stored(r), b.stored(usual)), func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }))
		if headline == "" && gain > 0 && !usual.Flawed() && !r.Flawed() {
			headline = b.gainText(r, usual, gain, tied)
		}
	}
	if len(g.Rows) == 0 {
		return "", nil
	}
	if headline == "" {
		headline = "Every comparison has a side that changed data or had faults, so none wins."
	}
	return headline, []block{g, note(fmt.Sprintf("All against %s. Speeds are by CPU time, with %s that of %s, %s; below 1x is slower.",
		usual.Codec, b.name(), who, b.busiest()))}
}

// busiest says where the CPU was measured by which rows are compared.
func (b brokerReport) busiest() string {
	if b.timed[0].Peak == nil {
		return "at the steady rate"
	}
	return "flat out"
}

// quotient is 0 unless both figures were measured.
func quotient(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

func (b brokerReport) gainText(r, usual load.BrokerRow, gain float64, tied bool) string {
	doing := map[string]string{load.Zstd: " with zstd", load.Set: ", for a set", load.Get: ", for a get"}[r.Variant]
	lead := fmt.Sprintf("In the clients of %s%s, %s", b.name(), doing, r.Codec)
	switch {
	case tied:
		return fmt.Sprintf("%s and %s cannot be told apart.", lead, usual.Codec)
	case gain > 1:
		return fmt.Sprintf("%s saves %.0f%% of the CPU that %s takes.", lead, 100*(1-1/gain), usual.Codec)
	}
	return fmt.Sprintf("%s loses to %s, with %.0f%% more CPU.", lead, usual.Codec, 100*(1/gain-1))
}

func (b brokerReport) charts() []section {
	var cpu, peak, latency, stored []loadBar
	var formats palette
	for _, r := range b.timed {
		f, subject := r.Steady, r.Subject
		subject.Via = r.Variant // which then starts the bar's name
		bar := func(total lab.Estimate, solid float64) loadBar { return loadBar{subject, r.Flawed(), total, solid} }
		cpu = append(cpu, bar(r.Busiest().CPU.Estimate(), r.Busiest().Sides[0].CPU.Mean))
		latency = append(latency, bar(lab.Estimate{Median: f.Latency.P99}, f.Latency.P50))
		if r.Peak != nil {
			peak = append(peak, bar(r.Peak.Throughput, 0))
		}
		if r.Variant != load.Get && b.stored(r) > 0 {
			if !b.kafka {
				subject.Via = b.Via
			}
			stored = append(stored, bar(lab.Estimate{Median: b.stored(r)}, 0))
		}
		if !slices.Contains(formats, r.Format) {
			formats = append(formats, r.Format)
		}
	}
	interval := fmt.Sprintf("The line spans the %.0f%% interval.", 100*lab.Confidence)
	whose, weight, weighed := "That of the client.", "memory per key", "What the server takes for one key with its value."
	if b.kafka {
		whose, weight, weighed = "The solid part is the producer and the faint part the consumer.", "bytes on the wire", "The producer's, for each record at the steady rate."
	}
	sections := []section{
		{b.name() + ": CPU per " + b.unit + ", " + b.busiest(), []block{formats, loadBars(cpu, duration), note("Shorter is better. " + whose + " " + interval + " *Ours.")}},
		{b.name() + ": latency", []block{loadBars(latency, duration), note("P99 at the steady rate, of which the solid part is P50.")}},
	}
	if len(peak) > 0 {
		sections = append(sections, section{b.name() + ": throughput", []block{loadBars(peak, whole), note("The most " + b.unit + "s a second; longer is better. " + interval)}})
	}
	if len(stored) > 0 {
		sections = append(sections, section{b.name() + ": " + weight, []block{loadBars(stored, size), note(weighed)}})
	}
	return sections
}

var brokerColumns = []string{
	"variant", "sent", "missing", "duplicated", "out_of_order", "producer_cpu_ns", "consumer_cpu_ns",
	"payload_bytes", "wire_bytes", "memory_bytes",
}

// records has the account of each row, and then its flows.
func (b brokerReport) records() (records []map[string]string) {
	for _, r := range b.Rows {
		a, account := r.Account, b.record(r.Subject, load.Latency{}, load.Latency{})
		account["variant"], account["phase"] = r.Variant, "account"
		for column, n := range map[string]int{
			"sent": a.Sent, "done": a.Done, "errors": a.Errors, "wrong": a.Wrong, "missing": a.Missing, "duplicated": a.Duplicated, "out_of_order": a.Disordered,
		} {
			account[column] = strconv.Itoa(n)
		}
		records = append(records, account)
		if r.Steady != nil {
			records = append(records, b.flowRecord(r, "steady", r.Steady))
		}
		if r.Peak != nil {
			records = append(records, b.flowRecord(r, "peak", r.Peak))
		}
	}
	return records
}

func (b brokerReport) flowRecord(r load.BrokerRow, phase string, f *load.Flow) map[string]string {
	record := b.record(r.Subject, f.Latency, f.Lag)
	maps.Copy(record, map[string]string{
		"variant": r.Variant, "phase": phase, "done": strconv.Itoa(f.Done), "unsent": strconv.Itoa(f.Unsent), "limit": string(f.Limit),
	})
	for column, v := range map[string]float64{
		"rate": f.Rate, "throughput": f.Throughput.Median, "payload_bytes": f.Payload, "wire_bytes": f.Sides[0].Wire, "memory_bytes": r.Memory,
		f.Sides[0].Name + "_cpu_ns": f.Sides[0].CPU.Mean, f.Sides[1].Name + "_cpu_ns": f.Sides[1].CPU.Mean,
	} {
		if v > 0 {
			record[column] = decimal(v)
		}
	}
	return record
}
