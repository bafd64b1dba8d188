package proto_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/proto"
)

func typeOf(m pb.Message) protoreflect.MessageType { return m.ProtoReflect().Type() }

// generatedTypes returns those of testpb, and some that protobuf-go ships.
func generatedTypes() []protoreflect.MessageType {
	return append(prototest.TypesIn("wirefit.test."), typeOf(&structpb.Struct{}), typeOf(&descriptorpb.FileDescriptorProto{}))
}

func TestGeneratedRandom(t *testing.T) {
	var c comparison
	enough := true
	for _, typ := range generatedTypes() {
		t.Run(string(typ.Descriptor().Name()), func(t *testing.T) {
			rounds := 20 * min(typ.Descriptor().Fields().Len(), 30)
			enough = prototest.Run(t, rounds, func(r enginetest.Rand) error { return c.round(r, typ) }) && enough
		})
	}
	if enough && c.cases > 10_000 { // not when -run picks one type
		c.requireVariety(t)
	}
}

func TestDynamicMessages(t *testing.T) {
	var types []protoreflect.MessageType
	for _, typ := range generatedTypes() {
		types = append(types, dynamicpb.NewMessageType(typ.Descriptor()))
	}
	var c comparison
	prototest.Run(t, 300, func(r enginetest.Rand) error { return c.round(r, enginetest.Pick(r, types...)) })
}

func TestLegacyMessage(t *testing.T) {
	typ := typeOf(protoadapt.MessageV2Of(new(testpb.Legacy)))
	prototest.Run(t, 300, func(r enginetest.Rand) error {
		m := prototest.RandomMessage(typ, r.Uint64())
		if pb.CheckInitialized(m) == nil {
			if err := encodeAll(proto.Config{}, protoadapt.MessageV1Of(m), canonical(m)); err != nil {
				return fmt.Errorf("encoding %x: %w", canonical(m), err)
			}
		}
		data, got, want := mutate(r, typ.Descriptor(), canonical(m)), new(testpb.Legacy), typ.New().Interface()
		refusal := referenceDecode(proto.Config{}, data, want)
		err := outcomeDiff(decodeCopy(proto.Config{}, data, got), refusal, data)
		if err == nil && refusal == nil {
			err = messageDiff(protoadapt.MessageV2Of(got), want)
		}
		if err != nil {
			return fmt.Errorf("decoding %x: %w", data, err)
		}
		return nil
	})
}

func TestOnlyListedSubMessagesAreHandedOver(t *testing.T) {
	unknown := func(m pb.Message) { m.ProtoReflect().SetUnknown(unhex("c03e 01")) } // in the range, and not registered
	extended, undeclared, opaqueExtended, opaqueUndeclared := new(testpb.Extendable), new(testpb.Extendable), new(testpb.OpaqueExtendable), new(testpb.OpaqueExtendable)
	pb.SetExtension(extended, testpb.E_Note, "x")
	pb.SetExtension(opaqueExtended, testpb.E_OpaqueCount, int64(1))
	unknown(undeclared)
	unknown(opaqueUndeclared)
	for _, c := range []struct {
		name   string
		m      pb.Message
		handed bool
	}{
		{"open", &testpb.Holder{Name: new("plain")}, false},
		{"opaque", &testpb.Holder{Opaque: testpb.Opaque_builder{Name: new("x")}.Build()}, false},
		{"hybrid", testpb.Hybrid_builder{Name: new("x")}.Build(), false},
		{"a range alone", &testpb.Holder{Extendables: []*testpb.Extendable{{}, undeclared}}, false},
		{"a range alone, opaque", opaqueUndeclared, false},
		{"an extension", &testpb.Holder{Extendables: []*testpb.Extendable{extended}}, true},
		{"an extension, opaque", opaqueExtended, true},
		{"lazy, which the open API ignores", &testpb.Holder{Lazies: map[int32]*testpb.Lazy{1: {}}}, false},
		{"lazy, opaque", &testpb.OpenAround{Choice: &testpb.OpenAround_Lazy{Lazy: new(testpb.OpaqueLazy)}}, true},
	} {
		m, got := c.m, typeOf(c.m).New().Interface()
		before := proto.ReferenceCalls()
		data, err := proto.Marshal(m)
		between := proto.ReferenceCalls()
		if err := errors.Join(err, proto.Unmarshal(data, got), messageDiff(got, m)); err != nil {
			t.Errorf("%s: %v", c.name, err)
		}
		if encoding, decoding := between > before, proto.ReferenceCalls() > between; encoding != c.handed || decoding != c.handed {
			t.Errorf("%s: handed over in encoding: %t, in decoding: %t; want %t", c.name, encoding, decoding, c.handed)
		}
	}
}

