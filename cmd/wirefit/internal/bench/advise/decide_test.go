package advise

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

type (
	ns     = map[string]float64
	editor = func(*result.Bench)
)

// edit changes one codec of a result.
func edit(name string, change func(*result.Measurement)) editor {
	return func(s *result.Bench) { change(codecOf(s, name)) }
}

func editOurs(change func(*result.Measurement)) editor { return edit("wirefit/json", change) }

func protoLoses(kind result.Kind) editor {
	return func(s *result.Bench) {
		change := result.Change{Path: "$.at", Kind: kind, Before: "SECRET", After: "SECRET"}
		losses := result.Findings{Messages: 1, Examples: []result.Change{change}}
		s.Formats = []result.Format{{Name: codecs.Protobuf, Losses: losses}, {Name: codecs.Avro, Losses: losses}}
	}
}

func accepting(needs Needs, kinds ...loss.Kind) Needs {
	needs.Accept = kinds
	return needs
}

func changes(kinds ...result.Kind) func(*result.Measurement) {
	return func(m *result.Measurement) {
		m.Status, m.Changes.Messages = result.Changed, 1
		for _, kind := range kinds {
			m.Changes.Examples = append(m.Changes.Examples, result.Change{Path: "$.a", Kind: kind, Before: "SECRET"})
		}
	}
}

// protoBytes gives Protobuf a part of JSON's size, and every other format all of it.
func protoBytes(part float64) editor {
	return func(s *result.Bench) {
		for i, m := range s.Codecs {
			if s.Codecs[i].EncodedBytes = s.Codecs[0].EncodedBytes; m.Format == codecs.Protobuf {
				s.Codecs[i].EncodedBytes *= part
			}
		}
	}
}

var v2Defaults = edit("encoding/json/v2", func(m *result.Measurement) {
	m.Codec = codecs.InUse(m.Codec)
	changes(result.Presence)(m)
})

// withOurV2 adds wirefit/json/v2, as fast as wirefit/json.
func withOurV2(s *result.Bench) {
	m, _ := s.Codec("wirefit/json")
	m.Codec = codecs.EntryOf(codecs.Codec{Name: "wirefit/json/v2"}).Codec
	s.Codecs = append(s.Codecs, m)
}

func edge(affected int, kind result.Kind) func(*result.Measurement) {
	return func(m *result.Measurement) {
		m.Edges = []result.Edge{{Name: "NaN", Fields: 3, Affected: affected, First: &result.Change{Kind: kind, After: "SECRET"}}}
	}
}

func both(a, b editor) editor { return func(s *result.Bench) { a(s); b(s) } }

func fromSchema(s *result.Bench) { s.Input.Message = "shop.Order" }

var (
	rpc    = Needs{Use: RPC}
	strict = Needs{Strict: true}
)

