package view

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// callReport is the part of the report on HTTP, gRPC and Connect.
type callReport struct {
	Load
	*result.Calls
	timed []result.CallRow
}

func (l Load) calls() part {
	if l.Result.Calls == nil {
		return part{}
	}
	c := callReport{Load: l, Calls: l.Result.Calls}
	c.timed = slices.DeleteFunc(slices.Clone(c.Rows), func(r result.CallRow) bool { return r.Steady == nil })
	p := part{tables: []render.Section{c.troubles()}, records: c.records()}
	if len(c.timed) > 0 {
		p.headline, p.conclusion = c.conclusion()
		p.tables = []render.Section{c.steady(), c.capacity(), c.troubles()}
		p.charts, p.details = c.charts(), []render.Section{c.steps(), c.method()}
	}
	return p
}

func callTable() *render.Table { return render.NewTable(render.Names, "via", "codec") }

func addCall(g *render.Table, r result.CallRow, cells ...[]string) {
	style := render.Plain
	if r.Flawed() {
		style = render.Caution
	}
	g.AddStyled(style, append([]string{r.Via, rowName(r.Subject, r.Flawed())}, slices.Concat(cells...)...)...)
}

// failed counts the requests that had no correct response.
func failed(s result.Step) string { return text.Whole(float64(s.Faults() + s.Unsent)) }

func (c callReport) steady() render.Section {
	g := callTable().With(render.Numbers, "P50", "P99", "P99.9", "server CPU", "client CPU", "bytes", "failed")
	fewest, lag := c.timed[0].Steady.Latency.Count, 0.0
	var behind render.List
	for _, r := range c.timed {
		s := *r.Steady
		addCall(g, r, percentiles(s.Latency), []string{cpuEstimate(s.ServerCPU.Estimate()), text.Duration(s.ClientCPU.Mean), text.ShortExact(s.RequestBytes + s.ResponseBytes), failed(s)})
		if fewest = min(fewest, s.Latency.Count); s.Behind() {
			behind = append(behind, fellBehind(r.Label(), s.Throughput.Median, s.Unsent, limitText[c.LimitOf(s)]))
		} else {
			lag = max(lag, s.Lag.P50)
		}
	}
	notes := []string{"*Ours. CPU and bytes are for one request and its response. Latency runs from the scheduled time."}
	if slices.ContainsFunc(c.timed, result.CallRow.Flawed) {
		notes[0] = strings.Replace(notes[0], " ", " †Changed data or had faults. ", 1)
	}
	if lag > 0 {
		notes = append(notes, fmt.Sprintf("The client's own lateness is up to %s of P50.", text.Duration(lag)))
	}
	notes = append(notes, tooFew(fewest, "request")...)
	return render.NewSection(fmt.Sprintf("At %s requests a second", text.Whole(c.timed[0].Steady.Rate)), g, behind, render.Note(strings.Join(notes, " ")))
}

func fellBehind(label string, throughput float64, unsent int, limit string) string {
	line := fmt.Sprintf("%s fell behind, at %s a second", label, text.Whole(throughput))
	if unsent == 0 {
		return line + ": " + limit + "."
	}
	return fmt.Sprintf("%s, with %s never sent: %s. Its latencies are lower bounds.", line, text.Whole(float64(unsent)), limit)
}

// cpuEstimate allows for a CPU clock that was too coarse to move.
func cpuEstimate(e result.Estimate) string {
	if e.Median == 0 {
		return "-"
	}
	return report.Estimate(e)
}

var limitText = map[result.Bottleneck]string{
	result.ByServer:  "the server was the limit",
	result.ByClient:  "the client was the limit, not the server",
	result.ByNeither: "neither side was kept busy, so other programs took the cores or the two waited for each other",
}

func (c callReport) capacity() render.Section {
	g := callTable().With(render.Numbers, "throughput").With(render.Names, "limit").With(render.Numbers, "server alone", "P99 bends at", "failed")
	var limits render.Groups[result.Bottleneck]
	for _, r := range c.timed {
		if r.Peak == nil || r.Peak.Throughput.Median == 0 {
			continue
		}
		alone := "-"
		if cpu := r.Peak.ServerCPU.Mean; cpu > 0 {
			alone = text.Whole(float64(c.ServerCores) * 1e9 / cpu)
		}
		addCall(g, r, []string{text.Whole(r.Peak.Throughput.Median) + " " + report.Spread(r.Peak.Throughput), string(r.Limit), alone, bendText(r), failed(*r.Peak)})
		limits.Add(r.Label(), r.Limit)
	}
	if len(g.Rows) == 0 {
		return render.Section{}
	}
	blocks := []render.Block{g, render.Note(fmt.Sprintf("Throughput is with %d requests always under way. Server alone is what its %s could serve at that CPU "+
		"per request. From the bend on, P99 is over %d times what it was, or the row falls behind.",
		c.timed[0].InFlight, text.Count(c.ServerCores, "core"), result.BendFactor))}
	for _, limit := range limits {
		rows := strings.Join(limit.Names, ", ")
		if len(limits) == 1 {
			rows = "every row"
		}
		if limit.Key != result.ByServer {
			blocks = append(blocks, render.Warning(fmt.Sprintf("For %s, %s.", rows, limitText[limit.Key])))
		}
	}
	return render.NewSection("The most requests a second", blocks...)
}

