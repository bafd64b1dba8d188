package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
)

// brokerReport is the part of the report on Kafka or Redis.
type brokerReport struct {
	Load
	*load.Broker
	timed   []load.BrokerRow
	kafka   bool
	unit    string // what is counted
	variant string // the title of that column
}

func (l Load) broker() loadPart {
	if l.Result.Broker == nil {
		return loadPart{}
	}
	b := brokerReport{Load: l, Broker: l.Result.Broker, unit: "command", variant: "command"}
	if b.kafka = b.Via == load.Kafka; b.kafka {
		b.unit, b.variant = "record", "batches"
	}
	b.timed = slices.DeleteFunc(slices.Clone(b.Rows), func(r load.BrokerRow) bool { return r.Steady == nil })
	part := loadPart{tables: []section{b.troubles()}, records: b.records()}
	if len(b.timed) > 0 {
		part.headline, part.conclusion = b.conclusion()
		part.tables = []section{b.steady(), b.capacity(), b.bytes(), b.troubles()}
		part.charts, part.details = b.charts(), []section{b.method()}
	}
	return part
}

func (b brokerReport) name() string { return load.BrokerNames[b.Via] }

func (b brokerReport) grid() *grid { return new(grid).with(names, b.variant, "codec") }

func addBroker(g *grid, r load.BrokerRow, cells ...string) {
	look := plain
	if r.Flawed() {
		look = yellow
	}
	g.Rows = append(g.Rows, row{look, append([]string{r.Variant, loadName(r.Subject, r.Flawed())}, cells...)})
}

// sides are the titles of the columns for the CPU.
func (b brokerReport) sides() []string {
	sides := b.timed[0].Steady.Sides
	return []string{sides[0].Name + " CPU", sides[1].Name + " CPU"}
}

func (b brokerReport) limitText(limit load.Limit) string {
	switch limit {
	case load.ByServer, load.ByClient:
		return limitText[limit]
	case load.ByNeither:
		return "no side was kept busy, so the limit was the server, the network, or other programs on these cores"
	}
	return fmt.Sprintf("the %s was the limit, not the broker", limit)
}

func (b brokerReport) steady() section {
	g := b.grid().with(numbers, "P50", "P99", "P99.9").with(numbers, b.sides()...)
	fewest := b.timed[0].Steady.Latency.Count
	var behind list
	for _, r := range b.timed {
		f := r.Steady
		addBroker(g, r, append(percentiles(f.Latency), cpuEstimate(f.Sides[0].CPU.Estimate()), cpuEstimate(f.Sides[1].CPU.Estimate()))...)
		if fewest = min(fewest, f.Latency.Count); f.Behind() {
			behind = append(behind, fellBehind(r.Label(), f.Throughput.Median, f.Unsent, b.limitText(f.Limit)))
		}
	}
	notes := []string{"*Ours."}
	if slices.ContainsFunc(b.timed, load.BrokerRow.Flawed) {
		notes = append(notes, "†Changed data or had faults.")
	}
	notes = append(notes, "CPU is for one "+b.unit+". Latency runs from the scheduled time")
	if last := &notes[len(notes)-1]; b.kafka {
		*last += " until the consumer has decoded the record, with about 10 ms in which the producer waits to fill a batch."
	} else {
		*last += ". The server's CPU includes its other clients."
	}
	notes = append(notes, tooFew(fewest, b.unit)...)
	title := fmt.Sprintf("%s at %s %ss a second", b.name(), whole(b.timed[0].Steady.Rate), b.unit)
	return section{title, []block{g, behind, note(strings.Join(notes, " "))}}
}

func (b brokerReport) capacity() section {
	g := b.grid().with(numbers, "throughput").with(names, "limit").with(numbers, b.sides()...)
	var limits grouping[load.Limit]
	for _, r := range b.timed {
		if f := r.Peak; f != nil {
			addBroker(g, r, whole(f.Throughput.Median)+" "+spread(f.Throughput), string(f.Limit),
				cpuEstimate(f.Sides[0].CPU.Estimate()), cpuEstimate(f.Sides[1].CPU.Estimate()))
			limits.add(r.Label(), f.Limit)
		}
	}
	if len(g.Rows) == 0 {
		return section{}
	}
	how := fmt.Sprintf("The client has one core, and %d commands always under way.", broker.Connections)
	if b.kafka {
		how = "The producer and the consumer have one core each, and the topic has one partition."
	}
	blocks := []block{g, note(how)}
	for _, limit := range limits {
		rows := plural(len(limit.subjects), "row")
		if len(limits) == 1 {
			rows = "every row"
		}
		if limit.said != load.ByServer {
			blocks = append(blocks, warning(fmt.Sprintf("For %s, %s.", rows, b.limitText(limit.said))))
		}
	}
	return section{fmt.Sprintf("The most %ss a second", b.unit), blocks}
}

