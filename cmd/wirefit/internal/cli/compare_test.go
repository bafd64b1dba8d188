package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func measurementOf(s *result.Bench, name string) *result.Measurement {
	return &s.Codecs[slices.IndexFunc(s.Codecs, func(m result.Measurement) bool { return m.Name == name })]
}

// slow multiplies the rounds of an operation by the factors, in turn.
func slow(f *result.Figures, factors ...float64) {
	for i := range f.CPU.Rounds {
		f.CPU.Rounds[i] *= factors[i%len(factors)]
	}
	f.CPU = result.NewEstimate(f.CPU.Rounds)
}

func TestCompareText(t *testing.T) {
	s := besideSavedBench(t)
	slow(measurementOf(s, "wirefit/json").Decode, 1.3)
	slow(measurementOf(s, "vtprotobuf").Modes[0].Encode, 0.5)
	measurementOf(s, "goccy").Decode.Allocs = 15
	measurementOf(s, "goccy").EncodedBytes = 460
	measurementOf(s, "jsoniter").Status = result.OK
	measurementOf(s, "shamaton").Name = "msgp\x1b"
	s.Setting.CPU, s.Setting.GOFLAGS, s.Setting.SampleHash = "Other CPU", "", "fedcba"
	s.Setting.Modules["github.com/goccy/go-json"] = "v0.13.0"
	saveAs(t, "new.json", s)
	const want = `From old.json to new.json
Warning: The machines differ, so their times are not comparable: CPU was Example CPU and is Other
  CPU.
Warning: The settings differ: GOFLAGS was -trimpath and is unset.
Warning: The samples differ, so times and sizes may too: hash was 0123456789ab and is fedcba.
Warning: The versions differ: github.com/goccy/go-json was v0.12.0 and is v0.13.0.

codec               what                       old      new  change
goccy               allocations to decode       13       15  +15.4%  worse
goccy               size                     440 B    460 B   +4.5%  worse
wirefit/json        decode                 1.20 µs  1.56 µs  +30.0%  worse, over the limit
jsoniter            status                 changed       ok          better
vtprotobuf+convert  encode                  602 ns   301 ns  -50.0%  better

Unchanged: encoding/json, easyjson, vtprotobuf.
Only in the old: shamaton.
Only in the new: msgp\x1b.
A time counts as changed if a rank test says so at the 5% level, and the change exceeds the
run-to-run noise of 3.6%.
`
	code, stdout, stderr := run(t.Context(), nil, "compare old.json new.json --fail-over 10%")
	if code != exitFailure || stdout != want || stderr != "wirefit: changes over the limit of 10%: 1\n" {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
}

func TestCompareGate(t *testing.T) {
	decode := func(factors ...float64) func(*result.Bench) {
		return func(s *result.Bench) { slow(measurementOf(s, "wirefit/json").Decode, factors...) }
	}
	for _, test := range []struct {
		name, flags                     string
		change                          func(*result.Bench)
		differences, failures, warnings int
	}{
		{"the same", "--fail-over 0%", decode(1), 0, 0, 0},
		{"slower", "--fail-over 10%", decode(1.2), 1, 1, 0},
		{"slower, without a limit", "", decode(1.2), 1, 0, 0},
		{"slower, within the limit", "--fail-over 0.25", decode(1.2), 1, 0, 0},
		{"slower, but not asked about", "--fail-over 10% --codecs goccy", decode(1.2), 0, 0, 0},
		{"faster", "--fail-over 10%", decode(0.5), 1, 0, 0},
		{"rounds that disagree", "--fail-over 10%", decode(0.8, 2), 0, 0, 0},
		{"a noisy control", "--fail-over 10%", func(s *result.Bench) { decode(1.2)(s); slow(s.Control.Encode, 1.3) }, 0, 0, 0},
		{"larger", "--fail-over 10%", func(s *result.Bench) { measurementOf(s, "goccy").EncodedBytes *= 2 }, 1, 1, 0},
		{"broken", "--fail-over 10%", func(s *result.Bench) { measurementOf(s, "goccy").Status = result.Failed }, 1, 1, 0},
		{"a slower day", "", func(s *result.Bench) {
			for _, name := range []string{"encoding/json", "wirefit/json", "jsoniter", "shamaton"} {
				slow(measurementOf(s, name).Decode, 1.5)
			}
		}, 4, 0, 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := besideSavedBench(t)
			test.change(s)
			saveAs(t, "new.json", s)
			code, stdout, stderr := run(t.Context(), nil, "compare old.json new.json --json "+test.flags)
			var doc struct {
				advise.Comparison
				Failures []advise.Difference
			}
			if err := json.NewDecoder(strings.NewReader(stdout)).Decode(&doc); err != nil || code != test.failures ||
				len(doc.Differences) != test.differences || len(doc.Failures) != test.failures || len(doc.Warnings) != test.warnings {
				t.Errorf("exit %d, %v:\n%s%s", code, err, stdout, stderr)
			}
		})
	}
}
