package inspect_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
	"github.com/wirefit/wirefit/msgpack"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func testdata(t *testing.T) string {
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		t.Skip("WIREFIT_TESTDATA does not name a folder that holds protobuf, msgpack-test-suite and samples")
	}
	return root
}

func framed(framing records.Framing, messages ...[]byte) []byte {
	return written(records.Reading{Format: records.Msgpack, Framing: framing}, messages...)
}

// written lays out messages, whose format matters only in Confluent's header.
func written(r records.Reading, messages ...[]byte) []byte {
	var b bytes.Buffer
	out := bufio.NewWriter(&b)
	w := records.NewFrameWriter(out, r)
	w.Confluent = records.ConfluentHeader{SchemaID: 7, Indexes: []int{0}}
	var err error
	for _, m := range messages {
		err = cmp.Or(err, w.Begin(len(m)))
		w.Write(m)
		err = cmp.Or(err, w.End())
	}
	return must(&b, cmp.Or(err, w.Close(), out.Flush())).Bytes()
}

// A recorder is a Visitor that calls itself on entering.
type recorder func(*tree.Node)

func (r recorder) Enter(n *tree.Node) { r(n) }
func (recorder) Leave(*tree.Node)     {}

type protoFile struct {
	name   string
	data   []byte
	schema *protocheck.Type
}

func protoFiles(root string) (files []protoFile) {
	root = filepath.Join(root, "protobuf")
	const otlp = "otlp/opentelemetry/proto/"
	for _, f := range [][3]string{
		{"google/google_message1.pb", "google/benchmark_message1_proto2.proto", "GoogleMessage1"},
		{"google/google_message2.pb", "google/benchmark_message2.proto", "GoogleMessage2"},
		{"otlp/examples/trace.binpb", otlp + "trace/v1/trace.proto", "TracesData"},
		{"otlp/examples/metrics.binpb", otlp + "metrics/v1/metrics.proto", "MetricsData"},
		{"otlp/examples/logs.binpb", otlp + "logs/v1/logs.proto", "LogsData"},
		{"otlp/examples/events.binpb", otlp + "logs/v1/logs.proto", "LogsData"},
		{"pprof/go_compiler_cpu.binpb", "pprof/profile.proto", "Profile"},
		{"descriptor/wkt.binpb"},
		{"descriptor/otlp.with_source_info.binpb"},
	} {
		schema := &protocheck.Type{Message: new(descriptorpb.FileDescriptorSet).ProtoReflect().Descriptor(), Types: dynamicpb.NewTypes(nil)}
		if f[1] != "" {
			s := must(protosource.Open(filepath.Join(root, f[1]), f[2], []string{filepath.Join(root, "otlp")}))
			schema = &protocheck.Type{Message: s.Message, Types: s.Types}
		}
		files = append(files, protoFile{f[0], must(os.ReadFile(filepath.Join(root, f[0]))), schema})
	}
	return files
}

var protoSingle = records.Reading{Format: records.Proto, Framing: records.Single}

// protoKinds returns each file and all the messages within, by file and type.
func protoKinds(t *testing.T, root string) map[string][][]byte {
	kinds := map[string][][]byte{}
	for _, f := range protoFiles(root) {
		inspect.Open(bytes.NewReader(f.data), protoSingle, f.schema).Walk(t.Context(), recorder(func(n *tree.Node) {
			if kind := f.name + n.Type; n.Value.Kind == tree.Message && len(n.Value.Bytes) > 0 && len(kinds[kind]) < 200 {
				kinds[kind] = append(kinds[kind], bytes.Clone(n.Value.Bytes))
			}
		}), false)
	}
	return kinds
}

// sampleKinds returns each sample's messages, and the objects and arrays within, by path.
func sampleKinds(t *testing.T, root string) map[string][][]byte {
	codec := must(msgpack.New(msgpack.Config{Deterministic: true}))
	kinds := map[string][][]byte{}
	var add func(path string, v any, depth int) any
	add = func(path string, v any, depth int) any {
		switch v := v.(type) {
		case json.Number:
			if n, err := v.Int64(); err == nil {
				return n
			}
			return must(v.Float64())
		case []any:
			for i := range v {
				v[i] = add(path+"[]", v[i], depth+1)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				v[key] = add(path+"."+key, v[key], depth+1)
			}
		default:
			return v
		}
		if depth <= 1 && len(kinds[path]) < 20 {
			kinds[path] = append(kinds[path], must(codec.Marshal(v)))
		}
		return v
	}
	for _, file := range must(filepath.Glob(filepath.Join(root, "samples", "*json"))) {
		for _, message := range must(records.Load(t.Context(), []string{file}, records.Options{MaxMessages: 20})).Messages {
			d := json.NewDecoder(bytes.NewReader(message))
			d.UseNumber()
			var v any
			if err := d.Decode(&v); err != nil {
				t.Fatal(err)
			}
			add(filepath.Base(file), v, 0)
		}
	}
	return kinds
}