var decisions = []struct {
	name, current string
	times         ns
	edit          editor
	needs         Needs
	rate          float64
	action        Action
	codec, says   string
}{
	{name: "ours wins", action: ChangeImport, codec: "wirefit/json", says: "writes the same bytes"},
	{name: "a rival wins", times: ns{"sonic": 1500}, action: ChangeImport, codec: "sonic", says: "var json = sonic.ConfigStd"},
	{name: "a tie", times: ns{"goccy": 2000}, action: ChangeImport, codec: "goccy", says: "more established"},
	{name: "a close call", times: ns{"goccy": 2200}, action: ChangeImport, codec: "wirefit/json", says: "another run may pick goccy"},
	{name: "a small gain", current: "goccy", times: ns{"wirefit/json": 2500}, action: Keep, codec: "goccy", says: "short of the 1.2x"},
	{name: "no gain", current: "wirefit/json", action: Keep, codec: "wirefit/json", says: "is faster than wirefit/json"},
	{
		name: "within the control's noise", current: "goccy", action: Keep, codec: "goccy", says: "within the noise",
		edit: func(s *result.Bench) { s.Control.Encode, s.Control.Decode = computer(quiet).measure(4500) },
	},
	{
		name: "rounds that disagree", current: "goccy", action: Keep, codec: "goccy", says: "within the noise",
		edit: editOurs(func(m *result.Measurement) {
			wild := []float64{0.3, 1.6, 0.3, 1.6, 0.3, 1.6}
			m.Encode, m.Decode = computer(func() (_, _ []float64) { return wild, wild }).measure(1900)
		}),
	},

	{name: "changed", edit: editOurs(changed), action: ChangeImport, codec: "goccy", says: "wirefit/json is faster, but it changed"},
	{name: "failed", edit: editOurs(failed), action: ChangeImport, codec: "goccy", says: "it failed"},
	{name: "lax", edit: editOurs(lax), action: ChangeImport, codec: "goccy", says: "does less work"},
	{name: "aliasing", edit: editOurs(func(m *result.Measurement) { m.Aliases = true }), action: ChangeImport, codec: "goccy", says: "into its input"},
	{name: "decode only", edit: editOurs(func(m *result.Measurement) { m.Encode = nil }), action: ChangeImport, codec: "goccy", says: "cannot encode"},
	{name: "one way", edit: editOurs(func(m *result.Measurement) { m.Exchange.CurrentReads = false }), action: ChangeImport, codec: "goccy", says: "misreads"},
	{name: "untried", edit: editOurs(func(m *result.Measurement) { m.Exchange = nil }), action: ChangeImport, codec: "goccy", says: "not tried"},
	{
		name: "other bytes", edit: editOurs(func(m *result.Measurement) { m.Exchange.SameBytes = false }),
		action: ChangeImport, codec: "wirefit/json", says: "Change one import and keep the format",
	},
	{name: "a generator", times: ns{"easyjson": 1000}, action: ChangeImport, codec: "easyjson", says: "Generate code and keep the bytes"},
	{name: "a generator needs more", current: "wirefit/json", times: ns{"easyjson": 1400}, action: Keep, codec: "wirefit/json", says: "short of the 1.5x"},

	{name: "public API", needs: Needs{Use: PublicAPI}, times: ns{"wirefit/proto": 100}, action: ChangeImport, codec: "wirefit/json", says: "A public API keeps JSON."},
	{name: "log", needs: Needs{Use: Log}, action: ChangeImport, codec: "wirefit/json", says: "Logs stay JSON"},
	{name: "RPC", needs: rpc, action: ChangeFormat, codec: "wirefit/proto", says: "number the fields by wirefit tag"},
	{name: "adopt", needs: Needs{Use: Log}, action: ChangeImport, codec: "wirefit/json", says: "change the import, by wirefit adopt"},
	{name: "readable", needs: Needs{Use: RPC, Readable: true}, action: ChangeImport, codec: "wirefit/json", says: "cannot read Protobuf"},
	{name: "Go queue", needs: Needs{Use: Queue}, times: ns{"msgp": 500}, action: ChangeFormat, codec: "msgp", says: "A queue can take MessagePack"},
	{name: "mixed queue", needs: Needs{Use: Queue, CrossLanguage: true}, times: ns{"msgp": 500}, action: ChangeFormat, codec: "wirefit/proto", says: "only Go reads gob"},
	{name: "Avro", needs: Needs{Use: Queue}, times: ns{"avro": 200}, action: ChangeFormat, codec: "avro", says: "add avro tags; keep every schema in a registry"},
	{name: "Avro's risk", needs: rpc, times: ns{"avro": 200}, action: ChangeFormat, codec: "avro", says: "Only the schema that wrote an Avro message can read it"},
	{name: "cache", needs: Needs{Use: Cache}, action: ChangeFormat, codec: "wirefit/msgpack-array", says: "field order is the schema"},
	{name: "by conversion", needs: rpc, times: ns{"wirefit/proto": 0}, action: ChangeFormat, codec: "vtprotobuf", says: "5.3x as fast with conversion"},
	{
		name: "conversion untimed", needs: rpc, edit: edit("wirefit/proto", func(m *result.Measurement) { m.NeedsConversion = true }),
		action: ChangeFormat, codec: "vtprotobuf", says: "was not timed",
	},
	{name: "from a schema", needs: rpc, edit: fromSchema, action: ChangeFormat, codec: "vtprotobuf", says: "9.0x as fast"},
	{name: "from Protobuf", current: "protobuf-go", needs: rpc, edit: fromSchema, action: ChangeImport, codec: "vtprotobuf", says: "timed on plain structs"},
	{
		name: "a schema is no new generator", current: "protobuf-go", needs: Needs{NoCodegen: true}, edit: fromSchema,
		action: ChangeImport, codec: "wirefit/proto-generated", says: "Change one import",
	},
	{name: "from protojson", current: "protojson", edit: fromSchema, action: ChangeImport, codec: "wirefit/protojson", says: "8.0x as fast, the same bytes without the random spaces"},
	{name: "its import", current: "protojson", edit: fromSchema, action: ChangeImport, codec: "wirefit/protojson", says: `/wirefit/protojson\"\n\ndata, err := protojson.Marshal(`},
	{name: "protojson gets the usual margin", current: "protojson", times: ns{"wirefit/protojson": 18000}, edit: fromSchema, action: Keep, codec: "protojson", says: "short of the 1.2x"},
	{
		name: "a changed protojson", current: "protojson", edit: both(fromSchema, edit("wirefit/protojson", changed)),
		action: Keep, codec: "protojson", says: "wirefit/protojson is faster, but it changed",
	},
	{name: "already ours", current: "wirefit/protojson", edit: fromSchema, action: Keep, codec: "wirefit/protojson", says: "No codec for Protobuf's JSON that qualifies"},
	{name: "another kind of JSON", needs: Needs{Use: PublicAPI}, times: ns{"wirefit/protojson": 100}, edit: fromSchema, action: ChangeImport, codec: "wirefit/json"},
	{
		name: "a format needs more", needs: rpc, edit: func(s *result.Bench) { codecOf(s, "wirefit/proto").EncodedBytes = 400 },
		action: ChangeImport, codec: "wirefit/json", says: "too little for a migration",
	},
	{name: "smaller but slower", needs: rpc, times: ns{"wirefit/proto": 2100, "wirefit/proto-generated": 0, "vtprotobuf": 0}, action: ChangeFormat, codec: "wirefit/proto", says: "for its size"},
	{name: "presence is a condition", needs: rpc, edit: protoLoses(result.Presence), action: ChangeFormat, codec: "wirefit/proto", says: "apart at $.at"},
	{name: "values weigh against", needs: rpc, edit: protoLoses(result.Value), action: ChangeImport, codec: "wirefit/json", says: "With --accept value the pick is wirefit/proto"},
	{name: "whatever the speed", needs: rpc, times: ns{"wirefit/proto": 400}, edit: protoLoses(result.Field), action: ChangeImport, codec: "wirefit/json", says: "Protobuf drops $.at."},
	{name: "unless accepted", needs: accepting(rpc, loss.TimeZone), edit: protoLoses(result.TimeZone), action: ChangeFormat, codec: "wirefit/proto", says: "drops time zones"},
	{name: "another kind is accepted", needs: accepting(rpc, loss.Presence), edit: protoLoses(result.TimeZone), action: ChangeImport, codec: "wirefit/json", says: "--accept presence,time-zone the"},
	{name: "blocked savings", needs: rpc, rate: 1e4, edit: protoLoses(result.TimeZone), action: ChangeFormat, codec: "msgp", says: "time-zone the pick is wirefit/proto: 54% less CPU, $1.6k less a year"},
	{name: "blocked without a use", edit: protoLoses(result.TimeZone), action: ChangeImport, codec: "wirefit/json", says: "With --use rpc --accept time-zone the pick"},
	{name: "strict, but accepted", needs: accepting(Needs{Use: RPC, Strict: true}, loss.Presence), edit: protoLoses(result.Presence), action: ChangeFormat, codec: "wirefit/proto"},
	{name: "a codec's change is accepted", needs: accepting(Needs{}, loss.Precision), edit: editOurs(changes(result.Precision)), action: ChangeImport, codec: "wirefit/json", says: "wirefit/json rounds $.a."},
	{name: "but not all of them", needs: accepting(Needs{}, loss.Precision), edit: editOurs(changes(result.Field, result.Precision)), action: ChangeImport, codec: "goccy", says: "--accept precision,field the"},

	{name: "a fifth smaller is too little", needs: rpc, edit: protoBytes(0.8), action: ChangeImport, codec: "wirefit/json", says: "too little"},
	{name: "until it has a price", needs: rpc, rate: 1e4, edit: protoBytes(0.8), action: ChangeFormat, codec: "wirefit/proto", says: "less a year."},
	{name: "fast but dearer", needs: rpc, rate: 1e4, times: ns{"wirefit/proto": 300}, edit: protoBytes(1.1), action: ChangeImport, codec: "wirefit/json"},
	{name: "savings without a use", rate: 1e4, action: ChangeImport, codec: "wirefit/json", says: "With --use rpc the pick is wirefit/proto"},
	{name: "v2 writes []", current: "encoding/json/v2", edit: v2Defaults, action: Keep, codec: "encoding/json/v2", says: "With --accept presence the pick is wirefit/json"},
	{name: "v2 for v2", current: "encoding/json/v2", edit: both(v2Defaults, withOurV2), action: ChangeImport, codec: "wirefit/json/v2", says: "by wirefit adopt"},
	{name: "no v2 for v1", edit: withOurV2, action: ChangeImport, codec: "wirefit/json", says: "it does less work"},
	{name: "null for [] is accepted", current: "encoding/json/v2", needs: accepting(Needs{}, loss.Presence), edit: v2Defaults, action: ChangeImport, codec: "wirefit/json", says: "null for []"},
	{name: "a format that refuses", needs: rpc, edit: protoLoses(result.Refusal), action: ChangeImport, codec: "wirefit/json", says: "cannot hold"},

	{name: "no codegen", needs: Needs{NoCodegen: true}, times: ns{"easyjson": 1000}, action: ChangeImport, codec: "wirefit/json", says: "needs generated code"},
	{name: "no unsafe", needs: Needs{NoUnsafe: true}, action: ChangeImport, codec: "encoding/json/v2", says: "EscapeForHTML"},
	{name: "arm64", needs: Needs{Arch: "arm64"}, times: ns{"sonic": 1000}, action: ChangeImport, codec: "jsoniter", says: "a JIT and does not carry over to arm64"},
	{name: "amd64", needs: Needs{Arch: "amd64"}, action: ChangeImport, codec: "wirefit/json"},
	{name: "arm64 without AVX2", needs: Needs{Arch: "arm64"}, edit: editOurs(func(m *result.Measurement) { m.Engine = "go" }), action: ChangeImport, codec: "wirefit/json"},
	{name: "arm64 with AVX-512", needs: Needs{Arch: "arm64"}, edit: editOurs(func(m *result.Measurement) { m.Engine = "avx512" }), action: ChangeImport, codec: "jsoniter", says: "AVX-512 and does not carry over"},
	{name: "edges are a condition", edit: editOurs(edge(1, result.Value)), action: ChangeImport, codec: "wirefit/json", says: "worse than encoding/json with NaN"},
	{name: "strict edges", needs: strict, edit: editOurs(edge(1, result.Value)), action: ChangeImport, codec: "goccy", says: "with NaN"},
	{name: "strict, no worse", needs: strict, edit: both(editOurs(edge(1, result.Value)), edit(codecs.Baseline, edge(1, result.Refusal))), action: ChangeImport, codec: "wirefit/json"},
	{name: "strict, more often", needs: strict, edit: both(editOurs(edge(2, result.Value)), edit(codecs.Baseline, edge(1, result.Value))), action: Keep, codec: codecs.Baseline, says: "with NaN"},
	{name: "strict, graver", needs: strict, edit: both(editOurs(edge(1, result.Crash)), edit(codecs.Baseline, edge(1, result.Refusal))), action: Keep, codec: codecs.Baseline, says: "not tried with edge"},
	{name: "strict bytes", needs: strict, edit: editOurs(func(m *result.Measurement) { m.Unstable = true }), action: ChangeImport, codec: "goccy", says: "from run to run"},
	{name: "strict format", needs: Needs{Use: RPC, Strict: true}, edit: protoLoses(result.Presence), action: ChangeImport, codec: "wirefit/json", says: "changes the samples"},

	{name: "the current one changes data", current: "wirefit/json", edit: editOurs(changed), action: ChangeImport, codec: "goccy", says: "does not meet your needs"},
	{name: "the current one is barred", current: "goccy", needs: Needs{NoUnsafe: true}, action: ChangeImport, codec: "encoding/json/v2", says: "2.1x as slow"},
	{name: "the current format is barred", current: "msgp", needs: Needs{Readable: true}, action: ChangeFormat, codec: "wirefit/json", says: "cannot read MessagePack"},
	{name: "nothing can replace it", current: "protobuf-go", needs: Needs{NoUnsafe: true}, action: Keep, codec: "protobuf-go", says: "for now"},
	{name: "the current one failed", edit: edit(codecs.Baseline, failed), action: Keep, codec: codecs.Baseline, says: "No advice"},
	{name: "alone", edit: func(s *result.Bench) { s.Codecs = s.Codecs[:1] }, action: Keep, codec: codecs.Baseline, says: "No other format was measured"},
	{name: "nothing at all", edit: func(s *result.Bench) { s.Codecs = nil }, action: Keep, codec: codecs.Baseline, says: "No advice"},
}

