package benchmark

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/ast"
	goccy "github.com/goccy/go-json"
	simdjson "github.com/minio/simdjson-go"
	segmentio "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/json"
)

// A reader returns the JSON at a path, or "" if it fails. A validator ignores the path and
// returns the whole message.
type reader struct {
	name string
	at   func(path []any) func(message []byte) string
	// misses lists the kinds of syntax error before the value that it does not detect.
	misses string
}

var getters = []reader{
	{"wirefit", func(path []any) func([]byte) string {
		return func(m []byte) string {
			raw, _ := json.Get(m, path...)
			return mem.String(raw)
		}
	}, ""},
	{"sonic", func(path []any) func([]byte) string {
		return func(m []byte) string { // sonic.Get without its copy of the result
			node, _ := sonic.GetWithOptions(m, ast.SearchOptions{ValidateJSON: true}, path...)
			raw, _ := node.Raw()
			return raw
		}
	}, "number literal comma colon escape hex control"},
	{"gjson", func(path []any) func([]byte) string {
		query := gjsonQuery(path)
		return func(m []byte) string { return gjson.Get(mem.String(m), query).Raw } // GetBytes without its copy
	}, "number literal comma colon bracket escape hex control"},
	{"gjson+valid", func(path []any) func([]byte) string {
		query := gjsonQuery(path)
		return func(m []byte) string { // gjson's validation, which also reads past the value
			if gjson.ValidBytes(m) {
				return gjson.Get(mem.String(m), query).Raw
			}
			return ""
		}
	}, ""},
}

var validators = []reader{
	{"wirefit", validator(json.Valid), ""},
	{"sonic", validator(sonic.Valid), "escape hex control"},
	{"gjson", validator(gjson.ValidBytes), ""},
	{"segmentio", validator(segmentio.Valid), ""},
	{"goccy", validator(goccy.Valid), ""},
	{"simdjson", validator(simdjsonValid), ""},
}

func validator(valid func([]byte) bool) func([]any) func([]byte) string {
	return func([]any) func([]byte) string {
		return func(m []byte) string {
			if valid(m) {
				return mem.String(m)
			}
			return ""
		}
	}
}

var tape *simdjson.ParsedJson // reused, as the library advises

// simdjsonValid parses the whole message, which simdjson-go must also do to reach any
// value.
func simdjsonValid(m []byte) bool {
	parsed, err := simdjson.Parse(m, tape, simdjson.WithCopyStrings(false))
	if err == nil {
		tape = parsed
	}
	return err == nil
}

func gjsonQuery(path []any) string {
	steps := make([]string, len(path))
	for i, step := range path {
		steps[i] = gjson.Escape(fmt.Sprint(step))
	}
	return strings.Join(steps, ".")
}

// supported leaves out the readers that cannot run on this CPU.
func supported(readers []reader) []reader {
	return slices.DeleteFunc(slices.Clone(readers), func(r reader) bool {
		return r.name == "simdjson" && !simdjson.SupportedCPU()
	})
}

// TestWhatReadersCheck records which syntax errors each reader detects, and so which peers
// do as much work as Wirefit.
func TestWhatReadersCheck(t *testing.T) {
	syntaxErrors := [][2]string{
		{"number", `[01]`}, {"literal", `[trux]`}, {"comma", `[1 2]`}, {"colon", `{"k" 1}`},
		{"bracket", `[{]}`}, {"escape", `["\x"]`}, {"hex", `["\u12g4"]`}, {"control", "[\"\x01\"]"},
	}
	for kind, readers := range map[string][]reader{"Get": getters, "Valid": validators} {
		for _, r := range supported(readers) {
			var missed []string
			for _, f := range syntaxErrors {
				if r.at([]any{"b"})([]byte(`{"a":`+f[1]+`,"b":true}`)) != "" {
					missed = append(missed, f[0])
				}
			}
			if got := strings.Join(missed, " "); got != r.misses {
				t.Errorf("%s of %s misses %q, want %q", kind, r.name, got, r.misses)
			}
		}
	}
}

// A comparison is one sub-benchmark: several readers on the same messages and path.
type comparison struct {
	name     string
	readers  []reader
	messages [][]byte
	path     []any
}

