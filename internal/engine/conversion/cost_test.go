package conversion_test

import (
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

type event[Time any] struct {
	Name string `protobuf:"1"`
	At   Time   `protobuf:"2"`
	Size int64  `protobuf:"3"`
}

// calls returns an Append and an Unmarshal of a hundred events.
func calls[Time any](f format, at Time, list ...json.Conversion) map[string]func() {
	c, v := f.with(list...), new(holder[[]event[Time]])
	for i := range int64(100) {
		v.V = append(v.V, event[Time]{"checkout", at, i})
	}
	data, target := must(c.Marshal(v)), new(holder[[]event[Time]])
	return map[string]func(){
		"encode": func() { data = must(c.Append(data[:0], v)) },
		"decode": func() { target.V = nil; must(0, c.Unmarshal(data, target)) },
	}
}

func TestConversionsAllocateNothing(t *testing.T) {
	if enginetest.Race {
		t.Skip("pools drop values under the race detector")
	}
	inEachFormat(t, func(t *testing.T, f format) {
		plain := calls(f, noon.UnixMilli())
		for direction, call := range calls(f, noon, millis) {
			if got, want := testing.AllocsPerRun(50, call), testing.AllocsPerRun(50, plain[direction]); got > want {
				t.Errorf("%s: %v allocations, and %v with the wire type in its place", direction, got, want)
			}
		}
	})
}

// The three cases have the same bytes: no conversion, three that the type does not
// use, and one that it does.
func BenchmarkConversions(b *testing.B) {
	for _, f := range formats {
		cases := []map[string]func(){calls(f, noon.UnixMilli()), calls(f, noon.UnixMilli(), usual...), calls(f, noon, usual...)}
		for _, direction := range []string{"encode", "decode"} {
			for i, name := range []string{"none", "unused", "used"} {
				b.Run(f.name+"/"+direction+"/"+name, func(b *testing.B) {
					b.ReportAllocs()
					for call := cases[i][direction]; b.Loop(); {
						call()
					}
				})
			}
		}
	}
}
