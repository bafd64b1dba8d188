package advise

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// timed is a strict codec whose six rounds lie within 3 ns of the given times.
func timed(name string, decode, encode float64, changes ...func(*result.Measurement)) result.Measurement {
	figures := func(ns float64) *result.Figures {
		e := result.NewEstimate([]float64{ns - 3, ns - 2, ns - 1, ns + 1, ns + 2, ns + 3})
		return &result.Figures{CPU: e, Wall: e}
	}
	m := result.Measurement{
		Codec:  codecs.Codec{Name: name, Format: codecs.JSON, Strict: true, Ours: name == "ours"},
		Status: result.OK, Decode: figures(decode), Encode: figures(encode),
	}
	for _, change := range changes {
		change(&m)
	}
	return m
}

var ours = codecs.Codec{Name: "ours", Format: codecs.JSON}

func changed(m *result.Measurement) { m.Status = result.Changed }
func lax(m *result.Measurement)     { m.Strict = false }
func failed(m *result.Measurement)  { m.Status, m.Decode, m.Encode = result.Failed, nil, nil }

func workload(name string, list ...result.Measurement) result.Workload {
	return result.Workload{Name: name, Codecs: list}
}

func TestFastest(t *testing.T) {
	list := []result.Measurement{
		timed("ours", 10, 10, changed), timed("lax", 20, 20, lax), timed("broken", 5, 5, failed),
		timed("b", 100.5, 100), timed("a", 100, 300), timed("slow", 200, 200),
	}
	for op, want := range map[result.Operation][]string{result.Decode: {"a", "b"}, result.Encode: {"b"}, result.RoundTrip: {"b"}} {
		if got := op.Fastest(list); !slices.Equal(got, want) {
			t.Errorf("%s: fastest is %v, want %v", op, got, want)
		}
	}
}

func TestScore(t *testing.T) {
	s := newScore(ours, []result.Workload{
		workload("one", timed("ours", 100, 100), timed("a", 800, 100), timed("b", 900, 200), timed("lax", 10, 10, lax)),
		workload("two", timed("ours", 200, 100), timed("a", 50, 900, changed), timed("b", 100, 400)),
	})
	if math.Abs(s.Decode.Score-2) > 1e-9 || s.Decode.Worst != 0.5 || s.Decode.WorstRow != "two" {
		t.Errorf("decode: %+v, want 2 from 8 and 0.5", s.Decode)
	}
	if math.Abs(s.Encode.Score-2) > 1e-9 || s.Encode.WorstRow != "one" || s.Encode.Low >= 2 || s.Encode.High <= 2 {
		t.Errorf("encode: %+v, want 2 from 1 and 4", s.Encode)
	}
	if m := s.Rows[1].Decode; m.Peer != "b" || !slices.Equal(m.PassedOver, []string{"a"}) || m.Tie {
		t.Errorf("a peer that changed the data: %+v", m)
	}
	if m := s.Rows[0].Encode; m.Peer != "a" || !m.Tie || m.PassedOver != nil {
		t.Errorf("a tie: %+v", m)
	}
}

func TestNoScoreWithoutEveryRow(t *testing.T) {
	good := workload("good", timed("ours", 100, 100), timed("a", 200, 200))
	for _, bad := range []result.Workload{
		workload("ours: changed", timed("ours", 10, 10, changed), timed("a", 200, 200)),
		workload("ours: failed", timed("ours", 10, 10, failed), timed("a", 200, 200)),
		workload("not selected", timed("a", 200, 200)),
		workload("no strict peer", timed("ours", 10, 10), timed("a", 200, 200, changed)),
	} {
		s := newScore(ours, []result.Workload{bad, good})
		if s.Decode != nil || s.Encode != nil || !strings.Contains(s.Rows[0].Unscored, bad.Name) || s.Rows[1].Decode.Ratio != 2 {
			t.Errorf("%s: %+v", bad.Name, s)
		}
	}
}

