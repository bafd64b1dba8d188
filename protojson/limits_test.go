package protojson_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/protojson"
)

// A nesting is a way in which text can be deep: before, open so many times, inner, and so on.
type nesting struct {
	target                            pb.Message
	before, open, inner, close, after string
}

func (n nesting) text(depth int) []byte {
	return []byte(n.before + strings.Repeat(n.open, depth) + n.inner + strings.Repeat(n.close, depth) + n.after)
}

var nestings = map[string]nesting{
	"field":        {&testpb.Tree{}, "", `{"child":`, "{}", "}", ""},
	"list":         {&testpb.Tree{}, "", `{"children":[`, "{}", "]}", ""},
	"map":          {&testpb.Tree{}, "", `{"index":{"1":`, `{"index":{}}`, "}}", ""},
	"oneof":        {&testpb.Tree{}, "", `{"next":`, `{"child":null}`, "}", ""},
	"opaque":       {&testpb.OpaqueTree{}, "", `{"children":[`, "{}", "]}", ""},
	"lazy":         {&testpb.OpenAround{}, `{"lazy":{"tree":`, `{"child":`, "{}", "}", "}}"},
	"extension":    {&testpb.OpaqueExtendable{}, `{"child":{"[wirefit.test.opaque_tree]":`, `{"child":`, "{}", "}", "}}"},
	"Value":        {&structpb.Value{}, "", "[", "", "]", ""},
	"ListValue":    {&structpb.ListValue{}, "[", "[", "1", "]", "]"},
	"Struct":       {&structpb.Struct{}, "", `{"a":`, "{}", "}", ""},
	"unknown":      {&testpb.Tree{}, `{"child":{"other":`, "[", "1", "]", "}}"},
	"within Empty": {&emptypb.Empty{}, "", `{"a":`, "{}", "}", ""},
	"Any":          {&anypb.Any{}, "", `{"@type":"google.protobuf.Any","value":`, "{}", "}", ""},
	"Any's fields": {&anypb.Any{}, `{"@type":"wirefit.test.Tree","children":[`, `{"children":[`, "{}", "]}", "]}"},
	"Any's Value":  {&anypb.Any{}, `{"value":`, "[", "1", "]", `,"@type":"google.protobuf.Value"}`},
	"Any, no type": {&anypb.Any{}, `{"a":`, "[", "1", "]", "}"},
	"well-known":   {&testpb.WellKnown{}, "", `{"oneAny":{"@type":"wirefit.test.WellKnown","repAny":[{"@type":"wirefit.test.WellKnown","oneBool":true}]},"oneValue":{"a":`, "1", "}}", ""},
	"scalar forms": {&testpb.WellKnown{}, `{"oneDuration":"1s","repInt32":[1],"oneValue":`, "[", "null", "]", "}"},
}

func TestDepthAtItsEdge(t *testing.T) {
	for name, n := range nestings {
		t.Run(name, func(t *testing.T) {
			var c comparison
			for limit := 1; limit <= 7; limit++ {
				for depth := range 9 {
					o := protojson.UnmarshalOptions{RecursionLimit: limit, DiscardUnknown: true}
					if err := c.unmarshal(o, n.text(depth), typeOf(n.target), uint64(limit*10+depth)); err != nil {
						t.Fatal(err)
					}
				}
			}
			if c.refused == 0 || c.refused == c.cases {
				t.Errorf("%d of %d cases were refused", c.refused, c.cases)
			}
		})
	}
}

// TestRecursionLimits covers the default, and the values that a Config does not take.
func TestRecursionLimits(t *testing.T) {
	for _, c := range []struct {
		nesting      string
		limit, depth int
		refused      bool
	}{
		{"field", 0, 9_999, false}, {"field", 0, 10_000, true}, {"field", -1, 0, true},
		{"field", 12_000, 11_999, false}, {"field", 12_000, 12_000, true},
		{"Value", 0, 10_000, false}, {"Value", 0, 10_001, true}, {"Value", 12_000, 12_000, false},
		{"unknown", 0, 9_998, false}, {"unknown", 0, 9_999, true}, {"unknown", 12_000, 11_998, false},
		{"list", 0, 9_999, false}, {"list", 0, 200_000, true}, {"Any", 0, 200_000, true},
	} {
		n, o := nestings[c.nesting], protojson.UnmarshalOptions{RecursionLimit: c.limit, DiscardUnknown: true}
		got, want := typeOf(n.target).New().Interface(), typeOf(n.target).New().Interface()
		refusal := referenceUnmarshal(o, n.text(c.depth), want)
		if err := errorDiff(o.Unmarshal(n.text(c.depth), got), refusal); err != nil || tooDeep(refusal) != c.refused {
			t.Errorf("%+v: %v; protobuf-go says %v", c, err, refusal)
		} else if refusal == nil && !pb.Equal(got, want) {
			t.Errorf("%+v: the messages differ", c)
		}
	}
}

func TestMaxSizeAtItsEdge(t *testing.T) {
	text := []byte(`{"label":"0123456789"} `)
	for _, target := range []pb.Message{new(testpb.Tree), new(testpb.OpaqueTree), dynamicpb.NewMessage(typeOf(&testpb.Tree{}).Descriptor())} {
		if err := errors.Join(
			codecFor(protojson.Config{MaxSize: len(text)}).Unmarshal(text, target),
			limitDiff(codecFor(protojson.Config{MaxSize: len(text) - 1}).Unmarshal(text, target), "MaxSize", len(text)-1),
		); err != nil {
			t.Errorf("%T: %v", target, err)
		}
	}
}

