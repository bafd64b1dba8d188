//go:build interop

package languages

import (
	"database/sql"
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/proto"
)

func TestProto(t *testing.T) {
	format{
		name:      "proto",
		cases:     protoCases,
		marshal:   proto.Marshal,
		unmarshal: proto.Unmarshal,
		encoder:   func(w io.Writer) func(any) error { return proto.NewEncoder(w).Encode },
		decoder:   func(r io.Reader) func(any) error { return proto.NewDecoder(r).Decode },
	}.exchange(t)
}

// python/proto_cases.py and java/ProtoCases.java define the same values.
var protoCases = map[string]any{
	"empty": Sample{},
	"highest": Sample{
		Flag: true, F32: math.MaxFloat32, F64: math.MaxFloat64,
		I: math.MaxInt64, I8: math.MaxInt8, I16: math.MaxInt16, I32: math.MaxInt32, I64: math.MaxInt64,
		U: math.MaxUint64, U8: math.MaxUint8, U16: math.MaxUint16, U32: math.MaxUint32, U64: math.MaxUint64,
		Z32: math.MaxInt32, Z64: math.MaxInt64, X32: math.MaxUint32, X64: math.MaxUint64,
		Sx32: math.MaxInt32, Sx64: math.MaxInt64, Color: math.MaxInt32, Serial: math.MaxInt64,
		At: time.Date(9999, 12, 31, 23, 59, 59, 999_999_999, time.UTC), Took: math.MaxInt64,
		Embedded: Embedded{Last: 1},
	},
	"lowest": Sample{
		F32: math.SmallestNonzeroFloat32, F64: math.SmallestNonzeroFloat64,
		I: math.MinInt64, I8: math.MinInt8, I16: math.MinInt16, I32: math.MinInt32, I64: math.MinInt64,
		Z32: math.MinInt32, Z64: math.MinInt64, Sx32: math.MinInt32, Sx64: math.MinInt64,
		Color: math.MinInt32, Serial: math.MinInt64,
		At: time.Date(1, 1, 1, 0, 0, 0, 1, time.UTC), Took: math.MinInt64,
	},
	"floats": Sample{F32: float32(minusZero), F64: minusZero, Reals: []float64{0, minusZero, 0.1, inf, -inf, nan}},
	"bytes": Sample{
		Text: unicodeText, Blob: []byte{0, 0xff}, Raw: json.RawMessage(`{"a":1}`), Digest: [4]byte{1, 2, 3, 0},
		Texts: []string{"", strings.Repeat("中", 6000)}, Blobs: [][]byte{{}, {0x80}},
	},
	"messages": Sample{
		Item: Item{"a"}, Next: &Sample{Next: &Sample{}}, Generated: wrapperspb.String("b"),
		Items: []Item{{}, {"c"}}, Refs: []*Item{{"d"}, {}}, Part: &Item{},
		At: time.Date(1969, 12, 31, 23, 59, 59, 500_000_000, time.UTC), Took: -1500 * time.Millisecond,
	},
	"present-zeros": Sample{
		OptInt: new(int32(0)), OptText: new(""), Code: new(int32(0)), At: time.Unix(0, 0).UTC(),
		NullText: sql.NullString{Valid: true}, NullReal: sql.Null[float64]{Valid: true},
		NullTime: sql.NullTime{Time: time.Unix(0, 0).UTC(), Valid: true},
	},
	"present-values": Sample{
		OptInt: new(int32(-1)), OptText: new("a"), Code: new(int32(2)),
		NullText: sql.NullString{String: "b", Valid: true}, NullReal: sql.Null[float64]{V: 0.5, Valid: true},
	},
	"lists": Sample{
		Ints:   []int64{0, 127, 128, 16383, 16384, -1, math.MaxInt64, math.MinInt64},
		Deltas: []int32{0, -1, 63, -64, 64, -65}, Colors: []Color{0, 7, -1}, Unpacked: []int64{0, -1, 300},
	},
	"maps": Sample{
		ByName: map[string]int64{"": 0, "中": -1},
		ByID:   map[int32]Item{0: {}, -1: {"a"}},
		ByFlag: map[bool]string{false: "", true: "b"},
	},
	"open": Sample{
		Open: []any{
			nil, false, "", 0.5, int64(math.MinInt64), uint64(math.MaxUint64), json.Number("1e400"), []byte{0xff},
			[]any{}, []any(nil), map[string]any{"a": nil},
		},
		Number: "0.10000000000000000000001",
	},
	"wrappers": Sample{
		Grid:   [][]int64{{1, -1}, {}, nil},
		Holes:  []*int64{nil, new(int64(0))},
		Sparse: []*Item{nil, {}},
		Tables: map[string]map[string]int64{"full": {"a": 1}, "empty": {}, "nil": nil},
	},
	"unknown": Sample{Flag: true, Unknown: []byte{0xa0, 0x06, 0x07}}, // field 100 is 7
}
