package proto_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/proto"
)

// This file holds every way in which decoding departs from protobuf-go: a case
// that pins each, and the means for the random tests to recognise it.

func TestDeparturesOfGeneratedMessages(t *testing.T) {
	// protobuf-go skips its check if all that it read was complete.
	target := func() pb.Message { return &testpb.Needy{Child: &testpb.Needy{}} }
	theirs := pb.UnmarshalOptions{Merge: true}.Unmarshal(unhex("0801"), target())
	if ours := decodeCopy(proto.Config{Merge: true}, unhex("0801"), target()); theirs != nil || !isA[*proto.RequiredError](ours) {
		t.Errorf("merging into an incomplete message: got %v, and from protobuf-go %v", ours, theirs)
	}

	// Nor does it look into a member of a oneof other than the first.
	data := unhex("0801 3a00")
	if ours, theirs := proto.Unmarshal(data, new(testpb.Needy)), pb.Unmarshal(data, new(testpb.Needy)); theirs != nil || !isA[*proto.RequiredError](ours) {
		t.Errorf("an incomplete second member of a oneof: got %v, and from protobuf-go %v", ours, theirs)
	}

	// The same holds where protobuf-go reads that message for us.
	if err := proto.Unmarshal(unhex("aa06 04 0801 3a00"), new(testpb.Extendable)); !isA[*proto.RequiredError](err) {
		t.Errorf("an incomplete second member of a oneof, in an extension: got %v", err)
	}
	if err := proto.Unmarshal(data, dynamicpb.NewMessage(typeOf(&testpb.Needy{}).Descriptor())); !isA[*proto.RequiredError](err) {
		t.Errorf("an incomplete second member of a oneof, in a dynamic message: got %v", err)
	}

	// dynamicpb panics on a second map key of the wrong wire type.
	data, tree := unhex("1a04 0801 0a00"), typeOf(&testpb.Tree{}).Descriptor()
	ours, theirs := decodeCopy(proto.Config{}, data, dynamicpb.NewMessage(tree)), referenceDecode(proto.Config{}, data, dynamicpb.NewMessage(tree))
	if !isA[*proto.SyntaxError](ours) || !errors.Is(theirs, errPanic) {
		t.Errorf("a second key in a dynamic message: got %v, and from protobuf-go %v", ours, theirs)
	}

	// protobuf-go counts a level for a map before it looks at the wire type.
	config, data := proto.Config{MaxDepth: 1}, unhex("1801")
	if ours, theirs := decodeCopy(config, data, new(testpb.Tree)), referenceDecode(config, data, new(testpb.Tree)); ours != nil || !tooDeep(theirs) {
		t.Errorf("a varint for a map, at the deepest level: got %v, and from protobuf-go %v", ours, theirs)
	}
}

