package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
)

// callReport is the part of the report on HTTP and gRPC.
type callReport struct {
	Load
	*load.Calls
	timed []load.CallRow
}

func (l Load) calls() loadPart {
	if l.Result.Calls == nil {
		return loadPart{}
	}
	c := callReport{Load: l, Calls: l.Result.Calls}
	c.timed = slices.DeleteFunc(slices.Clone(c.Rows), func(r load.CallRow) bool { return r.Steady == nil })
	part := loadPart{tables: []section{c.troubles()}, records: c.records()}
	if len(c.timed) > 0 {
		part.headline, part.conclusion = c.conclusion()
		part.tables = []section{c.steady(), c.capacity(), c.troubles()}
		part.charts, part.details = c.charts(), []section{c.steps(), c.method()}
	}
	return part
}

func callGrid() *grid { return new(grid).with(names, "via", "codec") }

func addCall(g *grid, r load.CallRow, cells ...[]string) {
	look := plain
	if r.Flawed() {
		look = yellow
	}
	g.Rows = append(g.Rows, row{look, append([]string{r.Via, loadName(r.Subject, r.Flawed())}, slices.Concat(cells...)...)})
}

// failed counts the requests that had no correct response.
func failed(s load.Step) string { return whole(float64(s.Faults() + s.Unsent)) }

func (c callReport) steady() section {
	g := callGrid().with(numbers, "P50", "P99", "P99.9", "server CPU", "client CPU", "bytes", "failed")
	fewest, lag := c.timed[0].Steady.Latency.Count, 0.0
	var behind list
	for _, r := range c.timed {
		s := *r.Steady
		addCall(g, r, percentiles(s.Latency), []string{cpuEstimate(s.ServerCPU.Estimate()), duration(s.ClientCPU.Mean), byteCount(s.RequestBytes + s.ResponseBytes), failed(s)})
		if fewest = min(fewest, s.Latency.Count); s.Behind() {
			behind = append(behind, fellBehind(r.Label(), s.Throughput.Median, s.Unsent, limitText[c.LimitOf(s)]))
		} else {
			lag = max(lag, s.Lag.P50)
		}
	}
	notes := []string{"*Ours. CPU and bytes are for one request and its response. Latency runs from the scheduled time."}
	if slices.ContainsFunc(c.timed, load.CallRow.Flawed) {
		notes[0] = strings.Replace(notes[0], " ", " †Changed data or had faults. ", 1)
	}
	if lag > 0 {
		notes = append(notes, fmt.Sprintf("The client's own lateness is up to %s of P50.", duration(lag)))
	}
	notes = append(notes, tooFew(fewest, "request")...)
	return section{fmt.Sprintf("At %s requests a second", whole(c.timed[0].Steady.Rate)), []block{g, behind, note(strings.Join(notes, " "))}}
}

func fellBehind(label string, throughput float64, unsent int, limit string) string {
	text := fmt.Sprintf("%s fell behind, at %s a second", label, whole(throughput))
	if unsent == 0 {
		return text + ": " + limit + "."
	}
	return fmt.Sprintf("%s, with %s never sent: %s. Its latencies are lower bounds.", text, whole(float64(unsent)), limit)
}

// cpuEstimate allows for a CPU clock that was too coarse to move.
func cpuEstimate(e lab.Estimate) string {
	if e.Median == 0 {
		return "-"
	}
	return estimate(e)
}

var limitText = map[load.Limit]string{
	load.ByServer:  "the server was the limit",
	load.ByClient:  "the client was the limit, not the server",
	load.ByNeither: "neither side was kept busy, so other programs took the cores or the two waited for each other",
}

func (c callReport) capacity() section {
	g := callGrid().with(numbers, "throughput").with(names, "limit").with(numbers, "server alone", "P99 bends at", "failed")
	var limits grouping[load.Limit]
	for _, r := range c.timed {
		if r.Peak == nil || r.Peak.Throughput.Median == 0 {
			continue
		}
		alone := "-"
		if cpu := r.Peak.ServerCPU.Mean; cpu > 0 {
			alone = whole(float64(c.ServerCores) * 1e9 / cpu)
		}
		addCall(g, r, []string{whole(r.Peak.Throughput.Median) + " " + spread(r.Peak.Throughput), string(r.Limit), alone, bendText(r), failed(*r.Peak)})
		limits.add(r.Label(), r.Limit)
	}
	if len(g.Rows) == 0 {
		return section{}
	}
	blocks := []block{g, note(fmt.Sprintf("Throughput is with %d requests always under way. Server alone is what its %s could serve at that CPU "+
		"per request. From the bend on, P99 is over %d times what it was, or the row falls behind.",
		c.timed[0].InFlight, plural(c.ServerCores, "core"), load.BendFactor))}
	for _, limit := range limits {
		rows := strings.Join(limit.subjects, ", ")
		if len(limits) == 1 {
			rows = "every row"
		}
		if limit.said != load.ByServer {
			blocks = append(blocks, warning(fmt.Sprintf("For %s, %s.", rows, limitText[limit.said])))
		}
	}
	return section{"The most requests a second", blocks}
}

