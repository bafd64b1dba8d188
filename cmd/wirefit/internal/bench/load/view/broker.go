package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// brokerReport is the part of the report on Kafka or Redis.
type brokerReport struct {
	Load
	*result.Broker
	timed   []result.BrokerRow
	kafka   bool
	unit    string // what is counted
	variant string // the title of that column
}

func (l Load) broker() part {
	if l.Result.Broker == nil {
		return part{}
	}
	b := brokerReport{Load: l, Broker: l.Result.Broker, unit: "command", variant: "command"}
	if b.kafka = b.Via == codecs.Kafka; b.kafka {
		b.unit, b.variant = "record", "batches"
	}
	b.timed = slices.DeleteFunc(slices.Clone(b.Rows), func(r result.BrokerRow) bool { return r.Steady == nil })
	p := part{tables: []render.Section{b.troubles()}, records: b.records()}
	if len(b.timed) > 0 {
		p.headline, p.conclusion = b.conclusion()
		p.tables = []render.Section{b.steady(), b.capacity(), b.bytes(), b.troubles()}
		p.charts, p.details = b.charts(), []render.Section{b.method()}
	}
	return p
}

func (b brokerReport) name() string { return result.BrokerNames[b.Via] }

func (b brokerReport) table() *render.Table { return render.NewTable(render.Names, b.variant, "codec") }

func addBroker(g *render.Table, r result.BrokerRow, cells ...string) {
	style := render.Plain
	if r.Flawed() {
		style = render.Caution
	}
	g.AddStyled(style, append([]string{r.Variant, rowName(r.Subject, r.Flawed())}, cells...)...)
}

// sides are the titles of the columns for the CPU.
func (b brokerReport) sides() []string {
	sides := b.timed[0].Steady.Sides
	return []string{sides[0].Name + " CPU", sides[1].Name + " CPU"}
}

func (b brokerReport) limitText(limit result.Bottleneck) string {
	switch limit {
	case result.ByServer, result.ByClient:
		return limitText[limit]
	case result.ByNeither:
		return "no side was kept busy, so the limit was the server, the network, or other programs on these cores"
	}
	return fmt.Sprintf("the %s was the limit, not the broker", limit)
}

func (b brokerReport) steady() render.Section {
	g := b.table().With(render.Numbers, "P50", "P99", "P99.9").With(render.Numbers, b.sides()...)
	fewest := b.timed[0].Steady.Latency.Count
	var behind render.List
	for _, r := range b.timed {
		f := r.Steady
		addBroker(g, r, append(percentiles(f.Latency), cpuEstimate(f.Sides[0].CPU.Estimate()), cpuEstimate(f.Sides[1].CPU.Estimate()))...)
		if fewest = min(fewest, f.Latency.Count); f.Behind() {
			behind = append(behind, fellBehind(r.Label(), f.Throughput.Median, f.Unsent, b.limitText(f.Limit)))
		}
	}
	notes := []string{"*Ours."}
	if slices.ContainsFunc(b.timed, result.BrokerRow.Flawed) {
		notes = append(notes, "†Changed data or had faults.")
	}
	notes = append(notes, "CPU is for one "+b.unit+". Latency runs from the scheduled time")
	if last := &notes[len(notes)-1]; b.kafka {
		*last += " until the consumer has decoded the record, with about 10 ms in which the producer waits to fill a batch."
	} else {
		*last += ". The server's CPU includes its other clients."
	}
	notes = append(notes, tooFew(fewest, b.unit)...)
	title := fmt.Sprintf("%s at %s %ss a second", b.name(), text.Whole(b.timed[0].Steady.Rate), b.unit)
	return render.NewSection(title, g, behind, render.Note(strings.Join(notes, " ")))
}

func (b brokerReport) capacity() render.Section {
	g := b.table().With(render.Numbers, "throughput").With(render.Names, "limit").With(render.Numbers, b.sides()...)
	var limits render.Groups[result.Bottleneck]
	for _, r := range b.timed {
		if f := r.Peak; f != nil {
			addBroker(g, r, text.Whole(f.Throughput.Median)+" "+report.Spread(f.Throughput), string(f.Limit),
				cpuEstimate(f.Sides[0].CPU.Estimate()), cpuEstimate(f.Sides[1].CPU.Estimate()))
			limits.Add(r.Label(), f.Limit)
		}
	}
	if len(g.Rows) == 0 {
		return render.Section{}
	}
	how := fmt.Sprintf("The client has one core, and %d commands always under way.", protocol.RedisConnections)
	if b.kafka {
		how = "The producer and the consumer have one core each, and the topic has one partition."
	}
	blocks := []render.Block{g, render.Note(how)}
	for _, limit := range limits {
		rows := text.Count(len(limit.Names), "row")
		if len(limits) == 1 {
			rows = "every row"
		}
		if limit.Key != result.ByServer {
			blocks = append(blocks, render.Warning(fmt.Sprintf("For %s, %s.", rows, b.limitText(limit.Key))))
		}
	}
	return render.NewSection(fmt.Sprintf("The most %ss a second", b.unit), blocks...)
}

