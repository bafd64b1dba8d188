package protosample_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
)

const everything = `syntax = "proto2";
	import "google/protobuf/any.proto"; import "google/protobuf/struct.proto"; import "google/protobuf/timestamp.proto";
	import "google/protobuf/duration.proto"; import "google/protobuf/field_mask.proto"; import "google/protobuf/wrappers.proto";
	enum Colour { RED = 3; BLUE = 7; }
	message All {
		required string email = 1; repeated All children = 2; map<sint32, All> by_id = 3; optional Colour colour = 4;
		oneof choice { bytes data = 5; float ratio = 6; fixed64 big = 7; uint32 small = 8; bool flag = 9; }
		optional group Part = 10 { required google.protobuf.Any any = 1; }
		optional google.protobuf.Struct free = 11; optional google.protobuf.Timestamp at = 12;
		optional google.protobuf.Duration took = 13; optional google.protobuf.FieldMask mask = 14;
		optional google.protobuf.Int64Value count = 15; repeated google.protobuf.Value values = 16;
		extensions 100 to 200;
	}
	extend All { optional int32 extra = 100; }
	message Endless { required Endless a = 1; required Endless b = 2; }`

func TestGenerate(t *testing.T) {
	s := open(t, everything, "All")
	set, err := protosample.Generate(s.Type, 10, 1)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := protosample.Generate(s.Type, 10, 1); !slices.EqualFunc(set.Wire, again.Wire, bytes.Equal) || !slices.EqualFunc(set.Messages, again.Messages, bytes.Equal) {
		t.Error("the same seed gave other messages")
	}
	all := bytes.Join(set.Messages, []byte("\n"))
	for _, part := range []string{`@example.com"`, `"children":[{`, `"byId":{"`, `"BLUE"`, `"data"`, `"flag"`, `"part"`, `"at":"202`, `"free":{"`} {
		if !bytes.Contains(all, []byte(part)) {
			t.Errorf("no message has %s", part)
		}
	}
	path := filepath.Join(t.TempDir(), "all.json")
	if err := os.WriteFile(path, all, 0o666); err != nil {
		t.Fatal(err)
	}
	if loaded := mustLoad(t, s, path); !slices.EqualFunc(set.Wire, loaded.Wire, bytes.Equal) || len(all) > 1<<20 {
		t.Errorf("the two forms differ, or %d bytes are too many", len(all))
	}
	if _, err := protosample.Generate(open(t, everything, "Endless").Type, 1, 1); err == nil || !strings.Contains(err.Error(), "required field") {
		t.Errorf("generating a message that requires itself: %v", err)
	}
}