func bendText(r load.CallRow) string {
	if r.Bend > 0 || len(r.Steps) == 0 {
		return known(r.Bend, whole)
	}
	return "not by " + whole(r.Steps[len(r.Steps)-1].Rate)
}

// troubles names the rows that did not run, and those with faults.
func (c callReport) troubles() section {
	var lines list
	for _, r := range c.Rows {
		if errors, wrong := r.Faults(); r.Steady == nil {
			lines = append(lines, c.trouble(r.Subject, string(r.Status)+": "+r.Reason))
		} else if errors+wrong > 0 {
			lines = append(lines, c.trouble(r.Subject, fmt.Sprintf("had %s and %s", plural(errors, "error"), plural(wrong, "wrong response"))))
		}
	}
	if len(lines) == 0 {
		return section{}
	}
	return section{"What went wrong", []block{lines}}
}

func (c callReport) steps() section {
	g := callGrid().with(numbers, "rate", "served", "P50", "P99", "P99.9", "lag P99", "failed").with(names, "")
	for _, r := range c.timed {
		for _, s := range r.Steps {
			mark := ""
			if s.Rate == r.Bend {
				mark = "bend"
			}
			addCall(g, r, []string{whole(s.Rate), whole(s.Throughput.Median)}, percentiles(s.Latency), []string{known(s.Lag.P99, duration), failed(s), mark})
		}
	}
	if len(g.Rows) == 0 {
		return section{}
	}
	return section{"Step by step", []block{g, note(fmt.Sprintf("Rates are a second. Lag is the part of the latency before the client "+
		"started the request. P99 is rough (~) below %s requests, and P99.9 needs %s.", whole(load.EnoughForP99), whole(load.EnoughForP999)))}}
}

func (c callReport) method() section {
	g := callGrid().with(numbers, "messages", "requests", "served", "bytes in", "bytes out", "lag P50", "lag P99")
	for _, r := range c.timed {
		s := r.Steady
		addCall(g, r, []string{
			whole(float64(r.Messages)), whole(float64(s.Done + s.Faults() + s.Unsent)), whole(s.Throughput.Median),
			byteCount(s.RequestBytes), byteCount(s.ResponseBytes), known(s.Lag.P50, duration), known(s.Lag.P99, duration),
		})
	}
	return section{"Behind the steady rate", []block{
		paragraph(fmt.Sprintf("Each row is a server with GOMAXPROCS=%d and a client with GOMAXPROCS=%d, on loopback and without TLS, on a machine "+
			"with %s. The server decodes each request and encodes it as its response. Rows take turns, in slices of %s. "+
			"Each codec works on the type that it takes, with no conversion to another.",
			c.ServerCores, c.ClientCores, plural(c.Result.Cores, "core"), duration(float64(c.Result.Plan.Slice)))),
		g, note("Bytes are counted at the server's connections: with headers and frames, without TCP and IP."),
	}}
}

var callColumns = []string{"server_cpu_ns", "client_cpu_ns", "request_bytes", "response_bytes", "limit", "bend"}

func (c callReport) records() (records []map[string]string) {
	for _, r := range c.Rows {
		if r.Steady == nil {
			records = append(records, c.record(r.Subject, load.Latency{}, load.Latency{}))
			continue
		}
		records = append(records, c.stepRecord(r, "steady", *r.Steady))
		if r.Peak != nil {
			peak := c.stepRecord(r, "peak", *r.Peak)
			peak["rate"], peak["limit"] = "", string(r.Limit)
			records = append(records, peak)
		}
		for _, s := range r.Steps {
			step := c.stepRecord(r, "step", s)
			step["bend"] = strconv.FormatBool(s.Rate == r.Bend)
			records = append(records, step)
		}
	}
	return records
}

func (c callReport) stepRecord(r load.CallRow, phase string, s load.Step) map[string]string {
	record := c.record(r.Subject, s.Latency, s.Lag)
	maps.Copy(record, map[string]string{
		"phase": phase, "rate": decimal(s.Rate), "throughput": decimal(s.Throughput.Median),
		"done": strconv.Itoa(s.Done), "errors": strconv.Itoa(s.Errors), "wrong": strconv.Itoa(s.Wrong), "unsent": strconv.Itoa(s.Unsent),
		"server_cpu_ns": decimal(s.ServerCPU.Mean), "client_cpu_ns": decimal(s.ClientCPU.Mean),
		"request_bytes": decimal(s.RequestBytes), "response_bytes": decimal(s.ResponseBytes),
	})
	return record
}
