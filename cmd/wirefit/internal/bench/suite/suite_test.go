package suite

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func plain(t *testing.T, text string) ([]byte, bool) {
	files, err := protofile.CompileText(map[string]string{"m.proto": text})
	if err != nil {
		t.Fatal(err)
	}
	model := plainModel("Root", files[0].Messages().ByName("M"))
	if model == nil {
		return nil, false
	}
	source, err := model.Go(schema.GoOptions{Package: "model", ForHarness: true})
	if err != nil {
		t.Fatal(err)
	}
	return source, true
}

func TestPlainStructs(t *testing.T) {
	source, ok := plain(t, `syntax = "proto2";
		message M { required sint32 a = 1; repeated fixed64 b = 2; repeated fixed32 c = 3 [packed = true]; repeated N n = 4; }
		message N { optional M m = 1; optional double d = 2; }`)
	const want = "type Root struct { " +
		"A *int32 `json:\"a\" protobuf:\"1,zigzag\"` " +
		"B []uint64 `json:\"b\" protobuf:\"fixed64,2,rep\"` " +
		"C []uint32 `json:\"c\" protobuf:\"3,fixed\"` " +
		"N []Root_1N `json:\"n\" protobuf:\"4\"` " +
		"} // Root_1N is the object at $.n[]. type Root_1N struct { " +
		"M *Root `json:\"m\" protobuf:\"1\"` " +
		"D *float64 `json:\"d\" protobuf:\"2\"` }"
	if !ok || !strings.HasSuffix(strings.Join(strings.Fields(string(source)), " "), want) {
		t.Errorf("%t:\n%s", ok, source)
	}
	_, ok = plain(t, `syntax = "proto2";
		message M { optional N n = 1; } message N { optional group G = 1 {} }`)
	if ok {
		t.Error("a nested group has a plain struct")
	}
}

func TestEveryRowHasItsTypes(t *testing.T) {
	s := Suite{Data: os.Getenv(DataVariable)}
	types, err := s.Types(codecs.Protobuf)
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range workloads(codecs.Protobuf) {
		if !slices.Contains(types.Roots, w.Type()) {
			t.Errorf("%s lacks its struct", w.Name)
		}
	}
	if s.Data == "" {
		t.Skip(DataVariable, "is not set, so the payloads are left out")
	}
	for name, plain := range map[string]bool{"pprof": true, "google-message1": true, "google-message2": false} {
		w, err := s.Workload(codecs.Protobuf, name, "", 1)
		if err != nil || w.Wire == nil || types.Protos[w.Type].Files == nil || slices.Contains(types.Roots, w.Type) != plain {
			t.Errorf("%s: %v; want a .proto file, and a plain struct: %t", name, err, plain)
		}
	}
}

// A score's rows never change, so OpenTelemetry's belong only to the two formats that began with them.
func TestRowsOfGeneratedFormats(t *testing.T) {
	want := append(Names(codecs.Protobuf), "otlp-trace", "otlp-metrics", "otlp-logs")
	for _, format := range []string{codecs.ProtoJSON, codecs.Opaque} {
		if got := Names(format); !slices.Equal(got, want) || len(Suite{}.Missing(format)) != 6 {
			t.Errorf("%s has the rows %v, and without data lacks %v", format, got, Suite{}.Missing(format))
		}
	}
	s := Suite{Data: os.Getenv(DataVariable)}
	if s.Data == "" {
		t.Skip(DataVariable, "is not set, so the payloads are left out")
	}
	types, err := s.Types(codecs.ProtoJSON)
	if err != nil {
		t.Fatal(err)
	}
	for name, count := range map[string]int{"otlp-trace": 1, "otlp-metrics": 1, "otlp-logs": 2} {
		w, err := s.Workload(codecs.ProtoJSON, name, "", 1)
		if p := types.Protos[w.Type]; err != nil || len(w.Wire) != count || len(p.Files) != 5 || p.Code != "OTLP" {
			t.Errorf("%s: %v; %d messages, and the type %+v", name, err, len(w.Wire), p)
		}
	}
}
