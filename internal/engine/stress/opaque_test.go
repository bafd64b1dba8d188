package stress_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/protojson"
)

// An opaque message holds its strings by pointer, and the targets of those pointers share arrays.

// partialCodecs returns the codecs that take opaque messages.
func partialCodecs(maxMemory int) map[string]messageCodec {
	return map[string]messageCodec{
		"proto":     must(proto.New(proto.Config{AllowPartial: true, MaxMemory: maxMemory})),
		"protojson": must(protojson.New(protojson.Config{AllowPartial: true, MaxMemory: maxMemory})),
	}
}

// family returns a message whose children have the names in turn.
func family(children int, names ...string) *testpb.OpaqueNeedy {
	list := make([]*testpb.OpaqueNeedy, children)
	for i := range list {
		list[i] = testpb.OpaqueNeedy_builder{Name: &names[i%len(names)]}.Build()
	}
	return testpb.OpaqueNeedy_builder{Children: list}.Build()
}

func TestAKeptOpaqueMessageHoldsNoNeighbour(t *testing.T) {
	const most, noise = 2*512 + 160, 16 << 10 // a block, its array and the message
	message := family(60, "short", strings.Repeat("x", 16<<10), "", strings.Repeat("y", 200), "a\tb", strings.Repeat("z\n", 8<<10))
	for format, c := range partialCodecs(0) {
		data, kept := must(c.Marshal(message)), make([]*testpb.OpaqueNeedy, 60)
		for i := range kept {
			got := new(testpb.OpaqueNeedy)
			if err := c.Unmarshal(data, got); err != nil {
				t.Fatal(err)
			}
			kept[i] = got.GetChildren()[i/2*2]
		}
		with := liveBytes(func() {})
		clear(kept)
		if held := with - liveBytes(func() {}); held > len(kept)*most+noise {
			t.Errorf("%s: each kept message holds %d bytes", format, held/len(kept))
		}
		runtime.KeepAlive(kept)
	}
}

func TestMaxMemoryIsCloseToWhatAnOpaqueResultHolds(t *testing.T) {
	for format, c := range partialCodecs(0) {
		for _, name := range []string{"", "short", strings.Repeat("x", 300)} {
			data, got := must(c.Marshal(family(5000, name))), new(testpb.OpaqueNeedy)
			if err := c.Unmarshal(data, got); err != nil {
				t.Fatal(err)
			}
			with := liveBytes(func() {})
			got.Reset()
			held := with - liveBytes(func() {})
			if err := partialCodecs(held * 3 / 2)[format].Unmarshal(data, got); err != nil {
				t.Errorf("%s: a result of %d bytes: %v", format, held, err)
			}
			if err := partialCodecs(held * 2 / 3)[format].Unmarshal(data, got); !errors.As(err, new(*json.LimitError)) {
				t.Errorf("%s: a result of %d bytes under a limit of two thirds of that: %v", format, held, err)
			}
		}
	}
}