func bendText(r result.CallRow) string {
	if r.Bend > 0 || len(r.Steps) == 0 {
		return text.Known(r.Bend, text.Whole)
	}
	return "not by " + text.Whole(r.Steps[len(r.Steps)-1].Rate)
}

// troubles names the rows that did not run, and those with faults.
func (c callReport) troubles() render.Section {
	var lines render.List
	for _, r := range c.Rows {
		if errors, wrong := r.Faults(); r.Steady == nil {
			lines = append(lines, c.trouble(r.Subject, string(r.Status)+": "+r.Reason))
		} else if errors+wrong > 0 {
			lines = append(lines, c.trouble(r.Subject, fmt.Sprintf("had %s and %s", text.Count(errors, "error"), text.Count(wrong, "wrong response"))))
		}
	}
	if len(lines) == 0 {
		return render.Section{}
	}
	return render.NewSection("What went wrong", lines)
}

func (c callReport) steps() render.Section {
	g := callTable().With(render.Numbers, "rate", "served", "P50", "P99", "P99.9", "lag P99", "failed").With(render.Names, "")
	for _, r := range c.timed {
		for _, s := range r.Steps {
			mark := ""
			if s.Rate == r.Bend {
				mark = "bend"
			}
			addCall(g, r, []string{text.Whole(s.Rate), text.Whole(s.Throughput.Median)}, percentiles(s.Latency), []string{text.Known(s.Lag.P99, text.Duration), failed(s), mark})
		}
	}
	if len(g.Rows) == 0 {
		return render.Section{}
	}
	return render.NewSection("Step by step", g, render.Note(fmt.Sprintf("Rates are a second. Lag is the part of the latency before the client "+
		"started the request. P99 is rough (~) below %s requests, and P99.9 needs %s.", text.Whole(result.EnoughForP99), text.Whole(result.EnoughForP999))))
}

func (c callReport) method() render.Section {
	g := callTable().With(render.Numbers, "messages", "requests", "served", "bytes in", "bytes out", "lag P50", "lag P99")
	for _, r := range c.timed {
		s := r.Steady
		addCall(g, r, []string{
			text.Whole(float64(r.Messages)), text.Whole(float64(s.Done + s.Faults() + s.Unsent)), text.Whole(s.Throughput.Median),
			text.ShortExact(s.RequestBytes), text.ShortExact(s.ResponseBytes), text.Known(s.Lag.P50, text.Duration), text.Known(s.Lag.P99, text.Duration),
		})
	}
	return render.NewSection("Behind the steady rate",
		render.Paragraph(fmt.Sprintf("Each row is a server with GOMAXPROCS=%d and a client with GOMAXPROCS=%d, on loopback and without TLS, on a machine "+
			"with %s. The server decodes each request and encodes it as its response. Rows take turns, in slices of %s. "+
			"Each codec works on the type that it takes, with no conversion to another.",
			c.ServerCores, c.ClientCores, text.Count(c.Result.Cores, "core"), text.Duration(float64(c.Result.Plan.Slice)))),
		g, render.Note("Bytes are counted at the server's connections: with headers and frames, without TCP and IP."),
	)
}

var callColumns = []string{"server_cpu_ns", "client_cpu_ns", "request_bytes", "response_bytes", "limit", "bend"}

func (c callReport) records() (records []map[string]string) {
	for _, r := range c.Rows {
		if r.Steady == nil {
			records = append(records, c.record(r.Subject, result.Latency{}, result.Latency{}))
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

func (c callReport) stepRecord(r result.CallRow, phase string, s result.Step) map[string]string {
	record := c.record(r.Subject, s.Latency, s.Lag)
	maps.Copy(record, map[string]string{
		"phase": phase, "rate": render.Decimal(s.Rate), "throughput": render.Decimal(s.Throughput.Median),
		"done": strconv.Itoa(s.Done), "errors": strconv.Itoa(s.Errors), "wrong": strconv.Itoa(s.Wrong), "unsent": strconv.Itoa(s.Unsent),
		"server_cpu_ns": render.Decimal(s.ServerCPU.Mean), "client_cpu_ns": render.Decimal(s.ClientCPU.Mean),
		"request_bytes": render.Decimal(s.RequestBytes), "response_bytes": render.Decimal(s.ResponseBytes),
	})
	return record
}
