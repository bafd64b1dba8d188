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
