//go:build generated

package benchmark

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
	"github.com/wirefit/wirefit/internal/cputime"
)

// The suite's rows vary too much to show a gain of a few percent. These benchmarks can: they
// run all codecs in one process, and either take turns every few dozen milliseconds or count
// instructions. They have sub-benchmarks named format/workload/call.

var (
	peers  = flag.String("peers", "^(goccy|sonic|std-v2|goccy-v2|msgp|vtprotobuf|protojson|protobuf-go-opaque)$", "the peers to compare with, as a regular expression")
	rounds = flag.Int("rounds", 20, "how many turns each codec gets in BenchmarkRatio")
	counts = flag.String("counts", "", "the folder in which callgrind saves its counts")
)

// A lane is one codec in a comparison.
type lane struct {
	name string
	ours bool
	*runner.RoundRobin
	messages int
	cost     float64 // of one message
}

func (l *lane) run(tb testing.TB, messages int) {
	for range messages {
		if _, err := l.Step(); err != nil {
			tb.Fatal(err)
		}
	}
}

// BenchmarkRatio compares nanoseconds of CPU time, the collector's included. So that each codec
// pays for its own garbage, a turn runs from the end of one of its collections to the end of
// the next. If none comes, it lasts maxTurn.
func BenchmarkRatio(b *testing.B) {
	const maxTurn = 40 * time.Millisecond
	sample := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}}
	collections := func() uint64 {
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	cycle := func(b *testing.B, l *lane, limit time.Duration) (spent time.Duration, messages int, collected bool) {
		batch, before, start := 1+int(64<<10/l.MeanSize()), collections(), cputime.Now()
		for ; !collected && spent < limit; spent, collected = cputime.Now()-start, collections() > before {
			l.run(b, batch)
			messages += batch
		}
		return spent, messages, collected
	}
	ballast := runner.NewBallast(protocol.DefaultLiveHeap)
	compare(b, func(b *testing.B, lanes []*lane) {
		spent, done := make([]time.Duration, len(lanes)), make([]int, len(lanes))
		for range *rounds {
			for i, l := range lanes {
				limit := maxTurn
				if _, _, collected := cycle(b, l, maxTurn); collected {
					limit = 5 * maxTurn
				}
				took, messages, _ := cycle(b, l, limit)
				spent[i], done[i] = spent[i]+took, done[i]+messages
				l.cost = float64(spent[i]) / float64(done[i])
			}
		}
	})
	runtime.KeepAlive(ballast)
}

// BenchmarkInstructions compares instructions, with the collector off.
func BenchmarkInstructions(b *testing.B) {
	if *counts == "" {
		b.Skip("run it by make instructions")
	}
	compare(b, func(b *testing.B, lanes []*lane) {
		runtime.GC()
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		for _, l := range lanes {
			saveCounts()
			l.run(b, l.messages)
			saveCounts()
			name := strings.ReplaceAll(strings.SplitN(b.Name(), "/", 2)[1], "/", ".") + "." + l.name
			l.cost = keepCounts(b, name) / float64(l.messages)
		}
	})
}

var saved int

//go:noinline
func saveCounts() { saved++ }

// keepCounts gives the last profile a name, and returns its total.
func keepCounts(tb testing.TB, name string) float64 {
	file := func(n int) string { return filepath.Join(*counts, "out."+strconv.Itoa(n)) }
	profile, err := os.ReadFile(file(saved))
	if err = errors.Join(err, os.Remove(file(saved-1)), os.Rename(file(saved), filepath.Join(*counts, name))); err != nil {
		tb.Fatal(err)
	}
	var total float64
	_, rest, _ := strings.Cut(string(profile), "\ntotals:")
	if _, err := fmt.Sscan(rest, &total); err != nil {
		tb.Fatal(err)
	}
	return total
}

// compare has measure set the cost of each lane, and reports the cheapest peer's cost divided
// by Wirefit's. It ends with the geometric means over the scored rows.
func compare(b *testing.B, measure func(*testing.B, []*lane)) {
	ratios := map[string][]float64{}
	for _, format := range []struct {
		name string
		rows []row
	}{{"json", jsonRows()}, {"jsonv2", jsonV2Rows()}, {"msgpack", msgpackRows()}, {"proto", protoRows()}, {"protojson", protoJSONRows()}, {"opaque", opaqueRows()}} {
		b.Run(format.name, func(b *testing.B) {
			for _, r := range format.rows {
				b.Run(r.name, func(b *testing.B) {
					contenders := r.contenders(b)
					for _, c := range calls {
						b.Run(c.name, func(b *testing.B) {
							lanes := lanesFor(b, c, contenders)
							measure(b, lanes)
							for name, ratio := range report(b, lanes) {
								if key := format.name + " " + c.name + " " + name; !r.extra {
									ratios[key] = append(ratios[key], ratio)
								}
							}
						})
					}
				})
			}
		})
	}
	for _, key := range slices.Sorted(maps.Keys(ratios)) {
		product := 1.0
		for _, ratio := range ratios[key] {
			product *= ratio
		}
		n := len(ratios[key])
		fmt.Printf("%-34s mean %.2f, worst %.2f, of %d rows\n", key, math.Pow(product, 1/float64(n)), slices.Min(ratios[key]), n)
	}
}

// lanesFor returns the contenders that can make the call, each warmed up by all its messages.
func lanesFor(b *testing.B, c call, contenders []contender) (lanes []*lane) {
	for _, contender := range contenders {
		l := &lane{name: contender.name, ours: contender.ours(), messages: len(contender.Wire)}
		if !l.ours && !regexp.MustCompile(*peers).MatchString(l.name) {
			continue
		}
		var err error
		if l.RoundRobin, err = c.by(contender); err == nil {
			_, err = l.Step()
		}
		if errors.Is(err, errors.ErrUnsupported) {
			continue
		} else if err != nil {
			b.Fatal(err)
		}
		l.messages = max(l.messages, int(100<<10/l.MeanSize())) // so that a rare event in the runtime counts for little
		l.run(b, max(l.messages, 3))
		lanes = append(lanes, l)
	}
	return lanes
}

// report returns the ratio of each of Wirefit's lanes, if there is a peer.
func report(b *testing.B, lanes []*lane) map[string]float64 {
	b.ReportMetric(0, "ns/op")
	best, ratios := math.Inf(1), map[string]float64{}
	for _, l := range lanes {
		if b.ReportMetric(math.Round(l.cost), l.name); !l.ours {
			best = min(best, l.cost)
		}
	}
	for _, l := range lanes {
		if l.ours && !math.IsInf(best, 1) {
			ratios[l.name] = best / l.cost
			b.ReportMetric(math.Round(100*best/l.cost)/100, "x-"+l.name)
		}
	}
	return ratios
}
