package protojson_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/protojson"
)

func TestNewNamesTheInvalidField(t *testing.T) {
	for field, config := range map[string]protojson.Config{
		"Ownership": {Ownership: 7}, "MaxDepth": {MaxDepth: 10_001}, "MaxSize": {MaxSize: -1}, "MaxMemory": {MaxMemory: -1}, "Indent": {Indent: "-"},
	} {
		if codec, err := protojson.New(config); codec != nil || err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%+v: got %v, want an error that names %s", config, err, field)
		}
	}
}

func TestACodecTakesOnlyMessages(t *testing.T) {
	codec := codecFor(protojson.Config{})
	for _, v := range []any{1, new(string), &struct{ A int }{}, new(*testpb.Tree), []*testpb.Tree{}, new(map[string]any)} {
		text, marshalErr := codec.Append([]byte("head"), v)
		for _, err := range []error{marshalErr, codec.Unmarshal([]byte("{}"), v)} {
			if e, ok := errors.AsType[*protojson.UnsupportedTypeError](err); !ok || e.Type != reflect.TypeOf(v) || string(text) != "head" {
				t.Errorf("%T: got %q and %v", v, text, err)
			}
		}
	}
}

// TestNilTargetsAreErrors has no reference, since protobuf-go panics.
func TestNilTargetsAreErrors(t *testing.T) {
	for _, m := range []pb.Message{nil, (*testpb.Tree)(nil), (*testpb.OpaqueTree)(nil), (*testpb.OpaqueLazy)(nil)} {
		for _, err := range []error{protojson.Unmarshal([]byte("{}"), m), codecFor(protojson.Config{}).Unmarshal([]byte("{}"), m)} {
			if e, ok := errors.AsType[*protojson.InvalidUnmarshalError](err); !ok || e.Type != reflect.TypeOf(m) {
				t.Errorf("%T: got %v", m, err)
			}
		}
	}
}

// A wrapped is a message only by the methods of the one that it embeds, which is not at its start.
type wrapped struct {
	Note string
	*testpb.Tree
}

func TestAStructThatEmbedsAMessage(t *testing.T) {
	const text = `{"label":"x"}`
	m := &wrapped{"note", &testpb.Tree{Count: 1}}
	err := protojson.Unmarshal([]byte(text), m)
	got, marshalErr := protojson.Marshal(m)
	if err := errors.Join(err, marshalErr, textDiff(got, []byte(text))); err != nil || m.Note != "note" {
		t.Errorf("got %+v, %v", m, err)
	}
}

// TestOnlyAliasedTextPointsIntoTheInput is the other half of what the differential tests
// show by overwriting their input.
func TestOnlyAliasedTextPointsIntoTheInput(t *testing.T) {
	for ownership, want := range map[protojson.Ownership]string{protojson.Shared: "old", protojson.Separate: "old", protojson.Aliased: "new"} {
		text, m := []byte(`{"label":"old"}`), new(testpb.Tree)
		err := codecFor(protojson.Config{Ownership: ownership}).Unmarshal(text, m)
		if copy(text, `{"label":"new"}`); err != nil || m.GetLabel() != want {
			t.Errorf("%v: got %q, %v", ownership, m.GetLabel(), err)
		}
	}
}