var readingWorkloads = []string{"order", "log", "config", "twitter", "citm", "canada", "golang-source", "synthea", "string-escaped", "string-unicode"}

// eachLayout calls f with the messages of each workload, minified and indented.
func eachLayout[T interface {
	testing.TB
	Run(string, func(T)) bool
}](tb T, f func(T, [][]byte)) {
	for _, w := range workload.All() {
		if !slices.Contains(readingWorkloads, w.Name) {
			continue
		}
		for _, layout := range []string{"minified", "indented"} {
			tb.Run(w.Name+"/"+layout, func(tb T) {
				messages := load(tb, w)
				for i, m := range messages {
					var out bytes.Buffer
					err := std.Compact(&out, m)
					if layout == "indented" {
						out.Reset()
						err = std.Indent(&out, m, "", "  ")
					}
					if err != nil {
						tb.Fatal(err)
					}
					messages[i] = out.Bytes()
				}
				f(tb, messages)
			})
		}
	}
}

// comparisons returns one comparison of the validators and three of the getters: for the
// first, the middle and the last of the scalars that all messages have.
func comparisons(messages [][]byte) []comparison {
	paths := slices.DeleteFunc(scalarPaths(nil, gjson.ParseBytes(messages[0])), func(path []any) bool {
		return slices.ContainsFunc(messages[1:], func(m []byte) bool {
			_, err := json.Get(m, path...)
			return errors.Is(err, json.ErrNotFound)
		})
	})
	return []comparison{
		{"valid", supported(validators), messages, nil},
		{"early", getters, messages, paths[0]},
		{"middle", getters, messages, paths[len(paths)/2]},
		{"late", getters, messages, paths[len(paths)-1]},
	}
}

func scalarPaths(prefix []any, value gjson.Result) (paths [][]any) {
	if value.Type != gjson.JSON {
		return [][]any{slices.Clone(prefix)}
	}
	value.ForEach(func(key, member gjson.Result) bool {
		var step any = key.Str
		if value.IsArray() {
			step = int(key.Num)
		}
		paths = append(paths, scalarPaths(append(prefix, step), member)...)
		return true
	})
	return paths
}

// TestReading runs the benchmark's bodies: all readers must give the same text.
func TestReading(t *testing.T) {
	eachLayout(t, func(t *testing.T, messages [][]byte) {
		for _, c := range comparisons(messages) {
			ours := c.readers[0].at(c.path)
			for _, r := range c.readers[1:] {
				theirs := r.at(c.path)
				for i, m := range messages {
					if got, want := ours(m), theirs(m); got == "" || got != want {
						t.Fatalf("%s %v of message %d is %.40q, but %.40q with %s", c.name, c.path, i, got, want, r.name)
					}
				}
			}
		}
	})
}

// BenchmarkReading has sub-benchmarks named workload/layout/comparison. The readers are
// interleaved, so that noise affects them equally. It reports Wirefit's median time per
// message, and each peer's as a multiple of that: under 1, the peer is faster.
func BenchmarkReading(b *testing.B) {
	eachLayout(b, func(b *testing.B, messages [][]byte) {
		for _, c := range comparisons(messages) {
			b.Run(c.name, c.run)
		}
	})
}

func (c comparison) run(b *testing.B) {
	times := make([][]float64, len(c.readers))
	for b.Loop() {
		for i, reader := range c.readers {
			times[i] = append(times[i], c.timeReader(reader.at(c.path)))
		}
	}
	ours := median(times[0])
	b.ReportMetric(ours, "ns/op")
	for i := 1; i < len(times); i++ {
		b.ReportMetric(median(times[i])/ours, "x-"+c.readers[i].name)
	}
}

// timeReader reads the messages repeatedly for at least a millisecond, and returns the
// nanoseconds per message.
func (c comparison) timeReader(read func([]byte) string) float64 {
	start, count := time.Now(), 0
	for passes := 1; time.Since(start) < time.Millisecond; passes *= 2 {
		for range passes {
			for _, m := range c.messages {
				read(m)
			}
		}
		count += passes * len(c.messages)
	}
	return float64(time.Since(start)) / float64(count)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