func TestDecide(t *testing.T) {
	for _, test := range decisions {
		t.Run(test.name, func(t *testing.T) {
			if test.current == "" {
				test.current = codecs.Baseline
			}
			s := newBench(quiet, test.current, test.times)
			if test.edit != nil {
				test.edit(s)
			}
			v := Decide(s, test.needs, Service{CPUShare: 0.6, Rate: test.rate, Prices: DefaultPrices()})
			text, err := json.MarshalIndent(v, "", " ")
			if err != nil || v.Pick.Action != test.action || v.Pick.Codec != test.codec ||
				!strings.Contains(string(text), test.says) || strings.Contains(string(text), "SECRET") {
				t.Fatalf("want %s to %s, saying %q: %v\n%+v", test.action, test.codec, test.says, err, v.Pick)
			}
			checkShape(t, v)
		})
	}
}

func checkShape(t *testing.T, v *Verdict) {
	t.Helper()
	fits := func(columns int, text string) {
		if n := utf8.RuneCountInString(text); n == 0 || n > columns || strings.HasSuffix(text, "…") {
			t.Errorf("%q does not fit %d columns", text, columns)
		}
	}
	for _, p := range append(v.ByUse, v.Pick) {
		if fits(summaryColumns, p.Summary); len(p.Reasons) == 0 {
			t.Errorf("no reason for %+v", p)
		}
	}
	for i, move := range []Action{Keep, ChangeImport, ChangeFormat} {
		o := v.Options[i]
		if o.Action != move || (o.Codec == "") == (o.Unavailable == "") || move == v.Pick.Action && o.Codec != v.Pick.Codec {
			t.Errorf("option %d is %+v beside %+v", i, o, v.Pick)
		}
		if o.Codec == "" {
			continue
		}
		for _, phrase := range []string{o.Gain, o.Risk, o.Work} {
			fits(phraseColumns, phrase)
		}
		if move != Keep && (o.Code == "" || strings.Count(o.Code, "\n") > 7) {
			t.Errorf("the code of %s is %q", o.Codec, o.Code)
		}
	}
}