// bytes also counts the messages sent, and the faults.
func (b brokerReport) bytes() render.Section {
	g, last := b.table(), "memory"
	if b.kafka {
		last = "flat out"
	}
	g.With(render.Numbers, "payload", "on the wire", last, "sent", "faults")
	var repeating []string
	for _, r := range b.timed {
		third := r.Memory
		if b.kafka && r.Peak != nil {
			third = r.Peak.Sides[0].Wire
		}
		addBroker(g, r, text.Size(r.Steady.Payload), text.Size(r.Steady.Sides[0].Wire), text.Known(third, text.Size), text.Whole(float64(r.Counts.Sent)), text.Whole(float64(r.Counts.Faults())))
		for when, f := range map[string]*result.Flow{"at the steady rate": r.Steady, "flat out": r.Peak} {
			if r.Variant == result.Zstd && f != nil && f.Batch > float64(r.Messages) && !slices.Contains(repeating, when) {
				repeating = append(repeating, when)
			}
		}
	}
	blocks := []render.Block{g, render.Note("The wire is both ways, without TCP and IP. Memory is what the server takes for one key with its value. " +
		"A fault is a value that was missing or wrong, or an error.")}
	if b.kafka {
		blocks[1] = render.Note("The wire is the producer's, both ways and without TCP and IP: at the steady rate, and with the larger batches of " +
			"running flat out. A fault is a record that was missing, wrong, duplicated or out of order.")
	}
	if slices.Sort(repeating); len(repeating) > 0 {
		blocks = append(blocks, render.Warning(fmt.Sprintf("There are too few samples to fill a batch %s. Messages repeat within it, "+
			"so zstd looks better there than it will be.", strings.Join(repeating, " or "))))
	}
	return render.NewSection("Bytes for each "+b.unit+", and faults", blocks...)
}

// troubles names the rows that did not run, and those with faults.
func (b brokerReport) troubles() render.Section {
	lines := render.List(b.Failures())
	for _, r := range b.Rows {
		var what []string
		if a := r.Counts; a.Faults() > 0 {
			what = append(what, fmt.Sprintf("sent %s: %s", text.Whole(float64(a.Sent)), faultText(a)))
		}
		if r.Steady == nil {
			what = append(what, string(r.Status)+": "+r.Reason)
		}
		if len(what) > 0 {
			lines = append(lines, b.trouble(r.Subject, "("+r.Variant+") "+strings.Join(what, "; ")))
		}
	}
	if len(lines) == 0 {
		return render.Section{}
	}
	return render.NewSection("What went wrong with "+b.name(), lines)
}

func faultText(a result.Counts) string {
	var faults []string
	kinds := []string{"missing", "wrong", "duplicated", "out of order", "with an error"}
	for i, n := range []int{a.Missing, a.Wrong, a.Duplicated, a.Disordered, a.Errors} {
		if n > 0 {
			faults = append(faults, text.Whole(float64(n))+" "+kinds[i])
		}
	}
	return strings.Join(faults, ", ")
}

func (b brokerReport) method() render.Section {
	g := b.table().With(render.Numbers, "messages", "a second", "lag P50", "lag P99")
	if b.kafka {
		g.With(render.Numbers, "in a batch", "fetched")
	}
	for _, r := range b.timed {
		f := r.Steady
		cells := []string{text.Whole(float64(r.Messages)), text.Whole(f.Throughput.Median), text.Known(f.Lag.P50, text.Duration), text.Known(f.Lag.P99, text.Duration)}
		if b.kafka {
			cells = append(cells, text.Known(f.Batch, text.Short), text.Size(f.Sides[1].Wire))
		}
		addBroker(g, r, cells...)
	}
	notes := "Lag is the part of the latency before the sender got to the message."
	if b.kafka {
		notes += " Fetched is the consumer's wire, for each record."
	}
	server := strings.TrimSpace(b.name()+" "+b.Version) + " at " + b.Addr
	if b.TLS {
		server += ", over TLS, which counts in CPU and not in bytes"
	}
	if b.MaxBatch > 0 {
		notes += " The topic takes batches of up to " + text.Size(float64(b.MaxBatch)) + "."
	}
	return render.NewSection("Behind the steady rate in "+b.name(),
		render.Paragraph(fmt.Sprintf("The server is %s. Each process of a row has GOMAXPROCS=1, on a machine with %s. Rows take turns, in slices of up to %s.",
			server, text.Count(b.Result.Cores, "core"), text.Duration(float64(b.Result.Plan.Slice)))),
		g, render.Note(notes),
	)
}

// tooFew explains the percentiles that are rough or absent, given the fewest times in a row.
func tooFew(fewest int, unit string) (notes []string) {
	if fewest < result.EnoughForP99 {
		notes = append(notes, fmt.Sprintf("~Rough: P99 needs %s %ss.", text.Whole(result.EnoughForP99), unit))
	}
	if fewest < result.EnoughForP999 {
		notes = append(notes, fmt.Sprintf("P99.9 needs %s %ss, and a row had %s.", text.Whole(result.EnoughForP999), unit, text.Whole(float64(fewest))))
	}
	return notes
}