// TestDeparturesOfPlainStructs shows that a message which occurs again is merged
// into the Go value so far, which cannot hold all that the message did.
func TestDeparturesOfPlainStructs(t *testing.T) {
	type target struct {
		List  *[]int        `protobuf:"1"`
		Time  *time.Time    `protobuf:"2"`
		Span  time.Duration `protobuf:"3"`
		Small int8          `protobuf:"4"`
	}
	for name, c := range map[string]struct {
		input string
		want  *target // nil for a value that does not fit
	}{
		"a nil list, then an empty one": {"0a02 1001 0a00", &target{List: &[]int{}}},
		"the zero time, then the epoch": {"120b 088092b8c398feffffff01 1200", &target{Time: new(time.Unix(0, 0).UTC())}},
		"1 s, then -1 ns, then -1 s":    {"1a02 0801 1a0b 10" + minusOne + "1a0b 08" + minusOne, nil},
		"128, then 1":                   {"20 8001 20 01", nil},
	} {
		got := new(target)
		err := proto.Unmarshal(unhex(c.input), got)
		if c.want == nil && !isA[*proto.UnmarshalTypeError](err) {
			t.Errorf("%s: %s", name, errorText(err))
		} else if err = errors.Join(err, enginetest.Diff(got, c.want)); c.want != nil && err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func tooDeep(referenceErr error) bool {
	return referenceErr != nil && strings.Contains(referenceErr.Error(), "recursion depth")
}

// undecided reports whether protobuf-go's refusal of data does not show whether we should refuse it.
func undecided(message protoreflect.MessageDescriptor, data []byte, ours, refusal error) bool {
	if errors.Is(refusal, errPanic) {
		return !errors.Is(ours, errPanic)
	}
	return tooDeep(refusal) && (ours == nil || isA[*proto.RequiredError](ours)) && hasWrongWireTypeInMap(message, data)
}

func hasWrongWireTypeInMap(message protoreflect.MessageDescriptor, data []byte) bool {
	return slices.ContainsFunc(records(data), func(f record) bool {
		field := message.Fields().ByNumber(f.number)
		if field == nil || field.Message() == nil {
			return false
		}
		if f.wire != wireOf(field) {
			return field.IsMap()
		}
		return hasWrongWireTypeInMap(field.Message(), f.body)
	})
}

// forgets reports whether a nil collection or the zero time has more merged
// into it. The bodies are the occurrences of the outermost message.
func (m *model) forgets(bodies ...[]byte) bool {
	return anyInterim(m.message, bodies, func(state protoreflect.Message, last bool) bool {
		if state.Descriptor().FullName() == "google.protobuf.Timestamp" {
			return !last && state.Get(numbered(state, 1)).Int() == time.Time{}.Unix() && !state.Has(numbered(state, 2))
		}
		return !last && m.collections[state.Descriptor().FullName()] && state.Has(numbered(state, 2))
	})
}

// hidesTypeError reports whether the bodies hold a value that does not fit its Go
// type. dynamicpb will have forgotten one that a later field replaced.
func (m *model) hidesTypeError(bodies ...[]byte) bool {
	spans := map[protoreflect.FullName]reflect.Type{
		"google.protobuf.Timestamp": reflect.TypeFor[time.Time](), "google.protobuf.Duration": reflect.TypeFor[time.Duration](),
	}
	return slices.ContainsFunc(isolatedRecords(m.message, slices.Concat(bodies...)), func(strand []byte) bool {
		message := dynamicpb.NewMessage(m.message)
		if referenceDecode(proto.Config{}, strand, message) != nil {
			return false
		}
		_, typeErr := m.fromDynamic(message)
		return typeErr != nil
	}) || anyInterim(m.message, bodies, func(state protoreflect.Message, _ bool) bool {
		var g getter
		if t := spans[state.Descriptor().FullName()]; t != nil {
			g.message(reflect.New(t).Elem(), state, marks{})
		}
		return g.err != nil
	})
}

// isolatedRecords returns each record of data, at any depth, alone in its parents.
func isolatedRecords(message protoreflect.MessageDescriptor, data []byte) (all [][]byte) {
	for _, f := range records(data) {
		all = append(all, f.bytes())
		if field := message.Fields().ByNumber(f.number); field != nil && field.Message() != nil && f.wire == wireOf(field) {
			for _, strand := range isolatedRecords(field.Message(), f.body) {
				all = append(all, f.with(strand).bytes())
			}
		}
	}
	return all
}

// anyInterim reports whether test holds for a state that a message, or one in
// it, may pass through as its occurrences are merged. A oneof can start it anew
// at any of them.
func anyInterim(message protoreflect.MessageDescriptor, bodies [][]byte, test func(state protoreflect.Message, last bool) bool) bool {
	for first := range bodies {
		state := dynamicpb.NewMessage(message)
		for i, body := range bodies[first:] {
			if referenceDecode(proto.Config{Merge: true}, body, state) == nil && test(state, first+i == len(bodies)-1) {
				return true
			}
		}
	}
	all := records(slices.Concat(bodies...))
	return slices.ContainsFunc(prototest.Fields(message), func(field protoreflect.FieldDescriptor) bool {
		var inner [][]byte
		for _, f := range all {
			if field.Message() != nil && f.number == field.Number() && f.wire == wireOf(field) {
				inner = append(inner, f.body)
			}
		}
		if field.Cardinality() != protoreflect.Repeated {
			return inner != nil && anyInterim(field.Message(), inner, test)
		}
		return slices.ContainsFunc(inner, func(body []byte) bool { return anyInterim(field.Message(), [][]byte{body}, test) })
	})
}