func suiteValues(t *testing.T, root string) (values [][]byte) {
	var suite map[string][]struct{ Msgpack []string }
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(root, "msgpack-test-suite", "msgpack-test-suite.json"))), &suite); err != nil {
		t.Fatal(err)
	}
	for _, group := range slices.Sorted(maps.Keys(suite)) {
		for _, value := range suite[group] {
			for _, encoding := range value.Msgpack {
				values = append(values, must(hex.DecodeString(strings.ReplaceAll(encoding, "-", ""))))
			}
		}
	}
	return values
}

// A count says how often the guess was right, and how often it at least named the truth.
type count struct{ all, right, named int }

func (c *count) try(data []byte, truth records.Reading) {
	g := inspect.Open(bytes.NewReader(data), records.Reading{}, nil).Guess
	c.all++
	switch {
	case g.Reading == truth:
		c.right++
		c.named++
	case slices.Contains(g.Alternatives, truth):
		c.named++
	}
}

func (c count) check(t *testing.T, name string, floor float64) {
	t.Logf("%-22s %5d inputs, %5.1f%% right, %5.1f%% right or named as an alternative", name, c.all, 100*float64(c.right)/float64(c.all), 100*float64(c.named)/float64(c.all))
	if c.all < 200 || float64(c.right) < floor*float64(c.all) {
		t.Errorf("%s: %d of %d are right; want %.0f%% of at least 200", name, c.right, c.all, 100*floor)
	}
}

func TestGuessOnRealData(t *testing.T) {
	root := testdata(t)
	const longest = 4 << 10 // longer inputs are only easier
	for format, kinds := range map[records.Format]map[string][][]byte{records.Proto: protoKinds(t, root), records.Msgpack: sampleKinds(t, root)} {
		var whole, cut, changed count
		r := rand.New(rand.NewPCG(1, 2))
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			for _, framing := range []records.Framing{records.Single, records.Delimited, records.GRPC} {
				for _, n := range []int{1, 5} {
					truth := records.Reading{Format: format, Framing: framing}
					if truth == protoSingle {
						n = 1
					}
					messages := kinds[kind][r.IntN(len(kinds[kind])):]
					data := framed(framing, messages[:min(n, len(messages))]...)
					if len(data) <= longest || framing == records.Single && n == 1 {
						whole.try(data, truth)
					}
					if data = data[:min(len(data), longest)]; len(data) > 8 {
						cut.try(data[:8+r.IntN(len(data)-8)], truth)
						data[r.IntN(len(data))] ^= byte(1 + r.IntN(255))
						changed.try(data, truth)
					}
				}
			}
		}
		whole.check(t, fmt.Sprint(format, ", whole"), 0.99)
		cut.check(t, fmt.Sprint(format, ", cut"), 0.97)
		changed.check(t, fmt.Sprint(format, ", byte changed"), 0.90)
	}
	var suite count
	for _, value := range suiteValues(t, root) {
		suite.try(value, records.Reading{Format: records.Msgpack, Framing: records.Single})
	}
	suite.check(t, "msgpack-test-suite", 0.97)
}

