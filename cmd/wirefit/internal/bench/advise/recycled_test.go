package advise

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// in adds a mode in which the codec takes ns.
func in(mode result.Mode, ns float64, changes ...func(*result.Measurement)) func(*result.Measurement) {
	return func(m *result.Measurement) {
		other := timed(m.Name, ns, ns, changes...)
		other.Codec, other.Mode = m.Codec, mode
		m.Modes = append(m.Modes, other)
	}
}

func TestRecycledScoresStandBesideTheDefaultOnes(t *testing.T) {
	s := newScore(ours, []result.Workload{
		workload("one", timed("ours", 100, 100, in(result.Recycle, 50), in(result.Reuse, 40)),
			timed("a", 200, 200, in(result.Recycle, 20, changed), in(result.Reuse, 20)), timed("b", 400, 400, in(result.Recycle, 100))),
		workload("two", timed("ours", 100, 100, in(result.Recycle, 25)), timed("a", 200, 200, in(result.Recycle, 300))),
	})
	r := s.Recycled
	got := []float64{s.Decode.Score, s.Encode.Score, r.Arena.Score, r.Against.Score, r.Append.Score}
	if want := []float64{2, 2, math.Sqrt(4 * 8), math.Sqrt(2 * 8), 0.5}; !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("the scores are %v, want %v", got, want)
	}
	one, two := s.Rows[0].Recycled.Against, s.Rows[1].Recycled.Against
	if one.Peer != "b+recycle" || !slices.Equal(one.PassedOver, []string{"a+recycle"}) || two.Peer != "a" || !slices.Equal(r.Appended, []string{"one"}) {
		t.Errorf("%+v, %+v, %+v", one, two, r)
	}
}

func TestARecycledRowCannotDropOut(t *testing.T) {
	good := workload("good", timed("ours", 100, 100, in(result.Recycle, 50), in(result.Reuse, 50)), timed("a", 200, 200))
	for _, bad := range []result.Measurement{
		timed("ours", 100, 100, in(result.Recycle, 50, changed), in(result.Reuse, 50, failed)),
		timed("ours", 100, 100, failed),
	} {
		r := newScore(ours, []result.Workload{good, workload("bad", bad, timed("a", 200, 200))}).Recycled
		if r.Arena != nil || r.Against != nil || r.Append != nil {
			t.Errorf("%+v", r)
		}
	}
}

func TestAbsentRecyclersAreNamed(t *testing.T) {
	pooled := func(m *result.Measurement) { m.Modes[0].Name = "vtprotobuf-pool" }
	w := workload("w", timed("vtprotobuf", 100, 100, in(result.Recycle, 50), pooled))
	if got := absentRecyclers(codecs.Protobuf, []result.Workload{w}); !slices.Equal(got, []string{"hyperpb"}) {
		t.Errorf("got %v", got)
	}
}

func TestVerdictMentionsTheArenaAndDoesNotRankIt(t *testing.T) {
	b := newBench(quiet, codecs.Baseline, map[string]float64{"wirefit/json": 6000})
	want := Decide(b, Needs{}, Service{})
	in(result.Recycle, 40)(codecOf(b, "wirefit/json"))
	in(result.Recycle, 40, changed)(codecOf(b, "wirefit/proto"))
	in(result.Recycle, 40)(codecOf(b, "sonic"))
	got := Decide(b, Needs{}, Service{})
	if caveats := strings.Join(got.Caveats, " "); !strings.Contains(caveats, "default call: wirefit/json is 100.0x as fast. ") {
		t.Errorf("the caveats are %q", caveats)
	}
	if got.Caveats = want.Caveats; !reflect.DeepEqual(got, want) {
		t.Errorf("the verdict changed to %+v", got)
	}
}
