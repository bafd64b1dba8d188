package view

import (
	"encoding/csv"
	"io"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
)

// madeUpSweep has Wirefit ahead, then tied, then behind after a cliff.
func madeUpSweep(peer string) Sweep {
	timed := func(c codecs.Codec, ns float64) result.Measurement {
		f := &result.Figures{CPU: result.NewEstimate([]float64{ns - 3, ns - 2, ns - 1, ns + 1, ns + 2, ns + 3})}
		return result.Measurement{Codec: c, Status: result.OK, EncodedBytes: 100, Decode: f, Encode: f}
	}
	d := result.Dimension{Name: "size", About: "size of the message", Rounds: 6}
	for i, label := range []string{"1 KB", "8 KB", "16 KB"} {
		d.Points = append(d.Points, result.Point{Value: i, Label: label, Formats: []result.Workload{{
			Format: codecs.JSON, Messages: 1, Bytes: 100, Codecs: []result.Measurement{
				timed(codecs.Codec{Name: peer, Strict: true}, 200),
				timed(codecs.Codec{Name: "wirefit/json", Strict: true, Ours: true}, []float64{160, 200, 600}[i]),
				{Codec: codecs.Codec{Name: "sonic"}, Status: result.Failed, Reason: "crashed in decode"},
			},
		}}})
	}
	return Sweep{Result: &result.Sweep{
		Kind: "sweep", Version: result.Version, Setting: result.Setting{Rounds: 10, LiveHeap: result.DefaultLiveHeap}, Partial: true, Unmeasured: []string{"depth"},
		Dimensions: []result.Dimension{d},
	}}
}

func TestSweepText(t *testing.T) {
	s := madeUpSweep("goccy")
	s.Full = true
	output := strings.Join(strings.Fields(rendertest.Terminal(t, s.WriteText)), " ")
	for _, want := range []string{
		"Partial: the sweep was cut short. For size it finished 6 of 10 rounds", "Not measured: depth.",
		"json decode 1 KB wirefit/json * 1.25x as fast 8 KB tie: goccy, wirefit/json * tied 16 KB goccy 3.00x as slow",
		"Lead in json decode, between 8 KB and 16 KB: from wirefit/json * to goccy.",
		"Cliff in json encode, between 8 KB and 16 KB, in cost per byte: wirefit/json * 3.00x.",
		"sonic cannot win: failed, crashed in decode.", "wirefit/json * 160ns 200ns 600ns",
		"ahead in 2, tied in 2 and behind in 2. It has 2 cliffs.", "Behind in json decode: size 16 KB.",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in\n%s", want, output)
		}
	}
	if strings.Contains(output, "skipped as bad") {
		t.Error("the setting counts samples, which a sweep has not")
	}
}

func TestSweepSavedRendersTheSame(t *testing.T) {
	s := madeUpSweep("goccy")
	again, err := result.Parse([]byte(rendertest.Output(t, result.File{Sweep: s.Result}.Write)), result.SweepKind)
	if err != nil {
		t.Fatal(err)
	}
	if rendertest.Output(t, Sweep{Result: again.Sweep}.WriteHTML) != rendertest.Output(t, s.WriteHTML) {
		t.Error("the page differs after saving")
	}
}

func TestSweepKeepsTextAsText(t *testing.T) {
	s := madeUpSweep("=<script>\x1b[2J")
	output := func(w io.Writer) error { return s.WriteText(w, false) }
	for name, write := range map[string]func(io.Writer) error{"text": output, "html": s.WriteHTML, "markdown": s.WriteMarkdown, "json": result.File{Sweep: s.Result}.Write} {
		if out := rendertest.Output(t, write); strings.Contains(out, "\x1b") || name == "html" && strings.Contains(out, "<script>") {
			t.Errorf("%s is not escaped", name)
		}
	}
	records, err := csv.NewReader(strings.NewReader(rendertest.Output(t, s.WriteCSV))).ReadAll()
	if err != nil || len(records) != 1+3*3*2 {
		t.Fatalf("%d records, %v", len(records), err)
	}
	if got, want := strings.Join(records[1], ","), `size,0,6,true,json,decode,'=<script>\x1b[2J,false,ok,,true,100,200,197,203,2,0,0,0,`; got != want {
		t.Errorf("the first record is %s, want %s", got, want)
	}
}