// TestMaxMemory fills each kind of place with a hundred values, and then with more than fit.
func TestMaxMemory(t *testing.T) {
	const limit = 256 << 10
	codec := codecFor(protojson.Config{MaxMemory: limit, AllowPartial: true})
	for _, c := range []struct {
		target     pb.Message
		form, unit string // a # in the unit is its number
	}{
		{&testpb.Tree{}, `{"children":[%s{}]}`, "{},"},
		{&testpb.Tree{}, `{"index":{%s"-1":{}}}`, `"#":{},`},
		{&testpb.Tree{}, `{"label":"%s"}`, "0123456789"},
		{&testpb.Tree{}, `{"label":"%s"}`, `012345678\n`},
		{&testpb.OpaqueTree{}, `{"children":[%s{}]}`, "{},"},
		{&testpb.Kinds3{}, `{"repDouble":[%s0]}`, "0,"},
		{&testpb.Kinds3{}, `{"repString":[%s""]}`, `"",`},
		{&testpb.Kinds3{}, `{"mapString":{%s"":""}}`, `"#":"",`},
		{&testpb.Kinds3{}, `{"oneBytes":"%s"}`, "AAAAAAAAAAAA"},
		{&structpb.Value{}, `[%s0]`, "0,"},
		{&structpb.Struct{}, `{%s"":0}`, `"#":0,`},
		{&testpb.WellKnown{}, `{"oneMask":"%sa"}`, "a,"},
		{&anypb.Any{}, `{"@type":"wirefit.test.Tree","label":"%s"}`, "0123456789"},
		{&testpb.OpenAround{}, `{"lazy":{"tree":{"children":[%s{}]}}}`, "{},"},
		{&testpb.Extendable{}, `{"[wirefit.test.needs]":[%s{}]}`, "{},"},
		{dynamicpb.NewMessage(typeOf(&testpb.Tree{}).Descriptor()), `{"children":[%s{}]}`, "{},"},
	} {
		text := func(count int) []byte {
			var units strings.Builder
			for i := range count {
				units.WriteString(strings.ReplaceAll(c.unit, "#", fmt.Sprint(i)))
			}
			return fmt.Appendf(nil, c.form, &units)
		}
		small, large, typ := text(100), text(40_000), typeOf(c.target)
		if err := enginetest.WithArena(func(a *arena.Arena) error {
			return errors.Join(
				codec.Unmarshal(small, typ.New().Interface()),
				codec.UnmarshalIn(a, small, typ.New().Interface()),
				limitDiff(codec.Unmarshal(large, typ.New().Interface()), "MaxMemory", limit),
				within("in an arena", limitDiff(codec.UnmarshalIn(a, large, typ.New().Interface()), "MaxMemory", limit)))
		}); err != nil {
			t.Errorf("%s into %T: %v", text(1), c.target, err)
		}
		// protobuf-go words the error of malformed text, and must not build the value on its way there.
		for _, malformed := range [][]byte{large[:len(large)-1], append(large, '}')} {
			var err error
			used := enginetest.Allocated(func() { err = codec.Unmarshal(malformed, typ.New().Interface()) })
			if err == nil || used > uint64(4*limit+8*len(malformed)) && !enginetest.Race {
				t.Errorf("%s into %T, malformed: allocated %d KiB, and then: %.200v", text(1), c.target, used>>10, err)
			}
		}
	}
}

// TestDeepValuesAreNoCycle goes past the limit on reading, with a message that occurs twice at the end.
func TestDeepValuesAreNoCycle(t *testing.T) {
	shared := &testpb.Tree{Count: 1}
	m := &testpb.Tree{Children: []*testpb.Tree{shared, shared}}
	for range 12_000 {
		m = &testpb.Tree{Child: m}
	}
	got, err := protojson.Marshal(m)
	want := nesting{open: `{"child":`, inner: `{"children":[{"count":1},{"count":1}]}`, close: "}"}.text(12_000)
	if err := errors.Join(err, textDiff(got, want)); err != nil {
		t.Error(err)
	}
}

// TestCyclesAreErrors has no reference, since protobuf-go overflows its stack. So it does for a
// cycle within a message that is handed to it.
func TestCyclesAreErrors(t *testing.T) {
	field, list, index, oneof := new(testpb.Tree), new(testpb.Tree), new(testpb.Tree), new(testpb.Tree)
	field.Child, list.Children, index.Index, oneof.Link = field, []*testpb.Tree{list}, map[int32]*testpb.Tree{1: index}, &testpb.Tree_Next{Next: oneof}
	opaque, needy, extendable := new(testpb.OpaqueTree), new(testpb.Needy), new(testpb.Unextended)
	opaque.SetChildren([]*testpb.OpaqueTree{opaque})
	needy.Child, extendable.Child = needy, extendable
	value, object := structpb.NewListValue(&structpb.ListValue{}), new(structpb.Struct)
	value.GetListValue().Values, object.Fields = []*structpb.Value{value}, map[string]*structpb.Value{"self": structpb.NewStructValue(object)}

	for i, m := range []pb.Message{field, list, index, oneof, opaque, needy, value, object, extendable} {
		text, err := protojson.Marshal(m)
		if _, ok := errors.AsType[*protojson.UnsupportedValueError](err); !ok || text != nil || len(err.Error()) > 2000 {
			t.Errorf("value %d, a %T: got %d bytes and %T %.200v", i, m, len(text), err, err)
		}
	}
	// Another fault comes first, and protobuf-go must not meet the cycle as it words that.
	if text, err := protojson.Marshal(&testpb.Tree{Child: &testpb.Tree{Label: "\xff"}, Children: []*testpb.Tree{field}}); err == nil || text != nil {
		t.Errorf("invalid UTF-8 before a cycle: got %d bytes and %v", len(text), err)
	}
	if text := protojson.Format(field); text != "" {
		t.Errorf("Format gave %d bytes", len(text))
	}
}
