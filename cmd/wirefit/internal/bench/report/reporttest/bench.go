// Package reporttest makes up results for the tests of the views.
package reporttest

import (
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
)

// Secret is part of every sample value in the result of [Bench].
const Secret = "4111"

// Figures has six rounds of about ns each.
func Figures(ns, allocs float64) *result.Figures {
	rounds := func(ns float64) result.Estimate {
		return result.NewEstimate([]float64{ns, ns * 1.01, ns * 0.97, ns * 1.02, ns * 0.99, ns * 1.05})
	}
	return &result.Figures{CPU: rounds(ns), Wall: rounds(0.9 * ns), FirstCall: 40 * ns, Allocs: allocs, Bytes: 60 * allocs, Collections: 4}
}

func measurement(name, format string, encode, decode, allocs, bytes float64) result.Measurement {
	m := result.Measurement{
		Codec:  codecs.Codec{Name: name, Format: format, Package: "example.com/" + name, Strict: true, Ours: strings.HasPrefix(name, "wirefit/")},
		Status: result.OK, EncodedBytes: bytes, Encode: Figures(encode, 1), Decode: Figures(decode, allocs),
	}
	same := format == codecs.JSON
	m.Exchange = &result.Exchange{ReadsCurrent: same, CurrentReads: same, SameBytes: same}
	m.PeakMemory, m.Retained = 31e6, 1900
	m.Compressed = []result.Compression{
		{Name: "gzip", Alone: result.Packed{Bytes: 0.6 * bytes, CPU: 3e4}, Batch: result.Packed{Bytes: 0.2 * bytes, CPU: 9e3}},
		{Name: "zstd", Alone: result.Packed{Bytes: 0.62 * bytes, CPU: 12e3}, Batch: result.Packed{Bytes: 0.19 * bytes, CPU: 4e3}},
	}
	for _, name := range []string{
		"Chinese", "emoji", "lone surrogate", "invalid UTF-8", "control and HTML characters", "integer past 2^53",
		"negative zero", "NaN", "infinity", "nil against empty", "unset against zero", "time zone",
	} {
		e := result.Edge{Name: name, Fields: 4}
		switch {
		case name == "NaN" && same:
			e.Affected, e.First = 4, &result.Change{Path: "$.total", Kind: result.Refusal, After: "unsupported value in order " + Secret}
		case name == "invalid UTF-8" && same:
			e.Affected, e.First = 4, &result.Change{Path: "$.id", Kind: result.Value, Before: `"a\xffb"`, After: `"a\ufffdb"`}
		case name == "nil against empty" && format == codecs.Protobuf:
			e.Affected, e.First = 2, &result.Change{Path: "$.tags", Kind: result.Presence, Before: "[]", After: "null"}
		}
		m.Edges = append(m.Edges, e)
	}
	return m
}

func addMode(m *result.Measurement, mode result.Mode, encode, decode *result.Figures) {
	m.Modes = append(m.Modes, result.Measurement{Codec: m.Codec, Mode: mode, Status: result.OK, Encode: encode, Decode: decode, EncodedBytes: m.EncodedBytes})
}

func oneChange(messages int, c result.Change) result.Findings {
	c.Count, c.Where = max(messages, 1), "orders.ndjson:7"
	return result.Findings{Messages: messages, Examples: []result.Change{c}}
}

