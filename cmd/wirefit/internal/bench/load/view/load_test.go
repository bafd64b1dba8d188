package view

import (
	"encoding/csv"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report/reporttest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
)

func madeUpCost(ns float64) result.Cost {
	e := reporttest.Figures(ns, 0).CPU
	return result.Cost{Mean: ns, Low: e.Low, High: e.High, Rounds: e.Rounds}
}

func madeUpStep(rate, served, cpu, p99 float64) result.Step {
	n := int(2 * served)
	s := result.Step{
		Rate: rate, Throughput: reporttest.Figures(served, 0).CPU, Done: n,
		ServerCPU: madeUpCost(cpu), ClientCPU: madeUpCost(1.2 * cpu), ServerBusy: 1.9, ClientBusy: 2.3,
	}
	if rate > 0 {
		s.Latency, s.Lag = result.Latency{Count: n, P50: 3 * cpu, P99: p99, Max: 3 * p99}, result.Latency{Count: n, P50: 2e4, P99: p99 / 2, Max: p99}
	}
	if rate > 0 && n >= result.EnoughForP999 {
		s.Latency.P999 = 2 * p99
	}
	return s
}

func madeUpCall(via, codec, format string, cpu, bytes float64) result.CallRow {
	peak := 2e9 / cpu
	r := result.CallRow{
		Subject:  result.Subject{Via: via, Codec: codec, Format: format, Ours: strings.HasPrefix(codec, "wirefit/"), Status: result.OK},
		Messages: 2000, InFlight: 64, Limit: result.ByServer, Bend: 0.75 * peak,
		Steady: new(madeUpStep(8000, 8000, cpu, 30*cpu)), Peak: new(madeUpStep(0, peak, cpu, 0)),
	}
	r.Steady.RequestBytes, r.Steady.ResponseBytes = bytes+130, bytes+110
	for i, p99 := range []float64{2e6, 3e6, 2e7, 2e8} {
		rate := peak * float64(i+1) / 4
		r.Steps = append(r.Steps, madeUpStep(rate, min(rate, 0.85*peak), cpu, p99))
	}
	r.Steps[3].Unsent = 1200
	return r
}

// madeUpLoad is a default run in which ours wins over HTTP and loses over gRPC.
func madeUpLoad() Load {
	alone, _ := reporttest.Bench()
	rows := []result.CallRow{
		madeUpCall(codecs.HTTP, "encoding/json", codecs.JSON, 100e3, 1180),
		madeUpCall(codecs.HTTP, "wirefit/json", codecs.JSON, 80e3, 1180),
		madeUpCall(codecs.HTTP, "wirefit/msgpack", codecs.MessagePack, 62.5e3, 930),
		madeUpCall(codecs.HTTP, "wirefit/proto", codecs.Protobuf, 62.5e3, 470),
		madeUpCall(codecs.GRPC, "protobuf-go", codecs.Protobuf, 40e3, 370),
		madeUpCall(codecs.GRPC, "wirefit/proto", codecs.Protobuf, 50e3, 370),
	}
	rows[2].Steady.Errors, rows[2].Problem = 3, "400 Bad Request: no such coupon SAVE"+reporttest.Secret
	rows[4].Limit, rows[4].Bend = result.ByClient, 0
	alone.Codecs = slices.DeleteFunc(alone.Codecs, func(m result.Measurement) bool {
		return !slices.ContainsFunc(rows, func(r result.CallRow) bool { return r.Codec == m.Name })
	})
	return Load{Result: &result.Load{
		Kind: "load", Version: result.Version, Plan: result.LoadPlan{Via: []string{codecs.HTTP, codecs.GRPC}, Slice: time.Second / 2}, Cores: 8,
		Alone: alone, Calls: &result.Calls{ServerCores: 2, ClientCores: 6, Rows: rows},
	}}
}

// awkwardLoad has awkward text wherever the user's may go, and the widest figures.
func awkwardLoad() Load {
	l := madeUpLoad()
	l.Full, l.ShowValues = true, true
	l.Result.Alone.Input.Name, l.Result.Warnings = rendertest.Awkward, []string{rendertest.Awkward}
	rows := l.Result.Calls.Rows
	rows[2].Problem = rendertest.Awkward
	rows[3] = result.CallRow{Subject: result.Subject{Via: codecs.HTTP, Codec: "=" + rendertest.Awkward, Status: result.Failed, Reason: "@" + rendertest.Awkward, Problem: rendertest.Awkward}}
	rows[5].Codec, rows[5].Status = "wirefit/proto-generated", result.Changed
	rows[5].Steady.Latency.Count, rows[5].Steady.Unsent, rows[5].Steps[3].Unsent = 900, 99_999, 524_288
	return l
}

func loadWriters(l Load) map[string]func(io.Writer) error {
	return map[string]func(io.Writer) error{
		"text": func(w io.Writer) error { return l.WriteText(w, false) },
		"json": result.File{Load: l.Result}.Write, "html": l.WriteHTML, "markdown": l.WriteMarkdown, "csv": l.WriteCSV,
	}
}

