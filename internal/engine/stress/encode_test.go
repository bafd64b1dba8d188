package stress_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/json"
)

// A ring has names on both sides of its link, since Protobuf writes backwards.
type ring struct {
	Before []string `protobuf:"1"`
	Next   *ring    `protobuf:"2"`
	After  []string `protobuf:"3"`
}

// cycles lead back to themselves, with names to be written on each round.
var cycles = []struct {
	name string
	make func(names []string) any
}{
	{"pointer", func(names []string) any {
		v := &ring{Before: names, After: names}
		v.Next = v
		return v
	}},
	{"slice", func(names []string) any {
		kids := []node{{Names: names}, {}, {Names: names}}
		kids[1].Kids = kids
		return &kids[1]
	}},
	{"map", func(names []string) any {
		index := map[string]node{"a": {Names: names}, "z": {Names: names}}
		index["m"] = node{Index: index}
		return &node{Index: index}
	}},
	{"open map", func(names []string) any {
		open := map[string]any{}
		for _, name := range names {
			open[name] = nil
		}
		open[names[len(names)/2]] = open
		return &node{Open: open}
	}},
}

func sequence(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("%08x", i)
	}
	return names
}

func chain(n int) (v *node) {
	for range n {
		v = &node{Next: v}
	}
	return v
}

func encodeCases() (cases []costCase) {
	add := func(format, name string, n int, want outcome, build func(n int) (v any, size int)) {
		c := newCodec(format, json.Shared)
		cases = append(cases, costCase{format + "/" + name + "/Marshal", n, func(n int) (int, func() error) {
			v, size := build(n)
			return size, func() error {
				_, err := c.Marshal(v)
				return err
			}
		}, want})
	}
	for _, format := range formats {
		// A cycle is written until the encoder looks for one, which for JSON is where
		// encoding/json does.
		cycle := refused("cycle", 1200)
		if format == "json" {
			cycle.perByte *= 20
		}
		for _, c := range cycles {
			add(format, "cycle by "+c.name, 500, cycle, func(n int) (any, int) { return c.make(sequence(n)), 10 * n })
		}
		if format != "json" { // whose depth is as unlimited as that of encoding/json
			add(format, "deep value", million, refused("10,000 deep", 0), func(n int) (any, int) { return chain(n), n })
		}
		// Each step of a radix sort separates just one of these keys from the rest.
		add(format, "keys that start alike", million, taken(8), func(n int) (any, int) {
			index, longest := map[string]int{}, strings.Repeat("a", int(math.Sqrt(2*float64(n))))
			for i := range longest {
				index[longest[:i]] = i
			}
			return index, n
		})
	}
	add("proto", "cycle by generated", 500, refused("cycle", 1200), func(n int) (any, int) {
		side := slices.Repeat([]*value{structpb.NewNumberValue(1)}, n/2)
		list := new(structpb.ListValue)
		list.Values = slices.Concat(side, []*value{structpb.NewListValue(list)}, side)
		return list, 10 * n
	})
	return cases
}

// Where the encoders look for cycles, a value that is met twice is not one.
func TestSharedValuesDeepDownAreNoCycle(t *testing.T) {
	leaf := node{Name: "leaf", Kids: []node{{Name: "kid"}}, Index: map[string]node{"k": {Name: "v"}}}
	leaf.Open = []any{map[string]any{"k": "v"}}
	// The inner slice starts where the outer one does, and is shorter.
	kids := []node{leaf, {Next: &leaf}, {Next: &leaf}, {}}
	kids[3].Kids = kids[:3]
	v := &node{Kids: kids}
	for range 1100 {
		v = &node{Next: v}
	}
	for _, format := range formats {
		c := newCodec(format, json.Shared)
		for range 2 { // the second call gets the encoder of the first
			got := new(node)
			if err := c.transfer(v, got, false); err != nil || !reflect.DeepEqual(got, v) {
				t.Errorf("%s: the value does not come back: %.200v", format, err)
			}
		}
	}
}
