package protojson_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/protojson"
)

// A countingResolver counts what it is asked. Some of its answers are not those of the
// global registry, so that it shows if that is asked in its place.
type countingResolver struct{ asked map[string]int }

var custom = &countingResolver{map[string]int{}}

func randomResolver(r enginetest.Rand) protojson.Resolver {
	if r.Chance(30) {
		return custom
	}
	return nil
}

func (r *countingResolver) FindMessageByURL(url string) (protoreflect.MessageType, error) {
	r.asked[url]++
	switch name := url[strings.LastIndexByte(url, '/')+1:]; name {
	case "private":
		return typeOf(&testpb.Tree{}), nil
	case "wirefit.test.Sparse", "google.protobuf.UInt32Value":
		return nil, errors.New("not today")
	case "wirefit.test.Kinds2", "google.protobuf.Duration":
		t, err := protoregistry.GlobalTypes.FindMessageByURL(url)
		return dynamicpb.NewMessageType(t.Descriptor()), err
	}
	return protoregistry.GlobalTypes.FindMessageByURL(url)
}

func (r *countingResolver) FindMessageByName(name protoreflect.FullName) (protoreflect.MessageType, error) {
	r.asked["message "+string(name)]++
	return protoregistry.GlobalTypes.FindMessageByName(name)
}

func (r *countingResolver) FindExtensionByName(name protoreflect.FullName) (protoreflect.ExtensionType, error) {
	r.asked["extension "+string(name)]++
	if name == "wirefit.test.opaque_count" {
		return nil, protoregistry.NotFound
	}
	return protoregistry.GlobalTypes.FindExtensionByName(name)
}

func (r *countingResolver) FindExtensionByNumber(message protoreflect.FullName, number protoreflect.FieldNumber) (protoreflect.ExtensionType, error) {
	r.asked[fmt.Sprint("extension ", number, " of ", message)]++
	if message == "wirefit.test.OpaqueExtendable" && number == 100 {
		return nil, protoregistry.NotFound
	}
	return protoregistry.GlobalTypes.FindExtensionByNumber(message, number)
}

// takeQuestions returns what a resolver was asked since the last call.
func takeQuestions(resolver protojson.Resolver) (asked map[string]int) {
	if r, ok := resolver.(*countingResolver); ok {
		asked, r.asked = r.asked, map[string]int{}
	}
	return asked
}

// questionsDiff requires that no question was put more often than protobuf-go put it. With a
// refusal, either may stop before the other, so only URLs that occur once can be judged.
func questionsDiff(resolver protojson.Resolver, allowed map[string]int, refusal error) error {
	for question, times := range takeQuestions(resolver) {
		if (refusal == nil || strings.HasPrefix(question, "example.com/")) && times > max(allowed[question], 1) {
			return fmt.Errorf("the resolver was asked %d times for %q, and by protobuf-go %d times", times, question, allowed[question])
		}
	}
	return nil
}

// askedOnce requires that the custom resolver was asked each question once, and nothing twice.
func askedOnce(questions ...string) error {
	asked := takeQuestions(custom)
	for question, times := range asked {
		if times > 1 {
			return fmt.Errorf("the resolver was asked %d times for %q", times, question)
		}
	}
	for _, question := range questions {
		if asked[question] == 0 {
			return fmt.Errorf("the resolver was not asked for %q", question)
		}
	}
	return nil
}

// TestReadingAsksTheResolverOnce follows an Any with each thing that goes to protobuf-go.
func TestReadingAsksTheResolverOnce(t *testing.T) {
	const first = `{"repAny":[{"label":"x","@type":"a/private"},`
	var c comparison
	for _, rest := range []string{
		`{}]}`,
		`{"@type":"b/google.protobuf.Any","value":{"@type":"c/private"}}]}`,
		`{"@type":"b/wirefit.test.Kinds2"}]}`,
		`{"@type":"b/wirefit.test.OpaqueLazy","tree":{}}]}`,
		`{"@type":"b/wirefit.test.Extendable","[wirefit.test.note]":"x"}]}`,
		`{"@type":"b/wirefit.test.Extendable","[wirefit.test.note]":"x","id":true}]}`,
		`{"@type":"b/wirefit.test.Extendable","[wirefit.test.missing]":1}]}`,
		`{"@type":"b/wirefit.test.Sparse"}]}`,
		`{"@type":"b/private","count":"x"}]}`,
		`{}],"oneInt32":0e}`,
		`{}],"oneInt32":1.5}`,
		`{}],"nothing":1}`,
		`{}]`,
		`{}]} x`,
	} {
		for _, discard := range []bool{false, true} {
			o, text := protojson.UnmarshalOptions{Resolver: custom, DiscardUnknown: discard}, []byte(first+rest)
			takeQuestions(custom)
			_ = o.Unmarshal(text, new(testpb.WellKnown)) // the comparison below checks the result
			if err := errors.Join(askedOnce("a/private"), c.unmarshal(o, text, typeOf(&testpb.WellKnown{}), 1)); err != nil {
				t.Errorf("%s: %v", text, err)
			}
		}
	}
}

func TestWritingAsksTheResolverOnce(t *testing.T) {
	pack := func(url string, m pb.Message) *anypb.Any {
		return &anypb.Any{TypeUrl: url, Value: prototest.Canonical(m)}
	}
	extended := new(testpb.Extendable)
	pb.SetExtension(extended, testpb.E_Note, "x")
	var c comparison
	for _, second := range []*anypb.Any{
		{},
		pack("b/google.protobuf.Any", pack("c/private", &testpb.Tree{})),
		pack("b/wirefit.test.Kinds2", &testpb.Kinds2{}),
		pack("b/wirefit.test.OpaqueLazy", testpb.OpaqueLazy_builder{Tree: &testpb.OpaqueTree{}}.Build()),
		pack("b/google.protobuf.Empty", &testpb.Tree{}),
		pack("b/wirefit.test.Extendable", extended),
		pack("b/wirefit.test.Sparse", &testpb.Sparse{}),
		pack("b/wirefit.test.Features", &testpb.Features{Unchecked: new("\xff")}),
		{TypeUrl: "b/private", Value: []byte{0xff}},
		{TypeUrl: "\xff/private"},
		{Value: []byte{8, 1}},
	} {
		o := protojson.MarshalOptions{Resolver: custom}
		m := &testpb.WellKnown{RepAny: []*anypb.Any{pack("a/private", &testpb.Tree{Label: "x"}), second}}
		takeQuestions(custom)
		_, _ = o.Marshal(m) // the comparison below checks the result
		if err := errors.Join(askedOnce("a/private"), c.marshal(o, m)); err != nil {
			t.Errorf("%s: %v", prototest.Clip(second), err)
		}
	}
}
