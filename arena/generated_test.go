package arena_test

import (
	"errors"
	"runtime"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/protojson"
)

// inEachProtobufFormat runs test with each codec for generated messages.
func inEachProtobufFormat(t *testing.T, test func(*testing.T, codec)) {
	t.Run("proto", func(t *testing.T) { test(t, must(proto.New(proto.Config{}))) })
	t.Run("protojson", func(t *testing.T) { test(t, must(protojson.New(protojson.Config{}))) })
}

// generatedSample returns an open message around opaque ones, with each kind of reference
// that those have. Its content and sizes depend on n.
func generatedSample(n int) *testpb.OpenAround {
	r := sample(n)
	leaves, index := []*testpb.OpaqueTree{}, map[string]*testpb.OpaqueTree{}
	for _, item := range r.Items {
		leaves = append(leaves, testpb.OpaqueTree_builder{Label: item.Text, Next: new(testpb.OpaqueTree)}.Build())
		index[item.Text] = testpb.OpaqueTree_builder{Count: int32(n)}.Build()
	}
	return &testpb.OpenAround{Trees: index, Kinds: testpb.OpaqueKinds_builder{
		OneString: r.Name, OptString: &r.Name, OptBytes: r.Data, OptInt32: r.Count, RepInt64: r.Numbers, RepString: r.Main.Tags,
		Trees: leaves, MapString: r.Labels, PickString: &r.Name, Time: timestamppb.New(r.At), Open: &testpb.Tree{Label: r.Name},
	}.Build()}
}

// Half of the targets are in the arena, and the others outlive each Reset.
func TestGeneratedMessagesLastUntilReset(t *testing.T) {
	inEachProtobufFormat(t, func(t *testing.T, c codec) {
		var a arena.Arena
		batch := make([]*testpb.OpenAround, 6)
		for round := range 8 {
			for i := range batch {
				if i%2 == 0 {
					batch[i] = arena.New[testpb.OpenAround](&a)
				} else if round == 0 {
					batch[i] = new(testpb.OpenAround)
				}
				transfer(t, c, &a, generatedSample(round*3+i), batch[i])
			}
			runtime.GC()
			for i, got := range batch {
				if err := prototest.Diff(got, generatedSample(round*3+i)); err != nil {
					t.Fatalf("round %d, message %d: %v", round, i, err)
				}
			}
			a.Reset()
		}
	})
}

// What an opaque target still points to after Reset is void, whatever its bitmap says.
func TestMergingIntoAnOpaqueTargetThatOutlivesReset(t *testing.T) {
	var a arena.Arena
	merging, got := must(proto.New(proto.Config{Merge: true})), new(testpb.OpaqueKinds)
	for n := range 6 {
		other, want := arena.New[testpb.OpaqueKinds](&a), generatedSample(n).GetKinds()
		transfer(t, merging, &a, generatedSample(n+1).GetKinds(), other)
		transfer(t, merging, &a, want, got)
		if err := errors.Join(prototest.Diff(got, want), prototest.Diff(other, generatedSample(n+1).GetKinds())); err != nil {
			t.Fatalf("round %d: %v", n, err)
		}
		a.Reset()
		// The next call drops the void strings. Their bits may stay set, which must mislead no encoder.
		transfer(t, merging, &a, new(testpb.OpaqueKinds), got)
		_, err := proto.Marshal(got)
		_, textErr := protojson.Marshal(got)
		if err := errors.Join(err, textErr); err != nil || got.GetOptString() != "" || len(got.GetTrees()) > 0 {
			t.Fatalf("round %d: the target still has %q and %d trees; error: %v", n, got.GetOptString(), len(got.GetTrees()), err)
		}
	}
}

func TestASteadyLoopOfGeneratedMessagesAllocatesNothing(t *testing.T) {
	skipIfPoisoning(t)
	inEachProtobufFormat(t, func(t *testing.T, c codec) {
		for _, m := range []pb.Message{generatedSample(5), must(structpb.NewValue(sample(5).Open))} {
			data, target := must(c.Marshal(m)), m.ProtoReflect().New().Interface()
			steady(t, func(a *arena.Arena) { _ = must(0, c.UnmarshalIn(a, data, target)) })
		}
	})
}
