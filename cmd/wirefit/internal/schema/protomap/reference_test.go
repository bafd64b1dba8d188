package protomap

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

func open(t testing.TB, file, message string) *protosource.Schema {
	s, err := protosource.Open(file, message, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func read(s *protosource.Schema, wire []byte) (*dynamicpb.Message, error) {
	m := dynamicpb.NewMessage(s.Message)
	return m, protocheck.Unmarshal(proto.UnmarshalOptions{Resolver: s.Types}, wire, m)
}

// Two messages joined are one in which fields repeat, merge and displace each other.
func TestAgainstProtobufGo(t *testing.T) {
	for _, s := range []*protosource.Schema{open(t, "testdata/plain2.proto", "Two"), open(t, "testdata/plain3.proto", "Three")} {
		set, err := protosample.Generate(s.Type, 200, 1)
		if err != nil {
			t.Fatal(err)
		}
		plain, canonical := mapper(t, s.Message, Options{Types: s.Types}), mapper(t, s.Message, Options{Types: s.Types, ProtoJSON: true})
		for i := 1; i < len(set.Wire); i++ {
			wire := append(append([]byte{}, set.Wire[i-1][:i%2*len(set.Wire[i-1])]...), set.Wire[i]...)
			want, err := read(s, wire)
			theirs, again := protojson.MarshalOptions{Resolver: s.Types, UseProtoNames: i%3 == 0, UseEnumNumbers: i%5 == 0}.Marshal(want)
			if err != nil || again != nil {
				continue // merging made a Duration of mixed signs
			}
			checkCanonical(t, s, canonical, wire)
			for _, m := range []*Mapper{plain, canonical} {
				ours, err := m.ToJSON(nil, wire)
				got := dynamicpb.NewMessage(s.Message)
				if err != nil || (protojson.UnmarshalOptions{Resolver: s.Types}).Unmarshal(ours, got) != nil || !proto.Equal(got, want) {
					t.Fatalf("protojson reads something else from our JSON: %v\n ours %s\ntheirs %s", err, ours, theirs)
				}
				for _, text := range [][]byte{ours, theirs} {
					written, err := m.FromJSON(nil, text)
					if got, again := read(s, written); err != nil || again != nil || !proto.Equal(got, want) {
						t.Fatalf("protobuf-go reads something else from our bytes: %v, %v\n%s", err, again, text)
					}
				}
			}
		}
	}
}

// checkCanonical requires protojson's own text, but for white space and escapes.
func checkCanonical(t *testing.T, s *protosource.Schema, m *Mapper, wire []byte) {
	t.Helper()
	message, err := read(s, wire)
	theirs, again := protojson.MarshalOptions{Resolver: s.Types}.Marshal(message)
	want, bad := ParseJSON(theirs)
	if err := errors.Join(err, again, bad); err != nil {
		t.Fatalf("%x: %v", wire, err)
	}
	if got, err := m.ToJSON(nil, wire); err != nil || string(got) != string(want.AppendJSON(nil)) {
		t.Fatalf("%x: %v\n  ours %s\ntheirs %s", wire, err, got, theirs)
	}
}

// Generated messages have no Any, no FieldMask and no extension.
func TestWellKnownTypesAgainstProtojson(t *testing.T) {
	s := open(t, "testdata/wellknown.proto", "Box")
	plain, canonical := mapper(t, s.Message, Options{Types: s.Types}), mapper(t, s.Message, Options{Types: s.Types, ProtoJSON: true})
	for _, text := range []string{
		`{"any":{}}`, `{"any":{"@type":"x/Box"}}`, `{"any":{"@type":"x/Box","data":"/w==","byId":{"-10":"NaN","-9":1e-7,"2":-0,"10":1e21}}}`,
		`{"any":{"@type":"x/Box","any":{"@type":"x/google.protobuf.Duration","value":"-0.500s"}}}`,
		`{"any":{"value":"2026-01-02T03:04:05.000010Z","@type":"x/google.protobuf.Timestamp"}}`,
		`{"any":{"@type":"x/google.protobuf.Any","value":{"@type":"x/google.protobuf.Value","value":null}}}`,
		`{"any":{"@type":"x/google.protobuf.Int64Value","value":"0"}}`,
		`{"any":{"@type":"x/google.protobuf.Empty"}}`, `{"any":{"@type":"x/google.protobuf.Empty","value":{}}}`,
		`{"mask":""}`, `{"mask":"userId,items.unitPrice"}`, `{"[zebra]":1,"[ant]":2,"mask":"a"}`,

		`{"any":[]}`, `{"any":{"data":""}}`, `{"any":{"@type":7}}`, `{"any":{"@type":"x/Box","@type":"x/Box"}}`, `{"any":{"@type":"x/Box","extra":1}}`,
		`{"any":{"@type":"x/google.protobuf.Duration"}}`, `{"any":{"@type":"x/google.protobuf.Duration","value":"1s","extra":1}}`,
		`{"any":{"@type":"x/google.protobuf.Duration","value":"1.0000000001s"}}`, `{"mask":"a,,b"}`, `{"mask":"user_id"}`, `{"mask":1}`,
	} {
		want := dynamicpb.NewMessage(s.Message)
		refused := protojson.UnmarshalOptions{Resolver: s.Types}.Unmarshal([]byte(text), want)
		wire, err := plain.FromJSON(nil, []byte(text))
		if (err == nil) != (refused == nil) {
			t.Errorf("%s: we say %v, and protojson %v", text, err, refused)
		}
		if err != nil {
			continue
		}
		checkCanonical(t, s, canonical, wire)
		if got, err := read(s, wire); err != nil || !proto.Equal(got, want) {
			t.Errorf("%s: protobuf-go reads %v from our bytes, want %v: %v", text, got, want, err)
		}
	}
}

func TestSchemasWithoutMarks(t *testing.T) {
	two, three := open(t, "testdata/plain2.proto", "Two"), open(t, "testdata/plain3.proto", "Three")
	for _, test := range []struct {
		s                *protosource.Schema
		in, out, protojs string // out is a loss if it starts with $
	}{
		{two, `{"need":"5","big":null}`, `{"need":5,"many":[]}`, `{"need":"5"}`},
		{two, `{"[plain.extra]":["a"],"need":1e2}`, `{"[plain.extra]":["a"],"need":100,"many":[]}`, `{"need":"100","[plain.extra]":["a"]}`},
		{two, `{"need":1,"Part":{"n":2}}`, `{"need":1,"part":{"n":2},"many":[]}`, `{"need":"1","part":{"n":2}}`},
		{two, `{}`, `$.need: a required field is missing`, ""},
		{two, `{"need":null}`, `$.need: a required field is missing`, ""},
		{two, `{"need":1,"color":9}`, `$.color: a number that the enum Color lacks`, ""},
		{three, `{"word":"a","count":1}`, `$.count: a second member of the oneof pick`, ""},
		{three, `{"open":{"a":9007199254740993}}`, `$.open.a: a number with more digits than double holds`, ""},
		{three, `{"at":"2026-01-02T03:04:05.0000000001Z"}`, `$.at: a time with more digits`, ""},
		{three, `{"box":{"@type":"x/plain.Absent"}}`, `$.box: an object that protojson does not read as Any`, ""},
		{three, `{"at":"2026-01-02T00:00:00.50+00:00"}`, `"at":"2026-01-02T00:00:00.5Z"`, `{"at":"2026-01-02T00:00:00.500Z"}`},
		{three, `{"open":{"z":[null],"a":1}}`, `"open":{"z":[null],"a":1}`, `{"open":{"a":1,"z":[null]}}`},
		{three, `{"box":{"@type":"x/plain.Three","i64":1}}`, `"box":{"@type":"x/plain.Three","i64":"1"}`, `{"box":{"@type":"x/plain.Three","i64":"1"}}`},
	} {
		plain := mapper(t, test.s.Message, Options{Types: test.s.Types})
		wire, err := plain.FromJSON(nil, []byte(test.in))
		if test.out[0] == '$' {
			if err == nil || !strings.HasPrefix(err.Error(), test.out) {
				t.Errorf("%s: got %v, want %s", test.in, err, test.out)
			}
			continue
		}
		if got, again := plain.ToJSON(nil, wire); err != nil || !strings.Contains(string(got), test.out) {
			t.Errorf("%s: got %s, %v, %v", test.in, got, err, again)
		}
		if got, err := mapper(t, test.s.Message, Options{Types: test.s.Types, ProtoJSON: true}).ToJSON(nil, wire); string(got) != test.protojs {
			t.Errorf("%s as protojson: got %s, %v", test.in, got, err)
		}
	}
}

func TestCanonicalJSONFindsUnknownFieldsAndKeepsNaN(t *testing.T) {
	s := open(t, "testdata/plain3.proto", "Three")
	m := mapper(t, s.Message, Options{Types: s.Types, ProtoJSON: true})
	if _, err := m.ToJSON(nil, unhex(t, "a00601")); err == nil {
		t.Error("an unknown field was dropped without a word")
	}
	const nan = `{"f64":"NaN"}`
	wire, err := m.FromJSON(nil, []byte(nan))
	if got, again := m.ToJSON(nil, wire); string(got) != nan {
		t.Errorf("got %s, %v, %v", got, err, again)
	}
}

// Bytes that protobuf-go reads are not damaged, and what is read without a loss
// is written again as the same message.
func FuzzToJSON(f *testing.F) {
	s := open(f, "testdata/plain3.proto", "Three")
	set, err := protosample.Generate(s.Type, 20, 2)
	if err != nil {
		f.Fatal(err)
	}
	for _, wire := range set.Wire {
		f.Add(wire)
		f.Add(wire[:len(wire)/2])
	}
	f.Add(unhex(f, "7a04 0801 0a00")) // a key twice, in two wire types
	m := mapper(f, s.Message, Options{Types: s.Types})
	f.Fuzz(func(t *testing.T, wire []byte) {
		want, refused := read(s, wire)
		if _, err := mapper(t, s.Message, Options{Types: s.Types, Losses: new(loss.Counter)}).ToJSON(nil, wire); err != nil && refused == nil && !want.Has(s.Message.Fields().ByName("box")) {
			t.Fatalf("protobuf-go reads it, and we say %v", err)
		}
		text, err := m.ToJSON(nil, wire)
		if err != nil || refused != nil {
			return
		}
		again, err := m.FromJSON(nil, text)
		back, _ := m.ToJSON(nil, again)
		if changes, bad := jsondiff.Compare(text, back); err != nil || bad != nil || changes != nil {
			t.Fatalf("%s came back as %s, %v", text, back, err)
		}
	})
}

// With a schema that is exact, JSON comes back with its meaning or a loss is reported.
func FuzzFromJSON(f *testing.F) {
	f.Add(record("open", `[1,-0,1.50,1e400,"a",{"b":null}]`))
	f.Add(record("rows", `[[1],[],null]`))
	f.Add(record("parts", `{"1":{"a":"\ud800"}}`))
	f.Add(record("serial", `"12"`))
	f.Add(record("wait", `-15`))
	m := mapper(f, marked(f), Options{})
	f.Fuzz(func(t *testing.T, text string) {
		wire, err := m.FromJSON(nil, []byte(text))
		if err != nil {
			return
		}
		back, err := m.ToJSON(nil, wire)
		if changes, bad := jsondiff.Compare([]byte(text), back); err != nil || bad != nil || changes != nil {
			t.Fatalf("%s came back as %s, %v", text, back, err)
		}
	})
}