func TestWithoutAUseEachGetsAPick(t *testing.T) {
	s := newBench(quiet, codecs.Baseline, nil)
	v := Decide(s, Needs{}, Service{})
	if len(v.ByUse) != len(Uses()) || v.Needs.Use != "" || v.Formulas != nil || v.Options[1].Savings != nil {
		t.Fatalf("%+v", v)
	}
	for i, use := range Uses() {
		if alone := Decide(s, Needs{Use: use}, Service{}); alone.ByUse != nil || v.ByUse[i].Use != use || v.ByUse[i].Summary != alone.Pick.Summary {
			t.Errorf("%s: %+v, but alone %+v", use, v.ByUse[i], alone.Pick)
		}
	}
}

func TestMissingOperations(t *testing.T) {
	reader := timed("reader", 10, 10, func(m *result.Measurement) { m.Encode = nil })
	w := workload("w", reader, timed("a", 100, 100))
	w.Control = &reader
	if len(result.Decode.Sorted(w.Codecs)) != 2 || len(result.RoundTrip.Sorted(w.Codecs)) != 1 || result.Encode.CPU(reader).Median != 0 ||
		!slices.Equal(result.Decode.Fastest(w.Codecs), []string{"a"}) || result.RunWarnings([]result.Workload{w}) != nil {
		t.Error("a codec without an encoder was ranked as if it had one")
	}
}