// TestValuesThatReflectionCannotMake covers the nils that only Go code can put
// into a message.
func TestValuesThatReflectionCannotMake(t *testing.T) {
	var c comparison
	for _, m := range []pb.Message{
		(*testpb.Tree)(nil),
		(*testpb.Needy)(nil),
		(*testpb.Opaque)(nil),
		&testpb.Tree{Children: []*testpb.Tree{nil, {Count: 1}, nil}},
		&testpb.Tree{Children: []*testpb.Tree{}, Index: map[int32]*testpb.Tree{}},
		&testpb.Tree{Index: map[int32]*testpb.Tree{1: nil}},
		&testpb.Tree{Link: (*testpb.Tree_Next)(nil)},
		&testpb.Tree{Link: (*testpb.Tree_End)(nil)},
		&testpb.Tree{Link: &testpb.Tree_Next{}},
		&testpb.Kinds3{Choice: &testpb.Kinds3_PickBytes{}},
		&testpb.Kinds3{OneBytes: []byte{}, RepBytes: [][]byte{nil, {}}, RepInt32: []int32{}, MapBytes: map[int64][]byte{0: nil}},
		&testpb.Kinds2{Many: []*testpb.Kinds2_Many{nil}, Choice: &testpb.Kinds2_Picked_{}},
		&testpb.Needy{Id: new(int32(1)), Children: []*testpb.Needy{nil}},
		&testpb.Needy{Id: new(int32(1)), Index: map[int32]*testpb.Needy{1: nil}},
		&testpb.Needy{Id: new(int32(1)), Link: &testpb.Needy_Next{}},
		&testpb.Needy{Id: new(int32(1)), Link: (*testpb.Needy_Next)(nil)},
		&testpb.Holder{Extendables: []*testpb.Extendable{nil}, Lazies: map[int32]*testpb.Lazy{1: nil}, Choice: &testpb.Holder_Picked{}},
		(*testpb.OpaqueNeedy)(nil),
		testpb.OpaqueTree_builder{Children: []*testpb.OpaqueTree{nil, {}}, Index: map[int32]*testpb.OpaqueTree{1: nil}}.Build(),
		testpb.OpaqueTree_builder{Children: []*testpb.OpaqueTree{}}.Build(),
		testpb.OpaqueKinds_builder{OneBytes: []byte{}, OptBytes: []byte{}, PickBytes: []byte{}, RepBytes: [][]byte{nil}}.Build(),
		&testpb.OpenAround{Needies: []*testpb.OpaqueNeedy{nil}, Choice: &testpb.OpenAround_Tree{}},
		testpb.Cleared(),
	} {
		if err := errors.Join(c.marshal(m, false), c.marshal(m, true)); err != nil {
			t.Errorf("%v\nin Go: %#v", err, m)
		}
	}
}

func TestMergeIntoNils(t *testing.T) {
	data := canonical(&testpb.Tree{Index: map[int32]*testpb.Tree{1: {Count: 1}}, Link: &testpb.Tree_Next{Next: &testpb.Tree{Count: 2}}})
	var c comparison
	for _, target := range []func() *testpb.Tree{
		func() *testpb.Tree { return &testpb.Tree{Link: (*testpb.Tree_Next)(nil)} },
		func() *testpb.Tree { return &testpb.Tree{Link: (*testpb.Tree_End)(nil)} },
		func() *testpb.Tree { return &testpb.Tree{Link: &testpb.Tree_Next{}} },
		func() *testpb.Tree { return &testpb.Tree{Index: map[int32]*testpb.Tree{1: nil}} },
	} {
		if err := c.unmarshal(proto.Config{Merge: true}, data, target(), target()); err != nil {
			t.Errorf("%v\ntarget: %#v", err, target())
		}
	}
}

func TestMergeIntoClearedFields(t *testing.T) {
	var c comparison
	prototest.Run(t, 100, func(r enginetest.Rand) error {
		data := canonical(prototest.RandomMessage(typeOf(&testpb.OpaqueKinds{}), r.Uint64()))
		return c.unmarshal(proto.Config{Merge: r.Chance(70), AllowPartial: true}, data, testpb.Cleared(), testpb.Cleared())
	})
}

