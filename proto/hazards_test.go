package proto_test

// What differential tests cannot see: memory, time and Go values that
// protobuf-go would not take.

import (
	"bytes"
	"testing"

	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
)

type optionsHolder struct {
	N       int                      `protobuf:"1"`
	Options descriptorpb.FileOptions `protobuf:"2"`
}

// A constant in an interface lies in read-only memory, and protobuf-go writes
// to the messages that it marshals.
func TestGeneratedMessagesByValue(t *testing.T) {
	if got := mustMarshal(t, optionsHolder{N: 1}); !bytes.Equal(got, []byte{8, 1}) {
		t.Errorf("got %x", got)
	}
}

func TestPointerToAPointer(t *testing.T) {
	want := newCart()
	var got *cart
	if err := proto.Unmarshal(mustMarshal(t, want), &got); err != nil {
		t.Fatal(err)
	}
	if err := enginetest.Diff(got, want); err != nil || !bytes.Equal(mustMarshal(t, &got), mustMarshal(t, want)) {
		t.Errorf("got %+v: %v", got, err)
	}
}

// With a check of the whole merged message after each part, this would take hours.
func TestManyPartsOfAHandedOverMessage(t *testing.T) {
	const parts = 200_000
	var file descriptorpb.FileDescriptorProto
	err := proto.Unmarshal(bytes.Repeat([]byte{0x42, 3, 0xba, 0x3e, 0}, parts), &file)
	if got := len(file.GetOptions().GetUninterpretedOption()); err != nil || got != parts {
		t.Errorf("got %d parts and %v", got, err)
	}
}

type oldMethods struct {
	N int64 `protobuf:"1"`
}

func (*oldMethods) Reset()         {}
func (*oldMethods) String() string { return "" }
func (*oldMethods) ProtoMessage()  {}

func TestShortTagsMakeAPlainStruct(t *testing.T) {
	if got := mustMarshal(t, &oldMethods{7}); !bytes.Equal(got, []byte{8, 7}) {
		t.Errorf("got %x", got)
	}
}

func TestResetKeepsNestedHiddenFields(t *testing.T) {
	var outer struct {
		Cart cart `protobuf:"1"`
	}
	outer.Cart = cart{ID: "old", visits: 2}
	if err := proto.Unmarshal(nil, &outer); err != nil || outer.Cart.ID != "" || outer.Cart.visits != 2 {
		t.Errorf("got %+v and %v", outer, err)
	}
}