// convert and bench follow a guess unless its check objects, so it must then be right.
func TestCheckedGuessIsNeverWrongOnRealData(t *testing.T) {
	root := testdata(t)
	all, refused := 0, 0
	try := func(name string, format records.Format, schema *protocheck.Type, messages [][]byte) {
		for i, framing := range records.Framings() {
			counts := []int{1, 2, 20}
			if i > 2 { // the rarer ones
				counts = []int{min(3, len(messages))}
			}
			for _, n := range counts {
				truth := records.Reading{Format: format, Framing: framing}
				// The header written here names a file's first message.
				if n > len(messages) || n > 1 && truth.OneMessage() || schema != nil && framing == records.Confluent && !slices.Equal(protocheck.Indexes(schema.Message), []int{0}) {
					continue
				}
				data := bytes.NewReader(written(truth, messages[:n]...))
				frames := records.NewFrameReader(data, records.Reading{Format: format})
				frames.Type = schema
				g, err := frames.CheckedGuess(tree.Scorers(schema), false, name, "--framing")
				for err == nil && g.Reading != truth { // what follows the head may still show it
					var f *records.Frame
					if f, err = frames.Next(); err == nil && schema != nil {
						err = schema.Check(f.Message)
					}
				}
				if all++; err != nil && !errors.Is(err, io.EOF) {
					refused++
					t.Log(name, n, truth, err)
				} else if g.Reading != truth {
					t.Errorf("%d of %s as %v: guessed %v", n, name, truth, g.Reading)
				}
			}
		}
	}
	for kind, messages := range sampleKinds(t, root) {
		try(kind, records.Msgpack, nil, messages)
	}
	for _, f := range protoFiles(root) {
		byType := map[protoreflect.MessageDescriptor][][]byte{}
		m := dynamicpb.NewMessage(f.schema.Message)
		err := cmp.Or(proto.Unmarshal(f.data, m), protorange.Range(m, func(path protopath.Values) error {
			if inner, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok && len(byType[inner.Descriptor()]) < 20 {
				if wire := must(proto.Marshal(inner.Interface())); len(wire) > 0 {
					byType[inner.Descriptor()] = append(byType[inner.Descriptor()], wire)
				}
			}
			return nil
		}))
		if err != nil {
			t.Fatal(err)
		}
		for message, messages := range byType {
			try(string(message.FullName()), records.Proto, &protocheck.Type{Message: message, Types: f.schema.Types}, messages)
		}
	}
	if t.Logf("%d of %d inputs are refused", refused, all); all < 500 || refused*100 > all {
		t.Errorf("%d of %d inputs are refused; want at most 1%% of at least 500", refused, all)
	}
}

// The schemas of the real files say what each payload is, and so check the guess at it.
func TestGuessAtFields(t *testing.T) {
	for _, f := range protoFiles(testdata(t)) {
		kinds := func(schema *protocheck.Type) map[int64]tree.Kind {
			found := map[int64]tree.Kind{}
			s := inspect.Open(bytes.NewReader(f.data), records.Reading{Format: records.Proto}, schema).Walk(t.Context(), recorder(func(n *tree.Node) {
				if schema != nil && n.Marks != 0 {
					t.Errorf("%s: offset %d is marked %v", f.name, n.Offset, n.Marks.Names())
				}
				if n.Role == tree.Field && len(n.Value.Bytes) > 0 {
					found[n.Offset] = n.Value.Kind
					if schema != nil && n.Type == protoreflect.BytesKind.String() && len(n.Also) > 0 {
						found[n.Offset] = tree.String // text in a field of bytes
					}
				}
			}), false)
			if s.Damaged > 0 || s.Records != 1 {
				t.Errorf("%s: %+v", f.name, s)
			}
			return found
		}
		truth, guessed, right := kinds(f.schema), kinds(nil), 0
		for offset, kind := range truth {
			if guessed[offset] == kind {
				right++
			}
		}
		t.Logf("%-40s %5d of %5d payloads", f.name, right, len(truth))
		if right*100 < len(truth)*98 || right == 0 {
			t.Errorf("%s: %d of %d payloads are guessed right", f.name, right, len(truth))
		}
	}
}

func TestGuessSaysWhatElseFits(t *testing.T) {
	pack, stream := packSingle, protoDelimited
	for _, c := range []struct {
		data         string
		want         records.Reading
		alternatives []records.Reading
		doubted      bool
	}{
		{data: "\x08\x96\x01", want: protoSingle},
		{data: "\x08\x01", want: protoSingle, alternatives: []records.Reading{pack}},
		{data: "\x81\xa1a\x01", want: pack},
		{data: "\x82\x01\x02\x03\x04", want: pack, alternatives: []records.Reading{protoSingle}},
		{data: "\x03\x08\x96\x01\x03\x08\x97\x01", want: stream},
		{data: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00\x00\x00\x01\x00\x08\x06\x00\x00\x00\x5c\x72\xa8\x66", doubted: true},
	} {
		g := inspect.Open(strings.NewReader(c.data), records.Reading{}, nil).Guess
		if g.Doubtful != c.doubted || !c.doubted && (g.Reading != c.want || !slices.Equal(g.Alternatives, c.alternatives)) {
			t.Errorf("%q: %v, alternatives %v, doubted %t", c.data, g.Reading, g.Alternatives, g.Doubtful)
		}
	}
}