func TestProtobufHasTwoScores(t *testing.T) {
	row := func(name string, times map[string]float64) result.Workload {
		w := result.Workload{Name: name, Format: codecs.Protobuf, GeneratedOnly: times["wirefit/proto"] == 0}
		for _, c := range codecs.All() {
			if ns := times[c.Name]; ns > 0 {
				w.Codecs = append(w.Codecs, timed(c.Name, ns, ns, func(m *result.Measurement) { m.Codec = c }))
			}
		}
		return w
	}
	scores := Scores(codecs.Protobuf, []result.Workload{
		{Name: "of another format", Format: codecs.JSON},
		row("both", map[string]float64{"wirefit/proto": 100, "wirefit/proto-generated": 200, "vtprotobuf": 400, codecs.ProtobufGo: 900}),
		row("groups", map[string]float64{"wirefit/proto-generated": 100, codecs.ProtobufGo: 450}),
	})
	plain, generated := scores[0], scores[1]
	if plain.Decode.Score != 4 || plain.Rows[0].Decode.ProtobufGo.Ratio != 9 || !slices.Equal(plain.Inexpressible, []string{"groups"}) {
		t.Errorf("plain: %+v, want 4 from one row", plain)
	}
	if math.Abs(generated.Decode.Score-3) > 1e-9 || generated.Rows[1].Decode.Peer != codecs.ProtobufGo {
		t.Errorf("generated: %+v, want 3 from 2 and 4.5", generated)
	}
}

func TestRunWarnings(t *testing.T) {
	waiting := func(m *result.Measurement) { m.Decode.Wall.Median, m.Encode.Wall.Median = 200, 200 }
	for want, pair := range map[string][2]result.Measurement{
		"":                     {timed("ours", 100, 100), timed("ours", 102, 97)},
		"noise of ours is 20%": {timed("ours", 100, 100), timed("ours", 102, 80)},
		"Other programs":       {timed("ours", 100, 100, waiting), timed("ours", 100, 100)},
	} {
		w := workload("w", pair[0])
		w.Control = &pair[1]
		if got := strings.Join(result.RunWarnings([]result.Workload{w}), " "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("warned %q, want %q", got, want)
		}
	}
}

func TestAliasingPeerIsPassedOverForThat(t *testing.T) {
	aliasing := func(m *result.Measurement) { m.Aliases = true }
	s := newScore(ours, []result.Workload{workload("w", timed("ours", 100, 100), timed("a", 50, 50, aliasing), timed("b", 200, 200))})
	if m := s.Rows[0].Decode; m.Peer != "b" || m.PassedOver != nil || !slices.Equal(m.Aliasing, []string{"a"}) {
		t.Errorf("%+v", m)
	}
}

func TestExtraRowsEnterNoScore(t *testing.T) {
	decodeOnly := func(m *result.Measurement) { m.Encode = nil }
	waiting := func(m *result.Measurement) { m.Decode.Wall.Median = 400 }
	rows := []result.Workload{
		workload("scored", timed("ours", 100, 100), timed("a", 200, 200)),
		workload("lost", timed("ours", 100, 100, decodeOnly), timed("a", 50, 50, decodeOnly)),
		workload("broken", timed("ours", 100, 100, failed), timed("a", 50, 50)),
		workload("parallel", timed("ours", 100, 100, waiting), timed("a", 100, 100)),
	}
	rows[1].Extra, rows[2].Extra, rows[3].Extra, rows[3].Mode = "x", "x", "x", result.Parallel
	s := newScore(ours, rows)
	if len(s.Rows) != 1 || s.Decode.Score != 2 || s.Decode.Worst != 2 {
		t.Fatalf("%+v", s)
	}
	if x := s.Extras; x[0].Decode.Ratio != 0.5 || x[0].Encode != nil || x[1].Unscored == "" || x[2].Decode.Ratio != 0.25 {
		t.Errorf("%+v", x)
	}
}

func TestOnlyTheSuitesPeersAreMissed(t *testing.T) {
	w := result.Workload{Format: codecs.MessagePack}
	for _, c := range codecs.Suite(codecs.MessagePack) {
		w.Codecs = append(w.Codecs, timed(c.Name, 100, 100, func(m *result.Measurement) { m.Codec = c }))
	}
	if scores := Scores(codecs.MessagePack, []result.Workload{w}); len(scores) != 1 || scores[0].Absent != nil {
		t.Errorf("%+v", scores)
	}
}

func TestRankGetters(t *testing.T) {
	// missing makes a getter that lets a fault through in each place marked x.
	missing := func(places string) func(*result.Measurement) {
		return func(m *result.Measurement) {
			m.Gets, m.Encode = true, nil
			for _, mark := range places {
				m.Validates = append(m.Validates, result.Validation{Missed: strings.Fields(strings.Trim(string(mark), "."))})
			}
		}
	}
	got := RankGetters([]result.Measurement{
		timed("decoder", 5, 5), timed("wrong", 10, 10, missing("..."), changed), timed("lax", 20, 20, missing("x.x")),
		timed("prefix", 40, 40, missing("..x")), timed("whole", 80, 80, missing("...")),
	})
	if fmt.Sprint(got) != "{[lax] [prefix] [whole]}" {
		t.Errorf("%+v", got)
	}
}
