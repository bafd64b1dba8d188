package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/pairs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/protomodel"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

func loadProto(t *testing.T, text string) *model.Schema {
	t.Helper()
	return loadSource(t, protosource.Source{Path: "-", Stdin: strings.NewReader(pairs.Expand(text))})
}

func loadSource(t *testing.T, from protosource.Source) *model.Schema {
	t.Helper()
	tree, err := from.Compile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s, err := protomodel.Describe(from.Path, tree, false)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// compare also checks that each break has its evidence.
func compare(t *testing.T, before, after *model.Schema, messages ...string) *Report {
	t.Helper()
	r, err := Compare(before, after, Options{Messages: messages})
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range r.Changes {
		for _, result := range change.Results {
			if e := result.Evidence; result.Verdict == Break && (len(e) == 0 || !isEvidence(e[0], change)) {
				t.Errorf("%s breaks %s without evidence: %+v", change.Name, result.Format, e)
			}
		}
	}
	return r
}

// isEvidence takes a reason in place of a value for what no codec runs: an RPC, or a name in an Any.
func isEvidence(e Evidence, of Change) bool {
	if strings.HasPrefix(of.Summary, "RPC ") || strings.HasPrefix(e.Note, "an Any ") {
		return e.Note != ""
	}
	return e.Writes != "" && e.Reads+e.Error != ""
}

// having lists the formats with a verdict, as [pairs.Pair.Breaks] does.
func having(r *Report, v Verdict) string {
	var formats []string
	for _, f := range r.Formats {
		switch forth, back := r.Count(f, OldToNew, v) > 0, r.Count(f, NewToOld, v) > 0; {
		case forth && back:
			formats = append(formats, f.String())
		case forth:
			formats = append(formats, f.String()+">")
		case back:
			formats = append(formats, f.String()+"<")
		}
	}
	return strings.Join(formats, " ")
}

func dump(r *Report) string {
	var lines []string
	for _, change := range r.Changes {
		change.Results = slices.DeleteFunc(slices.Clone(change.Results), func(r Result) bool { return r.Verdict == Safe })
		text, _ := json.Marshal(change)
		lines = append(lines, string(text))
	}
	return strings.Join(lines, "\n")
}

func TestPairs(t *testing.T) {
	for _, p := range pairs.All {
		t.Run(p.Name, func(t *testing.T) {
			before, after := loadProto(t, p.Old), loadProto(t, p.New)
			if r := compare(t, before, after); having(r, Break) != p.Breaks || having(r, Unknown) != "" {
				t.Errorf("breaks %q, want %q:\n%s", having(r, Break), p.Breaks, dump(r))
			}
			if r := compare(t, after, loadProto(t, p.New)); len(r.Changes) > 0 {
				t.Errorf("differs from itself:\n%s", dump(r))
			}
		})
	}
}

func TestPresenceIsAWarning(t *testing.T) {
	implicit, optional := loadProto(t, "int32 a = 1;"), loadProto(t, "optional int32 a = 1;")
	for want, r := range map[string]*Report{"proto>": compare(t, implicit, optional), "proto<": compare(t, optional, implicit)} {
		if having(r, Warning) != want || !strings.Contains(dump(r), `"reads":"{a: unset}"`) {
			t.Errorf("warns of %q, want %q:\n%s", having(r, Warning), want, dump(r))
		}
	}
}

func TestWellKnownTypeAsAResponse(t *testing.T) {
	returning := func(name string) *model.Schema {
		return loadProto(t, "message M { int64 seconds = 1; int32 nanos = 2; } message N { int32 value = 1; } service S { rpc Get(M) returns ("+name+"); }")
	}
	for _, test := range [][3]string{
		{"google.protobuf.Timestamp", "google.protobuf.Duration", "proto json msgpack"},
		{"google.protobuf.Timestamp", "M", "json msgpack"},
		{"N", "google.protobuf.Int32Value", "json msgpack"},
		{"google.protobuf.Duration", "google.protobuf.Duration", ""},
	} {
		if r := compare(t, returning(test[0]), returning(test[1])); having(r, Break) != test[2] {
			t.Errorf("%s → %s: breaks %q, want %q:\n%s", test[0], test[1], having(r, Break), test[2], dump(r))
		}
	}
}

// These break nothing that can be shown, and are not safe either.
func TestDoubts(t *testing.T) {
	const (
		holder  = "message M { google.protobuf.Any a = 1; "
		service = "message M {} service S { rpc Get(M) returns (M)"

		text      = "message M { optional string a = 1; }"
		extension = "edition message M { extensions 1; } extend M { string a = 1"
	)
	for _, test := range []struct {
		old, new string
		verdict  Verdict
		formats  string
	}{
		{service + "; }", service + "; rpc Put(M) returns (M); }", Warning, "proto< json< msgpack<"},
		{service + " { option idempotency_level = NO_SIDE_EFFECTS; } }", service + "; }", Unknown, "proto json msgpack"},
		{service + "; }", service + " { option deprecated = true; } }", Unknown, ""},
		{"proto2 " + text, "proto2 option java_string_check_utf8 = true; " + text, Warning, "proto>"},
		{extension + ";}", extension + " [features.utf8_validation = NONE];}", Warning, "proto<"},
		{holder + "A b = 2; } message A {}", holder + "B b = 2; } message B {}", Warning, "proto json msgpack"},
		{holder + "} message A {}", holder + "}", Warning, "proto> json> msgpack>"},
		{holder + "A b = 2; } message A {} message B {}", holder + "B b = 2; } message A {} message B {}", Warning, ""},
	} {
		if r := compare(t, loadProto(t, test.old), loadProto(t, test.new)); having(r, test.verdict) != test.formats || r.Breaking() > 0 {
			t.Errorf("%s → %s: want %v in %q:\n%s", test.old, test.new, test.verdict, test.formats, dump(r))
		}
	}
}

// Allocations stand for time here, since they do not depend on the machine's load.
func TestWorkGrowsInProportion(t *testing.T) {
	for name, form := range map[string]string{
		"apart":   "message N%[1]d { T a%[1]d = 1; string b = 2; }",
		"alike":   "message N%[1]d { T a = 1; }",
		"chained": "message N%[1]d { T a = 1; N%[2]d next = 2; }",
	} {
		work := func(n int) float64 {
			var text strings.Builder
			for i := range n {
				fmt.Fprintf(&text, form+"\n", i, min(i+1, n-1))
			}
			before := loadProto(t, strings.NewReplacer("N", "A", "T", "int32").Replace(text.String()))
			after := loadProto(t, strings.NewReplacer("N", "B", "T", "int64").Replace(text.String()))
			return testing.AllocsPerRun(1, func() {
				for _, change := range compare(t, before, after).Changes {
					if was, renamed := strings.CutPrefix(change.Summary, "renamed from p.A"); change.Verdict != Break && (!renamed || change.Name != "p.B"+was) {
						t.Fatalf("%s: %s: %s", name, change.Name, change.Summary)
					}
				}
			})
		}
		if small, large := work(40), work(200); large > 6*small {
			t.Errorf("%s: five times the messages take %.1f times the allocations", name, large/small)
		}
	}
}

// compareAll compares unrelated schemas, which covers pairs of types that no table lists.
func compareAll(t *testing.T, before, after []*model.Schema) {
	t.Helper()
	for i, a := range before {
		for j := i % step; j < len(after); j += step {
			if a.Root != nil {
				compare(t, a, after[j])
			} else if len(a.Messages) > 0 && len(after[j].Messages) > 0 {
				compare(t, a, after[j], a.Messages[0].Name+"="+after[j].Messages[0].Name)
			}
		}
	}
}

// step thins out the pairs of compareAll.
const step = 13

func TestAnyTwoFiles(t *testing.T) {
	var before, after []*model.Schema
	for _, p := range pairs.All {
		before, after = append(before, loadProto(t, p.Old)), append(after, loadProto(t, p.New))
	}
	compareAll(t, before, after)
}

func TestEvidence(t *testing.T) {
	const status = "E e = 1; enum E { E_UNSPECIFIED = 0; "
	for _, test := range []struct {
		old, new  string
		format    model.Format
		direction Direction
		verdict   Verdict
		want      []Evidence
	}{
		{"int32 a = 1;", "int64 a = 1;", model.Proto, NewToOld, Break, []Evidence{{Writes: "{a: 9223372036854775807}", Data: "08ffffffffffffffff7f", Reads: "{a: -1}"}}},
		{"int32 a = 1;", "sint32 a = 1;", model.Proto, OldToNew, Break, []Evidence{{Writes: "{a: 7}", Data: "0807", Reads: "{a: -4}"}}},
		{"bool a = 1; bool b = 2;", "bool a = 2; bool b = 1;", model.Proto, OldToNew, Break, []Evidence{{Writes: "{a: true}", Data: "0801", Reads: "{a: false, b: true}"}}},
		{"bool a = 1; bool c = 2;", "bool b = 1; bool c = 2;", model.Msgpack, OldToNew, Break, []Evidence{{Writes: "{a: true}", Data: "81a161c3", Reads: "{b: false}", Note: "M has no such key"}}},
		{"int32 a = 1;", "", model.Proto, OldToNew, Break, []Evidence{
			{Writes: "{a: 7}", Data: "0807", Reads: "{}", Note: "an unknown field"},
			{Assuming: "a later version reuses the number: int64 later = 1;", Writes: "{a: 7}", Data: "0807", Reads: "{later: 7}"},
		}},
		{"reserved 1;", "sint32 a = 1;", model.Proto, OldToNew, Break, []Evidence{
			{Assuming: "the version from before the reservation had int64 retired = 1;", Writes: "{retired: 14}", Data: "080e", Reads: "{a: 7}"},
		}},
		{"proto2 required bool a = 1;", "proto2 required bool a = 1; required bool b = 2;", model.JSON, OldToNew, Break, []Evidence{
			{Writes: "{a: true}", Data: `{"a":true}`, Error: "proto: required field p.M.b not set"},
		}},
		{"proto2 optional int32 a = 1 [default = 5];", "proto2 optional int32 a = 1 [default = 6];", model.Proto, OldToNew, Break, []Evidence{{Writes: "{a: unset (so 5)}", Reads: "{a: unset (so 6)}"}}},
		{"optional bool a = 1; optional bool b = 2;", "oneof o { bool a = 1; bool b = 2; }", model.Proto, OldToNew, Break, []Evidence{{Writes: "{a: true, b: true}", Data: "08011001", Reads: "{a: unset, b: true}"}}},
		{status + "}", status + "A = 1; }", model.JSON, NewToOld, Warning, []Evidence{{Writes: "{e: A}", Data: `{"e":"A"}`, Reads: "{e: E_UNSPECIFIED}", Note: "a name that the enum E lacks"}}},
		{"message M { repeated E a = 1; message E { bool k = 1; bool v = 2; } }", "map<bool, bool> a = 1;", model.Proto, OldToNew, Warning, []Evidence{
			{Writes: "{a: [{k: true}, {k: true}]}", Data: "0a0208010a020801", Reads: "{a: {true: false}}"},
		}},
		{"proto2 optional string a = 1;", "optional string a = 1;", model.Proto, OldToNew, Break, []Evidence{
			{Writes: `{a: "caf\xe9"}`, Data: "0a04636166e9", Error: "proto: field p.M.a contains invalid UTF-8"},
		}},
		{"reserved 2 to 9;", "reserved 2, 9;", model.Proto, OldToNew, Warning, nil},
	} {
		r := compare(t, loadProto(t, test.old), loadProto(t, test.new))
		results := r.Changes[0].Results
		got := results[slices.IndexFunc(results, func(r Result) bool { return r.Format == test.format && r.Direction == test.direction })]
		if got.Verdict != test.verdict || !slices.Equal(got.Evidence, test.want) {
			t.Errorf("%s → %s: got %+v, want %v with %+v", test.old, test.new, got, test.verdict, test.want)
		}
	}
}

// A change is reported once, where it is, and not for its neighbours too.
func TestChangesStayApart(t *testing.T) {
	r := compare(t,
		loadProto(t, "proto2 message M { required string a = 1; optional N n = 2; repeated int32 c = 3; reserved 7 to 9; } message N { optional int32 x = 1; optional bool y = 2; }"),
		loadProto(t, `proto2 message M { required int32 a = 1; optional O o = 2 [json_name = "n"]; repeated int32 c = 3 [packed = true]; reserved 8; } message O { optional string x = 1; optional bool y = 2; }`))
	var got []string
	for _, change := range r.Changes {
		got = append(got, change.Verdict.String()+" "+change.Name+": "+change.Summary)
	}
	want := []string{
		"break p.M.a: type string → int32", "break p.O.x: type int32 → string", "warning p.M: no longer reserves 7, 9",
		"safe p.M.o: renamed from n", "safe p.M.c: encoding expanded → packed", "safe p.O: renamed from p.N",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPublishedFiles(t *testing.T) {
	data := os.Getenv("WIREFIT_TESTDATA")
	if data == "" {
		t.Skip("WIREFIT_TESTDATA is not set")
	}
	load := func(path string) *model.Schema {
		return loadSource(t, protosource.Source{Path: filepath.Join(data, "protobuf", path)})
	}
	for _, path := range []string{".", "otlp/opentelemetry/proto/trace", "otlp/opentelemetry/proto/logs/v1/logs.proto", "descriptor/descriptor.proto"} {
		if r := compare(t, load(path), load(path)); len(r.Changes) > 0 || r.Messages < 10 {
			t.Errorf("%s: %d messages, and these changes from itself:\n%s", path, r.Messages, dump(r))
		}
	}
	// Google's benchmark has one message in both syntaxes, with defaults only in one.
	if r := compare(t, load("google/benchmark_message1_proto2.proto"), load("google/benchmark_message1_proto3.proto")); having(r, Break) != "proto json> msgpack>" {
		t.Errorf("proto2 to proto3 breaks only %q", having(r, Break))
	}
}

func TestDifferencesFromBufAreDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/schemas.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range pairs.All {
		for _, reason := range []string{p.Wire, p.WireJSON} {
			if !strings.Contains(string(manual), reason) {
				t.Errorf("docs/schemas.md does not say: %s", reason)
			}
		}
	}
}