// TestDecodedMessagesAreIndependent changes decoded messages through
// protobuf-go, which appends to their slices and writes through their pointers.
// That would show in neighbours which shared memory with them.
func TestDecodedMessagesAreIndependent(t *testing.T) {
	types := generatedTypes()
	prototest.Run(t, 600, func(r enginetest.Rand) error {
		typ := enginetest.Pick(r, types...)
		config := proto.Config{AllowPartial: true, Ownership: enginetest.Pick(r, proto.Shared, proto.Separate, proto.Aliased)}
		data, more := canonical(prototest.RandomMessage(typ, r.Uint64())), canonical(prototest.RandomMessage(typ, r.Uint64()))
		got, want, merge := typ.New().Interface(), typ.New().Interface(), proto.Config{Merge: true, AllowPartial: true}
		if referenceDecode(config, data, want) != nil || referenceDecode(merge, more, want) != nil {
			return nil
		}
		if err := errors.Join(decodeCopy(config, data, got), referenceDecode(merge, more, got), messageDiff(got, want)); err != nil {
			return fmt.Errorf("%T with %+v: %w\ninput: %.900x\n then: %.900x", got, config, err, data, more)
		}
		return nil
	})
}

func TestDisableUTF8Check(t *testing.T) {
	type plain struct {
		One  string            `protobuf:"14"`
		Opt  *string           `protobuf:"34"`
		Rep  []string          `protobuf:"54"`
		Pick *string           `protobuf:"74,oneof=choice"`
		Map  map[string]string `protobuf:"92"`
	}
	const bad = "\xff"
	lax := proto.Config{DisableUTF8Check: true}
	for _, c := range []struct {
		wire   string
		values []any
	}{
		{"72 01 ff", []any{&testpb.Kinds3{OneString: bad}, &plain{One: bad}}},
		{"9202 01 ff", []any{&testpb.Kinds3{OptString: new(bad)}, &plain{Opt: new(bad)}}},
		{"b203 01 ff", []any{&testpb.Kinds3{RepString: []string{bad}}, &plain{Rep: []string{bad}}}},
		{"d204 01 ff", []any{&testpb.Kinds3{Choice: &testpb.Kinds3_PickString{PickString: bad}}, &plain{Pick: new(bad)}}},
		{"e205 05 0a01ff 1200", []any{&testpb.Kinds3{MapString: map[string]string{bad: ""}}, &plain{Map: map[string]string{bad: ""}}}},
		{"e205 05 0a00 1201ff", []any{&testpb.Kinds3{MapString: map[string]string{"": bad}}, &plain{Map: map[string]string{"": bad}}}},
	} {
		for _, v := range c.values {
			data, got := unhex(c.wire), reflect.New(reflect.TypeOf(v).Elem()).Interface()
			if _, err := proto.Marshal(v); !errors.Is(err, proto.ErrInvalidUTF8) {
				t.Errorf("encoding %s from %T with the check: %v", c.wire, v, err)
			}
			if err := proto.Unmarshal(data, got); !errors.Is(err, proto.ErrInvalidUTF8) {
				t.Errorf("decoding %s into %T with the check: %v", c.wire, v, err)
			}
			if err := errors.Join(encodeAll(lax, v, data), decodeCopy(lax, data, got), encodeAll(lax, got, data)); err != nil {
				t.Errorf("%s as %T without the check: %v", c.wire, v, err)
			}
		}
	}
}

// TestUTF8AcrossStrings cuts valid text anywhere into two fields. A check of
// all strings at once would pass the halves of a character.
func TestUTF8AcrossStrings(t *testing.T) {
	var c comparison
	for _, text := range []string{"é世😀", strings.Repeat("世界😀", 14)} {
		for at := range len(text) {
			m := &testpb.Sparse{A: text[:at], B: text[at:]}
			data := joinRecords([]record{{15, protowire.BytesType, []byte(m.A)}, {16, protowire.BytesType, []byte(m.B)}})
			if err := errors.Join(c.marshal(m, false), c.both(proto.Config{}, typeOf(m), data)); err != nil {
				t.Error(err)
			}
		}
	}
}

// TestLengthsAtVarintEdges passes each size at which a length needs another
// byte, for a string and for the messages around it.
func TestLengthsAtVarintEdges(t *testing.T) {
	var c comparison
	for _, edge := range []int{1 << 7, 1 << 14, 1 << 21} {
		for size := edge - 16; size <= edge; size += 1 + edge>>18 {
			leaf := &testpb.Tree{Label: strings.Repeat("x", size)}
			for _, m := range []pb.Message{
				&testpb.Tree{Children: []*testpb.Tree{{Index: map[int32]*testpb.Tree{1: leaf}}}},
				&testpb.Kinds3{RepBool: make([]bool, size%(1<<20)), RepFixed64: make([]uint64, size/8)},
			} {
				if err := c.both(proto.Config{}, typeOf(m), canonical(m)); err != nil {
					t.Errorf("size %d: %v", size, err)
				}
			}
		}
	}
}
