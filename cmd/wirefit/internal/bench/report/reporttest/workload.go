package reporttest

import (
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
)

// Workload is a result with every status, the widest figures and awkward text.
func Workload(t *testing.T, name string) result.Workload {
	measured, err := codecs.Select(codecs.All(), "encoding/json", "encoding/json/v2", "sonic-default", "goccy", "sonic", "easyjson", "wirefit/json")
	if err != nil {
		t.Fatal(err)
	}
	findings := result.Findings{Messages: 1, Examples: []result.Change{
		{Where: "a.json:3", Path: "$." + rendertest.Hostile, Kind: result.Presence, Before: strings.Repeat("长", 70)},
	}}
	w := result.Workload{Name: name, Format: codecs.JSON, Messages: 2, Bytes: 900, TypeLosses: findings}
	for i, ns := range []float64{999e3, 888e3, 700, 800, 0, 0, 1500} {
		m := result.Measurement{Codec: measured[i], Status: result.OK}
		if ns > 0 {
			e := result.NewEstimate([]float64{ns, ns * 1.01, ns * 0.98, ns * 1.02, ns * 0.99, ns * 1.2})
			m.Decode = &result.Figures{CPU: e, Wall: e, FirstCall: 40 * ns, Allocs: ns / 3, Bytes: 400 * ns}
			m.Encode, m.EncodedBytes = m.Decode, 450e3
		}
		w.Codecs = append(w.Codecs, m)
	}
	w.Codecs[3].Status, w.Codecs[3].Changes = result.Changed, findings
	w.Codecs[4].Status, w.Codecs[4].Reason = result.Failed, "crashed"
	w.Codecs[4].Changes.Examples = []result.Change{{Where: "a.json:3", Operation: "decode", Path: "$", Kind: result.Crash, After: "panic: " + rendertest.Hostile}}
	w.Codecs[5].Status, w.Codecs[5].Reason = result.Skipped, "could not download"
	w.Control = &w.Codecs[6]
	return w
}

// Setting is that of a default run.
var Setting = result.Setting{
	Wirefit: "v0.1.0", Go: "go1.26.0", Platform: "linux/amd64", CPU: "Some CPU", VectorPath: "avx2", Governor: "performance",
	Pinning: "none", GOMAXPROCS: 2, GOGC: "100", LiveHeap: 8 << 20, Rounds: 6, Window: 1e8, Seed: 1, SampleHash: "0123456789abcdef",
	Modules: map[string]string{"github.com/bytedance/sonic": "v1.15.0", "google.golang.org/protobuf": "v1.36.12"},
}