func TestLoadGolden(t *testing.T) {
	l := madeUpLoad()
	rendertest.CheckGolden(t, "load.txt", rendertest.Terminal(t, l.WriteText))
	l.Full = true
	rendertest.CheckGolden(t, "load-full.md", rendertest.Output(t, l.WriteMarkdown))
}

func TestLoadHeadline(t *testing.T) {
	for want, change := range map[string]func(rows []result.CallRow) []result.CallRow{
		"In the HTTP server it saves 20% of the CPU, so 26% of the gain survives.": func(rows []result.CallRow) []result.CallRow { return rows },
		"In the gRPC server it loses, with 25% more CPU.":                          func(rows []result.CallRow) []result.CallRow { return rows[4:] },
		"In the HTTP server the two cannot be told apart.": func(rows []result.CallRow) []result.CallRow {
			rows[1].Steady.ServerCPU = madeUpCost(99.5e3)
			return rows
		},
		"Alone, wirefit/proto is": func(rows []result.CallRow) []result.CallRow {
			rows[1].Status = result.Changed // and the next has errors
			return rows
		},
		"so none wins": func(rows []result.CallRow) []result.CallRow {
			rows[1].Steps[0].Wrong = 1
			return rows[:3]
		},
		"No two rows could be compared.": func(rows []result.CallRow) []result.CallRow {
			rows[0].Status, rows[0].Steady = result.Failed, nil
			return rows[:4]
		},
	} {
		l := madeUpLoad()
		l.Result.Calls.Rows = change(l.Result.Calls.Rows)
		rendertest.CheckContains(t, l.parts().headline, want)
	}
}

func TestLoadSaysWhatLimitsItsFigures(t *testing.T) {
	l := madeUpLoad()
	l.Result.Calls.Rows = l.Result.Calls.Rows[:1]
	s := madeUpStep(8000, 400, 1e5, 1e9)
	s.Unsent, s.ClientBusy = 15_200, 5.9
	l.Result.Calls.Rows[0].Steady = &s
	rendertest.CheckContains(t, strings.Join(strings.Fields(rendertest.Terminal(t, l.WriteText)), " "),
		"~1.00 s -", "fell behind, at 402 a second, with 15,200 never sent: the client was the limit, not the server. Its latencies are lower bounds.",
		"P99 needs 1,000 requests", "P99.9 needs 10,000 requests, and a row had 800.")
}

func TestLoadQuotesSamplesOnlyWhenAsked(t *testing.T) {
	for _, full := range []bool{false, true} {
		for show, want := range map[bool][]string{false: {"text", "json"}, true: {"text", "json", "html", "markdown"}} {
			l := madeUpLoad()
			l.Full, l.ShowValues = full, show
			for name, write := range loadWriters(l) {
				if got := strings.Contains(rendertest.Output(t, write), "SAVE"+reporttest.Secret); got != slices.Contains(want, name) {
					t.Errorf("%s, Full %t, ShowValues %t: quotes a sample: %t", name, full, show, got)
				}
			}
		}
	}
}

func TestLoadKeepsAwkwardTextAsText(t *testing.T) {
	l := awkwardLoad()
	rendertest.Terminal(t, l.WriteText)
	for _, write := range loadWriters(l) {
		rendertest.CheckPrintable(t, rendertest.Output(t, write))
	}
	if page := rendertest.Output(t, l.WriteHTML); strings.Contains(page, "<img") || strings.Contains(page, "ZgotmplZ") {
		t.Errorf("markup got into the page:\n%s", page)
	}
	rendertest.CheckContains(t, rendertest.Output(t, l.WriteCSV), "'=", "'@")
}

func TestLoadCSV(t *testing.T) {
	records, err := csv.NewReader(strings.NewReader(rendertest.Output(t, madeUpLoad().WriteCSV))).ReadAll()
	if err != nil || len(records) != 1+6*6 {
		t.Fatalf("%d records, %v", len(records), err)
	}
	for n, want := range map[int]map[string]string{
		1: {"via": "http", "codec": "encoding/json", "phase": "steady", "rate": "8000", "p99_ns": "3000000", "request_bytes": "1310", "bend": ""},
		2: {"phase": "peak", "rate": "", "throughput": "20100", "p50_ns": "", "limit": "server"},
		5: {"phase": "step", "rate": "15000", "bend": "true"},
		6: {"unsent": "1200", "bend": "false"},
	} {
		for column, value := range want {
			if got := records[n][slices.Index(records[0], column)]; got != value {
				t.Errorf("record %d has %s %q, want %q", n, column, got, value)
			}
		}
	}
}

func TestLoadJSONIsReadAgain(t *testing.T) {
	l := madeUpLoad()
	output := rendertest.Output(t, result.File{Load: l.Result}.Write)
	rendertest.CheckContains(t, output, `"against": "protobuf-go"`)
	if again, err := result.Parse([]byte(output), result.LoadKind); err != nil || !reflect.DeepEqual(again.Load, l.Result) {
		t.Errorf("it came back as %+v, %v", again.Load, err)
	}
}
