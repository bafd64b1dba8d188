package view

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// stored is the size of a message on the producer's wire, or in the memory of Redis.
func (b brokerReport) stored(r result.BrokerRow) float64 {
	if b.kafka {
		return r.Steady.Sides[0].Wire
	}
	return r.Memory
}

// conclusion compares each row with the baseline codec in the same variant. As with the calls,
// the headline is about the first row without faults, and not about the best.
func (b brokerReport) conclusion() (headline string, blocks []render.Block) {
	sizeTitle, who := "memory", "the client"
	if b.kafka {
		sizeTitle, who = "wire", "the producer and the consumer together"
	}
	g := b.table().With(render.Numbers, "codec alone", "with "+b.name(), "throughput", sizeTitle)
	var baseline result.BrokerRow
	for _, r := range b.Rows {
		if r.Variant != baseline.Variant {
			baseline = r
			continue
		}
		if baseline.Steady == nil || r.Steady == nil {
			continue
		}
		gain, peak := quotient(baseline.Busiest().CPU.Mean, r.Busiest().CPU.Mean), 0.0
		if baseline.Peak != nil && r.Peak != nil {
			peak = quotient(r.Peak.Throughput.Median, baseline.Peak.Throughput.Median)
		}
		tied, speed := baseline.Busiest().CPU.Ties(r.Busiest().CPU), text.Known(gain, text.Times)
		if tied {
			speed = "tied"
		}
		addBroker(g, r, text.Known(quotient(b.Result.AloneCPU(baseline.Codec), b.Result.AloneCPU(r.Codec)), text.Times), speed, text.Known(peak, text.Times),
			text.Known(quotient(b.stored(r), b.stored(baseline)), func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }))
		if headline == "" && gain > 0 && !baseline.Flawed() && !r.Flawed() {
			headline = b.gainText(r, baseline, gain, tied)
		}
	}
	if len(g.Rows) == 0 {
		return "", nil
	}
	if headline == "" {
		headline = "Every comparison has a side that changed data or had faults, so none wins."
	}
	return headline, []render.Block{g, render.Note(fmt.Sprintf("All against %s. Speeds are by CPU time, with %s that of %s, %s; below 1x is slower.",
		baseline.Codec, b.name(), who, b.busiest()))}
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

func (b brokerReport) gainText(r, baseline result.BrokerRow, gain float64, tied bool) string {
	doing := map[string]string{result.Zstd: " with zstd", result.RedisSet: ", for a set", result.RedisGet: ", for a get"}[r.Variant]
	lead := fmt.Sprintf("In the clients of %s%s, %s", b.name(), doing, r.Codec)
	switch {
	case tied:
		return fmt.Sprintf("%s and %s cannot be told apart.", lead, baseline.Codec)
	case gain > 1:
		return fmt.Sprintf("%s saves %.0f%% of the CPU that %s takes.", lead, 100*(1-1/gain), baseline.Codec)
	}
	return fmt.Sprintf("%s loses to %s, with %.0f%% more CPU.", lead, baseline.Codec, 100*(1/gain-1))
}

func (b brokerReport) charts() []render.Section {
	var cpu, peak, latency, stored []render.Bar
	var formats render.Palette
	for _, r := range b.timed {
		f, subject := r.Steady, r.Subject
		subject.Via = r.Variant // which then starts the bar's name
		bar := func(total result.Estimate, solid float64) render.Bar {
			return rowBar(subject, r.Flawed(), total, solid)
		}
		cpu = append(cpu, bar(r.Busiest().CPU.Estimate(), r.Busiest().Sides[0].CPU.Mean))
		latency = append(latency, bar(result.Estimate{Median: f.Latency.P99}, f.Latency.P50))
		if r.Peak != nil {
			peak = append(peak, bar(r.Peak.Throughput, 0))
		}
		if r.Variant != result.RedisGet && b.stored(r) > 0 {
			if !b.kafka {
				subject.Via = b.Via
			}
			stored = append(stored, bar(result.Estimate{Median: b.stored(r)}, 0))
		}
		if !slices.Contains(formats, r.Format) {
			formats = append(formats, r.Format)
		}
	}
	interval := fmt.Sprintf("The line spans the %.0f%% interval.", 100*result.Confidence)
	whose, title, meaning := "That of the client.", "memory per key", "What the server takes for one key with its value."
	if b.kafka {
		whose, title, meaning = "The solid part is the producer and the faint part the consumer.", "bytes on the wire", "The producer's, for each record at the steady rate."
	}
	sections := []render.Section{
		render.NewSection(b.name()+": CPU per "+b.unit+", "+b.busiest(), formats, render.BarChart(cpu, text.Duration), render.Note("Shorter is better. "+whose+" "+interval+" *Ours.")),
		render.NewSection(b.name()+": latency", render.BarChart(latency, text.Duration), render.Note("P99 at the steady rate, of which the solid part is P50.")),
	}
	if len(peak) > 0 {
		sections = append(sections, render.NewSection(b.name()+": throughput", render.BarChart(peak, text.Whole), render.Note("The most "+b.unit+"s a second; longer is better. "+interval)))
	}
	if len(stored) > 0 {
		sections = append(sections, render.NewSection(b.name()+": "+title, render.BarChart(stored, text.Size), render.Note(meaning)))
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
		a, counts := r.Counts, b.record(r.Subject, result.Latency{}, result.Latency{})
		counts["variant"], counts["phase"] = r.Variant, "account"
		for column, n := range map[string]int{
			"sent": a.Sent, "done": a.Done, "errors": a.Errors, "wrong": a.Wrong, "missing": a.Missing, "duplicated": a.Duplicated, "out_of_order": a.Disordered,
		} {
			counts[column] = strconv.Itoa(n)
		}
		records = append(records, counts)
		if r.Steady != nil {
			records = append(records, b.flowRecord(r, "steady", r.Steady))
		}
		if r.Peak != nil {
			records = append(records, b.flowRecord(r, "peak", r.Peak))
		}
	}
	return records
}

func (b brokerReport) flowRecord(r result.BrokerRow, phase string, f *result.Flow) map[string]string {
	record := b.record(r.Subject, f.Latency, f.Lag)
	maps.Copy(record, map[string]string{
		"variant": r.Variant, "phase": phase, "done": strconv.Itoa(f.Done), "unsent": strconv.Itoa(f.Unsent), "limit": string(f.Limit),
	})
	for column, v := range map[string]float64{
		"rate": f.Rate, "throughput": f.Throughput.Median, "payload_bytes": f.Payload, "wire_bytes": f.Sides[0].Wire, "memory_bytes": r.Memory,
		f.Sides[0].Name + "_cpu_ns": f.Sides[0].CPU.Mean, f.Sides[1].Name + "_cpu_ns": f.Sides[1].CPU.Mean,
	} {
		if v > 0 {
			record[column] = render.Decimal(v)
		}
	}
	return record
}
