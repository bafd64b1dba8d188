//go:build interop

package languages

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/msgpack"
)

func TestMsgpack(t *testing.T) {
	// The peers preserve the order of a map, and their cases list its keys in ascending
	// order.
	codec, err := msgpack.New(msgpack.Config{Deterministic: true, Extensions: map[int8]any{7: (*currency)(nil)}})
	if err != nil {
		t.Fatal(err)
	}
	format{
		name:      "msgpack",
		cases:     msgpackCases(),
		marshal:   codec.Marshal,
		unmarshal: codec.Unmarshal,
		encoder:   func(w io.Writer) func(any) error { return codec.NewEncoder(w).Encode },
		decoder:   func(r io.Reader) func(any) error { return codec.NewDecoder(r).Decode },
		sameBytes: true,
	}.exchange(t)
}

type order struct {
	ID    int64     `msgpack:"id"`
	Note  *string   `json:"note"`
	Tags  []string  `msg:"tags"`
	Price *currency `msgpack:"price"`
	Gone  int       `msgpack:"gone,omitempty"`
	Path  []point
}

type point struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // the codec reads its tag
	X, Y     int
}

// A currency is registered as an extension.
type currency struct{ Code string }

func (c *currency) MarshalBinary() ([]byte, error) { return []byte(c.Code), nil }

func (c *currency) UnmarshalBinary(data []byte) error {
	c.Code = string(data)
	return nil
}

// python/msgpack_cases.py and java/MsgpackCases.java define the same values.
func msgpackCases() map[string]any {
	at := func(seconds, nanos int64) time.Time { return time.Unix(seconds, nanos).UTC() }
	cases := map[string]any{
		"nil":      []int(nil),
		"bools":    []bool{false, true},
		"unsigned": []uint64{0, 127, 128, 255, 256, 65535, 65536, 1<<32 - 1, 1 << 32, 1<<63 - 1, 1 << 63, 1<<64 - 1},
		"signed": []int64{
			-1 << 63, -1<<31 - 1, -1 << 31, -32769, -32768, -129, -128, -33, -32, -1,
			0, 127, 128, 255, 256, 65535, 65536, 1<<32 - 1, 1 << 32, 1<<63 - 1,
		},
		"float32": []float32{0, float32(minusZero), 1.5, math.SmallestNonzeroFloat32, math.MaxFloat32, float32(inf), float32(nan)},
		"float64": []float64{0, minusZero, 0.1, math.SmallestNonzeroFloat64, math.MaxFloat64, inf, -inf, nan},
		"unicode": unicodeText,

		"keys-int":   map[int64]string{-1 << 63: "a", -1: "b", 300: "c"},
		"keys-bool":  map[bool]int{false: 0, true: 1},
		"keys-float": map[float64]int{0.5: 0, 2.5: 1},
		"keys-array": map[[2]int]int{{1, 2}: 3},

		// Both sides of the limits of the 32-bit and 64-bit forms, and years 1 and 9999.
		"timestamps": []time.Time{
			at(0, 0), at(1<<32-1, 0), at(1<<32, 0), at(0, 1), at(1<<34-1, 999_999_999), at(1<<34, 0),
			at(-1, 999_999_999), at(-62135596800, 0), at(253402300799, 999_999_999),
		},

		"struct-map":   order{ID: 300, Tags: []string{}, Price: &currency{"EUR"}, Path: []point{{X: 1, Y: -1}}},
		"struct-array": point{X: 0, Y: -200},
		"open": []any{
			nil, true, int64(-1), uint64(1 << 63), 2.0, "a", []byte("a"), at(1, 0), &currency{"CNY"},
			msgpack.Ext{Type: 127, Data: []byte{1}}, map[string]any{"a": []any{}}, map[any]any{int64(1): nil},
		},
	}
	// Both sides of each length at which some type changes its header.
	for _, n := range []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 255, 256, 65535, 65536} {
		entries := map[int]bool{}
		for i := range n {
			entries[i] = true
		}
		cases[fmt.Sprint("str-", n)] = strings.Repeat("s", n)
		cases[fmt.Sprint("bin-", n)] = bytes.Repeat([]byte{0xff}, n)
		cases[fmt.Sprint("ext-", n)] = msgpack.Ext{Type: 42, Data: bytes.Repeat([]byte{0xff}, n)}
		cases[fmt.Sprint("array-", n)] = slices.Repeat([]int{-1}, n)
		cases[fmt.Sprint("map-", n)] = entries
	}
	return cases
}