// Bench has the rows of a default run.
func Bench() (*result.Bench, *advise.Verdict) {
	s := &result.Bench{
		Version: result.Version, Created: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC), Setting: Setting, Current: codecs.Baseline,
		Input:      result.Input{Name: "orders.ndjson", Paths: []string{"orders.ndjson"}, Messages: 2000, Total: 2000, Minified: 1180},
		TypeLosses: oneChange(3, result.Change{Path: "$.coupon", Kind: result.Presence, Before: `"SAVE` + Secret + `"`}),
		TypeLimits: []result.TypeLimit{{Path: "$.coupon", Reason: "null, missing and empty all occur"}},
		Formats: []result.Format{{Name: codecs.JSON}, {
			Name: codecs.Protobuf, Schema: "message Order {\n\tstring id = 1;\n}\n",
			Losses: oneChange(120, result.Change{Path: "$.tags", Kind: result.Presence, Before: "[]", After: "null"}),
		}},
		Codecs: []result.Measurement{
			measurement("encoding/json", codecs.JSON, 4100, 19800, 42, 1180),
			measurement("encoding/json/v2", codecs.JSON, 4900, 8700, 24, 1180),
			measurement("jsoniter", codecs.JSON, 3600, 6400, 61, 1180),
			measurement("sonic", codecs.JSON, 2100, 4300, 29, 1180),
			measurement("goccy", codecs.JSON, 2300, 4500, 17, 1180),
			measurement("segmentio", codecs.JSON, 2000, 5900, 33, 1180),
			measurement("easyjson", codecs.JSON, 2400, 5600, 35, 1180),
			measurement("wirefit/json", codecs.JSON, 1500, 3900, 5, 1180),
			measurement("protobuf-go", codecs.Protobuf, 1900, 3400, 48, 470),
			measurement("vtprotobuf", codecs.Protobuf, 700, 1900, 45, 470),
			measurement("wirefit/proto", codecs.Protobuf, 620, 1100, 5, 470),
			measurement("wirefit/proto-generated", codecs.Protobuf, 690, 1400, 8, 470),
			measurement("vmihailenco", codecs.MessagePack, 5200, 8800, 44, 930),
			measurement("shamaton", codecs.MessagePack, 4400, 5900, 52, 930),
			measurement("msgp", codecs.MessagePack, 800, 2300, 34, 930),
			measurement("wirefit/msgpack", codecs.MessagePack, 750, 1500, 5, 930),
			measurement("protojson", codecs.ProtoJSON, 16000, 27000, 290, 1210),
			{Codec: codecs.Codec{Name: "gob", Format: codecs.Gob, Strict: true}, Status: result.Failed, Reason: "refused a message"},
			measurement("cbor", codecs.CBOR, 2900, 8100, 36, 935),
		},
		Control: new(measurement("encoding/json", codecs.JSON, 4150, 19700, 42, 1180)),
	}
	for i := range s.Codecs {
		switch m := &s.Codecs[i]; m.Name {
		case "sonic":
			m.Note, m.Engine = "compiles machine code on the first call", "avx2"
		case "goccy":
			m.Status = result.Changed
			m.Changes = oneChange(14, result.Change{Operation: "decode", Path: "$.card", Kind: result.Value, Before: Secret + ".5", After: Secret})
		case "easyjson":
			m.Unstable, m.Exchange.SameBytes = true, false
			m.Changes = oneChange(0, result.Change{Operation: "encode", Path: "$.labels", Kind: result.Order})
		case "protobuf-go", "vtprotobuf", "wirefit/proto-generated":
			addMode(m, result.Convert, Figures(m.Encode.CPU.Median+900, 14), Figures(m.Decode.CPU.Median+600, m.Decode.Allocs+6))
		case "gob":
			m.Changes = oneChange(0, result.Change{Operation: "encode", Path: "$", Kind: result.Refusal, After: "nil element in order " + Secret})
		}
	}
	return s, verdict()
}

