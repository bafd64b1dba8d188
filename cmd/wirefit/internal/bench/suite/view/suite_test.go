package view

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report/reporttest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
)

// madeUpProto is a row in which Wirefit leads protobuf-go on plain structs only.
func madeUpProto(name string) result.Workload {
	measured := codecs.Suite(codecs.Protobuf)
	w := result.Workload{Name: name, Format: codecs.Protobuf, Messages: 2, Bytes: 400}
	for i, ns := range []float64{900, 400, 300, 1000} {
		figures := &result.Figures{CPU: result.NewEstimate([]float64{ns - 3, ns - 2, ns - 1, ns + 1, ns + 2, ns + 3})}
		w.Codecs = append(w.Codecs, result.Measurement{Codec: measured[i], Status: result.OK, Decode: figures, Encode: figures})
	}
	return w
}

func madeUpSuite(t *testing.T) Suite {
	rows := []result.Workload{reporttest.Workload(t, "order"), reporttest.Workload(t, "twitter")}
	rows = append(rows, madeUpProto("order"), madeUpProto("groups"))
	rows[2].FormatLosses = result.Findings{Messages: 1, Examples: []result.Change{{Path: "$.tags", Kind: result.Presence, Before: "[]"}}}
	rows[3].GeneratedOnly = true
	// The widest row that there can be.
	rows[3].Name, rows[3].Codecs[1].Aliases = "google-message2", true
	rows[3].Limits = &result.Limits{Value: rows[0].Codecs[6].Decode, Bytes: rows[0].Codecs[0].Decode}
	rows[0].Limits = rows[3].Limits
	extra := madeUpProto("order-append")
	extra.Extra = "into the same buffer each time"
	for i := range extra.Codecs {
		extra.Codecs[i].Decode = nil
	}
	rows = append(rows, extra)
	recycle := func(m *result.Measurement, as codecs.Codec, status result.Status, like int) {
		figures := rows[2].Codecs[like].Decode
		m.Modes = append(m.Modes, result.Measurement{Codec: as, Mode: result.Recycle, Status: status, Decode: figures})
	}
	order := rows[2].Codecs
	recycle(&order[0], codecs.EntryOf(order[0].Codec).Recycler.Codec, result.Changed, 2)
	order[0].Modes[0].Changes = rows[2].FormatLosses
	recycle(&order[1], codecs.EntryOf(order[1].Codec).Recycler.Codec, result.OK, 0)
	recycle(&order[2], order[2].Codec, result.OK, 2)
	recycle(&order[3], order[3].Codec, result.OK, 1)
	for i := range order {
		order[i].Modes = append(order[i].Modes, result.Measurement{Codec: order[i].Codec, Mode: result.Reuse, Status: result.OK, Encode: order[2].Encode})
	}
	scores := append(advise.Scores(codecs.JSON, rows), advise.Scores(codecs.Protobuf, rows)...)
	scores[2].Missing = []string{"pprof"}
	return Suite{Result: &result.Run{Setting: reporttest.Setting, Workloads: rows}, Scores: scores}
}

func TestSuiteText(t *testing.T) {
	suite := madeUpSuite(t)
	rendertest.CheckGolden(t, "suite.txt", rendertest.Terminal(t, suite.WriteText))
	suite.Result.Workloads, suite.Scores = suite.Result.Workloads[:1], nil
	rendertest.CheckGolden(t, "workload.txt", rendertest.Terminal(t, suite.WriteText))
	suite.Result.Setting.GC = result.GCOff
	rendertest.CheckContains(t, rendertest.Terminal(t, suite.WriteText), "collector left out", "no collection in the times")
}

func TestSuiteJSON(t *testing.T) {
	output := rendertest.Output(t, madeUpSuite(t).WriteJSON)
	rendertest.CheckPrintable(t, output)
	var got struct {
		Version   int
		Codecs    []struct{ Name, Format, Status string }
		Workloads []result.Workload
	}
	if err := json.Unmarshal([]byte(output), &got); err != nil {
		t.Fatal(err)
	}
	var statuses []string
	for _, c := range got.Codecs {
		statuses = append(statuses, c.Status)
	}
	if got.Version != 1 || strings.Join(statuses, " ") != "ok ok ok changed failed skipped ok ok ok ok ok" ||
		got.Codecs[6].Name != "wirefit/json" || got.Codecs[6].Format != "json" || got.Workloads[2].FormatLosses.Messages != 1 {
		t.Errorf("%+v", got)
	}
}
