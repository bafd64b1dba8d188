//go:build interop

package main

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

// The test binary is also the worker of the Go libraries.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == workerArg {
		main()
		return
	}
	m.Run()
}

func TestEveryLibraryIsCheckedAndTimed(t *testing.T) {
	t.Parallel()
	var output strings.Builder
	if err := run(t.Context(), plan{rounds: 1, window: time.Millisecond, seed: 1}, &output, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, lib := range libraries {
		patterns := []string{`- ` + lib.String() + `: .*\d\.\d`}
		for name := range types {
			for _, operation := range lib.operations() {
				patterns = append(patterns, name+` +\| `+regexp.QuoteMeta(operation)+` +\| `+lib.String()+`[ *]+\| [0.]*[1-9]`)
			}
		}
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(output.String()) {
				t.Fatalf("no match for %s in\n%s", pattern, &output)
			}
		}
	}
}

func orders(prices ...float64) dataset {
	s := dataset{name: "order"}
	for _, price := range prices {
		s.values = append(s.values, &model.Order{ID: "a", Items: []model.Item{{Name: "茶", Price: price}}})
	}
	return s
}

func TestCheckFindsOneChangedBit(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := writeSets(dir, []dataset{orders(1, math.Nextafter(2.5, 3))}); err != nil {
		t.Fatal(err)
	}
	for _, lib := range libraries {
		_, err := check(t.Context(), lib, dir, []dataset{orders(1, 2.5)})
		for _, how := range []string{"read", "wrote"} {
			want := "order 1, as it " + how + " it: field 5 is 2.5000000000000004, want 2.5"
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got %v, want %q", lib, err, want)
			}
		}
	}
}

func TestCheckFindsWhatIsMissing(t *testing.T) {
	for file, want := range map[string]string{
		"":                        "0 messages, want 1",
		"\x00\x00\x00\x05[\"a\"]": "1 fields, want 13",
		"\x00\x00\x00\x09[":       "ends within message 0",
	} {
		path := filepath.Join(t.TempDir(), "order.read")
		if err := os.WriteFile(path, []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := orders(1).checkRead(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestSettled(t *testing.T) {
	for _, test := range []struct {
		name      string
		times     []float64
		compiling float64
		cores     float64
		want      bool
	}{
		{"too few", []float64{10, 10, 10}, 0, 1, false},
		{"still falling", []float64{90, 20, 20, 20, 15}, 0, 1, false},
		{"level while compiling", []float64{90, 20, 20, 20, 20}, 0.8, 1, false},
		{"level during one long compilation", []float64{90, 20, 20, 20, 20}, 0, 1.9, false},
		{"level", []float64{90, 20, 19.5, 24, 20}, 0.01, 1.1, true},
	} {
		var history []window
		for _, cpu := range test.times {
			history = append(history, window{cpu: cpu, wall: cpu / test.cores, compiling: test.compiling})
		}
		if got := settled(history); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestRowHasMedianRangeAndSpeeds(t *testing.T) {
	of := func(times ...float64) (samples []sample) {
		for _, ns := range times {
			samples = append(samples, sample{window: window{cpu: ns, wall: ns / 10}})
		}
		return samples
	}
	r := row{"order", "build+encode", library{python, "protobuf", "proto", true}}
	var got strings.Builder
	printRow(&got, r, map[row][]sample{
		r:                                 of(12000, 1000, 2000),
		{"order", "encode", libraries[0]}: of(500, 1500),
		{"order", "encode", libraries[4]}: of(7000),
	})
	want := "| order | build+encode | Python protobuf * | 2.00 (1.00–12.0) | 0.200 (0.100–1.20) | 3.50× | 0.50× |\n"
	if strings.ReplaceAll(got.String(), "\t", " ") != want {
		t.Errorf("got  %swant %s", &got, want)
	}
}