// bytes also has the account, in short.
func (b brokerReport) bytes() section {
	g, last := b.grid(), "memory"
	if b.kafka {
		last = "flat out"
	}
	g.with(numbers, "payload", "on the wire", last, "sent", "faults")
	var flattered []string
	for _, r := range b.timed {
		third := r.Memory
		if b.kafka && r.Peak != nil {
			third = r.Peak.Sides[0].Wire
		}
		addBroker(g, r, size(r.Steady.Payload), size(r.Steady.Sides[0].Wire), known(third, size), whole(float64(r.Account.Sent)), whole(float64(r.Account.Faults())))
		for when, f := range map[string]*load.Flow{"at the steady rate": r.Steady, "flat out": r.Peak} {
			if r.Variant == load.Zstd && f != nil && f.Batch > float64(r.Messages) && !slices.Contains(flattered, when) {
				flattered = append(flattered, when)
			}
		}
	}
	blocks := []block{g, note("The wire is both ways, without TCP and IP. Memory is what the server takes for one key with its value. " +
		"A fault is a value that was missing or wrong, or an error.")}
	if b.kafka {
		blocks[1] = note("The wire is the producer's, both ways and without TCP and IP: at the steady rate, and with the larger batches of " +
			"running flat out. A fault is a record that was missing, wrong, duplicated or out of order.")
	}
	if slices.Sort(flattered); len(flattered) > 0 {
		blocks = append(blocks, warning(fmt.Sprintf("There are too few samples to fill a batch %s. Messages repeat within it, "+
			"so zstd looks better there than it will be.", strings.Join(flattered, " or "))))
	}
	return section{"Bytes for each " + b.unit + ", and faults", blocks}
}

// troubles names the rows that did not run, and those with faults.
func (b brokerReport) troubles() section {
	lines := list(b.Failures())
	for _, r := range b.Rows {
		var what []string
		if a := r.Account; a.Faults() > 0 {
			what = append(what, fmt.Sprintf("sent %s: %s", whole(float64(a.Sent)), faultText(a)))
		}
		if r.Steady == nil {
			what = append(what, string(r.Status)+": "+r.Reason)
		}
		if len(what) > 0 {
			lines = append(lines, b.trouble(r.Subject, "("+r.Variant+") "+strings.Join(what, "; ")))
		}
	}
	if len(lines) == 0 {
		return section{}
	}
	return section{"What went wrong with " + b.name(), []block{lines}}
}

func faultText(a load.Account) string {
	var faults []string
	kinds := []string{"missing", "wrong", "duplicated", "out of order", "with an error"}
	for i, n := range []int{a.Missing, a.Wrong, a.Duplicated, a.Disordered, a.Errors} {
		if n > 0 {
			faults = append(faults, whole(float64(n))+" "+kinds[i])
		}
	}
	return strings.Join(faults, ", ")
}

func (b brokerReport) method() section {
	g := b.grid().with(numbers, "messages", "a second", "lag P50", "lag P99")
	if b.kafka {
		g.with(numbers, "in a batch", "fetched")
	}
	for _, r := range b.timed {
		f := r.Steady
		cells := []string{whole(float64(r.Messages)), whole(f.Throughput.Median), known(f.Lag.P50, duration), known(f.Lag.P99, duration)}
		if b.kafka {
			cells = append(cells, known(f.Batch, count), size(f.Sides[1].Wire))
		}
		addBroker(g, r, cells...)
	}
	notes := "Lag is the part of the latency before the sender got to the message."
	if b.kafka {
		notes += " Fetched is the consumer's wire, for each record."
	}
	return section{"Behind the steady rate in " + b.name(), []block{
		paragraph(fmt.Sprintf("The server is %s at %s. Each process of a row has GOMAXPROCS=1, on a machine with %s. Rows take turns, in slices of up to %s.",
			strings.TrimSpace(b.name()+" "+b.Version), b.Addr, plural(b.Result.Cores, "core"), duration(float64(b.Result.Plan.Slice)))),
		g, note(notes),
	}}
}

// tooFew explains the percentiles that are rough or absent, given the fewest times in a row.
func tooFew(fewest int, unit string) (notes []string) {
	if fewest < load.EnoughForP99 {
		notes = append(notes, fmt.Sprintf("~Rough: P99 needs %s %ss.", whole(load.EnoughForP99), unit))
	}
	if fewest < load.EnoughForP999 {
		notes = append(notes, fmt.Sprintf("P99.9 needs %s %ss, and a row had %s.", whole(load.EnoughForP999), unit, whole(float64(fewest))))
	}
	return notes
}