func verdict() *advise.Verdict {
	pick := advise.Pick{Action: advise.ChangeImport, Codec: "sonic", Summary: "Switch to sonic: 3.7 times as fast, with the same bytes.", Reasons: []string{
		"It kept all 2000 messages intact, and writes the very bytes of encoding/json.",
		"wirefit/json is within the margin of it, and a tie goes to the established library.",
	}}
	v := &advise.Verdict{
		Pick: pick,
		Options: []advise.Option{
			{Action: advise.Keep, Title: "Keep what you have", Codec: codecs.Baseline, Speedup: 1, Size: 1, Gain: "none", Risk: "none", Work: "none"},
			{
				Action: advise.ChangeImport, Title: "Change one import and keep the bytes", Codec: "sonic", Speedup: 3.7, Size: 1,
				Gain: "3.7 times as fast, the same bytes", Risk: "uses unsafe; timed with a JIT for amd64", Work: "change the import",
				Conditions: []string{"It uses package unsafe.", "Its result does not carry over to arm64."},
				Code:       "import \"github.com/bytedance/sonic\"\nvar json = sonic.ConfigStd",
				Savings: &advise.Savings{Summary: "44% less CPU", Traffic: []advise.Traffic{
					{Compression: "none", Cores: 0.87, CostPerYear: 305},
					{Compression: "zstd", Cores: -0.2, BytesPerDay: -3.1e12, TransferNS: -40, CostPerYear: -22700},
				}},
			},
			{
				Action: advise.ChangeFormat, Title: "Change the format to Protobuf", Codec: "wirefit/proto", Speedup: 13.9, Size: 0.4,
				Gain: "14 times as fast, 60% smaller", Risk: "blurs absent, null and empty; old messages need the old codec",
				Work: "migrate every reader and writer; number the fields", Code: "data, err := proto.Marshal(&v)",
			},
		},
		Excluded: []advise.Exclusion{{Codec: "goccy", Reason: "it changed 14 of 2000 messages"}},
		Formulas: []string{"Service CPU saved = 60% × (1 - 6.40 µs / 23.9 µs) = 44%."},
	}
	for _, use := range []advise.Use{advise.PublicAPI, advise.RPC, advise.Queue, advise.Cache, advise.Log} {
		p := pick
		if use != advise.PublicAPI && use != advise.Log {
			p = advise.Pick{Action: advise.ChangeFormat, Codec: "wirefit/proto", Summary: "Move to Protobuf with wirefit/proto.", Reasons: []string{"It is 60% smaller."}}
		}
		p.Use = use
		v.ByUse = append(v.ByUse, p)
	}
	return v
}

// AwkwardBench has [rendertest.Awkward] wherever the user's may go, the widest figures, and
// every mode.
func AwkwardBench() (*result.Bench, *advise.Verdict) {
	s, v := Bench()
	s.Input = result.Input{Name: rendertest.Awkward, Paths: []string{rendertest.Awkward}, Type: rendertest.Awkward, Notes: []string{rendertest.Awkward}, Messages: 2, Minified: 450e3}
	s.Warnings, s.TypeLimits, s.Setting.CPU = []string{rendertest.Awkward}, []result.TypeLimit{{Path: rendertest.Awkward, Reason: rendertest.Awkward}}, rendertest.Awkward
	change := result.Change{Where: rendertest.Awkward, Path: rendertest.Awkward, Kind: result.Value, Count: 1, Before: rendertest.Awkward, After: strings.Repeat("长", 150)}
	s.TypeLosses = result.Findings{Messages: 1, Examples: []result.Change{change}, More: 3}
	s.Formats[1].Schema = "// " + rendertest.Awkward + "\n```\n"
	s.Codecs[0].Edges[0].First = &change

	for _, m := range []*result.Measurement{&s.Codecs[0], &s.Codecs[3]} {
		all := Figures(m.Decode.CPU.Median, 30)
		all.Wall = Figures(m.Decode.CPU.Median/2, 30).CPU
		addMode(m, result.Parallel, all, all)
		addMode(m, result.Stream, m.Encode, m.Decode)
		addMode(m, result.Reuse, Figures(m.Encode.CPU.Rounds[0]/2, 0), nil)
		addMode(m, result.ZeroCopy, nil, m.Decode)
	}
	fastjson := measurement("fastjson", codecs.JSON, 1, 1980, 9, 0)
	fastjson.Encode, fastjson.Strict, fastjson.Compressed, fastjson.Exchange = nil, false, nil, nil
	s.Codecs = append(s.Codecs, fastjson,
		measurement("vmihailenco-array", codecs.MessagePack, 999e3, 888e4, 333e3, 450e3),
		result.Measurement{Codec: codecs.Codec{Name: "simdjson-go", Format: codecs.JSON}, Status: result.Skipped, Reason: rendertest.Awkward})

	v.Pick.Summary, v.Pick.Reasons, v.Caveats, v.Formulas = rendertest.Awkward, []string{rendertest.Awkward}, []string{rendertest.Awkward}, []string{rendertest.Awkward}
	v.Options[1].Risk, v.Options[1].Conditions, v.Options[1].Code = rendertest.Awkward, []string{rendertest.Awkward}, "// </code>```"+rendertest.Hostile
	v.Options[2] = advise.Option{Action: advise.ChangeFormat, Title: "Change the format", Unavailable: rendertest.Awkward}
	return s, v
}
