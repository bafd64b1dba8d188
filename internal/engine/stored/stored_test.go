// Package stored_test checks the codecs against the bytes that releases have written.
//
// testdata/v1.txt is version 1 of the mapping of Go types, as the first release wrote
// it. Users have such bytes in their stores, so the file is never regenerated.
package stored_test

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

type codec interface {
	Marshal(v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// A record is a value that a release wrote, under a name in the file.
type record struct {
	name  string
	codec codec
	value any // a pointer
	back  any // what the bytes hold, where that is not the value

	// readOnly marks bytes that lost part of the value. They still open, but are no longer written.
	readOnly bool
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func version1(t *testing.T) map[string][]byte {
	t.Helper()
	stored := map[string][]byte{}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/v1.txt")))) {
		name, digits, _ := strings.Cut(strings.TrimSpace(line), "\t")
		stored[name] = must(hex.DecodeString(digits))
	}
	return stored
}

func TestVersion1(t *testing.T) {
	stored, records := version1(t), append(msgpackRecords(), protoRecords()...)
	if len(stored) != len(records) {
		t.Errorf("the file has %d records, and the test %d", len(stored), len(records))
	}
	for _, r := range records {
		t.Run(r.name, func(t *testing.T) {
			data, ok := stored[r.name]
			if !ok {
				t.Fatal("the file lacks it")
			}
			if got, err := r.codec.Marshal(r.value); !r.readOnly && (err != nil || !bytes.Equal(got, data)) {
				t.Errorf("wrote %x, %v\nwant  %x", got, err, data)
			}
			got, want := reflect.New(reflect.TypeOf(r.value).Elem()).Interface(), r.back
			if want == nil {
				want = r.value
			}
			if err := r.codec.Unmarshal(data, got); err != nil {
				t.Fatal(err)
			}
			if m, ok := got.(protobuf.Message); ok {
				if !protobuf.Equal(m, want.(protobuf.Message)) {
					t.Errorf("read %v, want %v", got, want)
				}
			} else if err := enginetest.Diff(got, want); err != nil {
				t.Error(err)
			}
		})
	}
}
