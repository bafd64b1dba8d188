package msgpack_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

// exactly returns a Go number without rounding.
func exactly(number any) *big.Float {
	switch v := reflect.ValueOf(number); {
	case v.CanInt():
		return new(big.Float).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Float).SetUint64(v.Uint())
	default:
		return big.NewFloat(v.Float())
	}
}

// everywhere returns p alone and in each kind of container, since the codec has
// a path for each.
func everywhere(p pair) []pair {
	v := reflect.ValueOf(p.value)
	field := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "F", Type: v.Type()}})).Elem()
	field.Field(0).Set(v)
	entry := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[string](), v.Type()))
	entry.SetMapIndex(reflect.ValueOf("k"), v)
	pairs := []pair{p, {field.Interface(), "81 'F " + p.text}, {entry.Interface(), "81 'k " + p.text}}
	if v.Kind() != reflect.Uint8 {
		list := reflect.Append(reflect.Zero(reflect.SliceOf(v.Type())), v, v)
		pairs = append(pairs, pair{list.Interface(), "92 " + p.text + " " + p.text})
	}
	return pairs
}

func TestIntegersAtEveryBoundary(t *testing.T) {
	for _, p := range []pair{
		{0, "00"}, {127, "7f"}, {128, "cc80"}, {255, "ccff"}, {256, "cd0100"}, {32767, "cd7fff"}, {32768, "cd8000"},
		{65535, "cdffff"}, {65536, "ce00010000"}, {math.MaxInt32, "ce7fffffff"}, {int64(1 << 31), "ce80000000"},
		{int64(1<<32 - 1), "ceffffffff"}, {int64(1 << 32), "cf0000000100000000"},
		{int64(math.MaxInt64), "cf7fffffffffffffff"}, {uint64(1 << 63), "cf8000000000000000"},
		{uint64(math.MaxUint64), "cfffffffffffffffff"},
		{-1, "ff"}, {-32, "e0"}, {-33, "d0df"}, {-128, "d080"}, {-129, "d1ff7f"}, {-32768, "d18000"},
		{-32769, "d2ffff7fff"}, {math.MinInt32, "d280000000"}, {int64(math.MinInt32 - 1), "d3ffffffff7fffffff"},
		{int64(math.MinInt64), "d38000000000000000"},
	} {
		for _, typ := range append(enginetest.TypesOf(time.Second, octet(0)), enginetest.Scalars...) {
			if typ.Kind() < reflect.Int || typ.Kind() > reflect.Uintptr {
				continue
			}
			v := reflect.ValueOf(p.value).Convert(typ).Interface()
			if exactly(v).Cmp(exactly(p.value)) == 0 {
				writesAndReads(t, defaults, everywhere(pair{v, p.text}))
			} else {
				refuses(t, defaults, everywhere(pair{v, p.text}))
			}
		}
	}
}

func TestScalars(t *testing.T) {
	for _, p := range []pair{
		{false, "c2"}, {true, "c3"},
		{float32(1), "ca3f800000"}, {float32(math.Inf(-1)), "caff800000"},
		{1.0, "cb3ff0000000000000"}, {math.Copysign(0, -1), "cb8000000000000000"},
		{math.Float64frombits(0x7ff8000000000001), "cb7ff8000000000001"},
		{"世界", "a6 e4b896e7958c"}, {"\xff\x00", "a2 ff00"}, {label("a"), "'a"}, {json.Number("1.5"), "'1.5"},
		{json.RawMessage("{}"), "c402 7b7d"}, {[]octet{1}, "c401 01"}, {[2]byte{1, 2}, "c402 0102"}, {[0]byte{}, "c400"},
		{[]byte(nil), "c0"}, {[]int(nil), "c0"}, {[]int{}, "90"}, {map[string]int(nil), "c0"}, {map[string]int{}, "80"},
		{(*int)(nil), "c0"}, {new(new(1)), "01"}, {[2]int{1, 2}, "92 01 02"}, {struct{}{}, "80"},
	} {
		writesAndReads(t, defaults, everywhere(p))
	}
	writesAndReads(t, defaults, []pair{{struct{ A, B error }{A: errors.New("no")}, "82 'A 'no 'B c0"}})
	if data, err := msgpack.Marshal(nil); err != nil || !bytes.Equal(data, wire("c0")) {
		t.Errorf("Marshal(nil) = %x, %v", data, err)
	}
}

func TestLengthsAtEveryBoundary(t *testing.T) {
	for _, c := range []struct {
		n                          int
		str, bin, ext, array, dict string
	}{
		{0, "a0", "c400", "c700", "90", "80"},
		{1, "a1", "c401", "d4", "91", "81"},
		{2, "a2", "c402", "d5", "92", "82"},
		{3, "a3", "c403", "c703", "93", "83"},
		{4, "a4", "c404", "d6", "94", "84"},
		{8, "a8", "c408", "d7", "98", "88"},
		{15, "af", "c40f", "c70f", "9f", "8f"},
		{16, "b0", "c410", "d8", "dc0010", "de0010"},
		{17, "b1", "c411", "c711", "dc0011", "de0011"},
		{31, "bf", "c41f", "c71f", "dc001f", "de001f"},
		{32, "d920", "c420", "c720", "dc0020", "de0020"},
		{255, "d9ff", "c4ff", "c7ff", "dc00ff", "de00ff"},
		{256, "da0100", "c50100", "c80100", "dc0100", "de0100"},
		{65535, "daffff", "c5ffff", "c8ffff", "dcffff", "deffff"},
		{65536, "db00010000", "c600010000", "c900010000", "dd00010000", "df00010000"},
	} {
		text, body := strings.Repeat("x", c.n), strings.Repeat("78", c.n)
		for _, p := range []pair{
			{text, c.str + body}, {[]byte(text), c.bin + body}, {blob{text}, c.bin + body},
			{msgpack.Ext{Type: 9, Data: []byte(text)}, c.ext + "09" + body},
			{make([]bool, c.n), c.array + strings.Repeat("c2", c.n)},
			{make([]any, c.n), c.array + strings.Repeat("c0", c.n)},
		} {
			writesAndReads(t, defaults, everywhere(p)[:2])
			reads(t, defaults, []pair{{struct{ B bool }{true}, "82 'unknown " + p.text + " 'B c3"}})
		}
		entries, dict := map[int32]bool{}, []byte(c.dict)
		for i := range int32(c.n) {
			entries[1<<16+i] = true
			dict = fmt.Appendf(dict, "ce%08xc3", 1<<16+i)
		}
		writesAndReads(t, msgpack.Config{Deterministic: true}, []pair{{entries, string(dict)}})
	}
}

func TestOtherFormsAreRead(t *testing.T) {
	for _, p := range []pair{
		{int8(1), "cf0000000000000001"}, {uint8(255), "d300000000000000ff"}, {int8(-1), "d3ffffffffffffffff"},
		{3, "ca40400000"}, {int8(-128), "cbc060000000000000"}, {uint(0), "cb8000000000000000"},
		{int64(math.MinInt64), "cbc3e0000000000000"}, {uint64(1 << 63), "cb43e0000000000000"},
		{-1.0, "ff"}, {float64(1 << 53), "cf0020000000000000"}, {float64(1 << 63), "cf8000000000000000"},
		{float32(1 << 24), "ce01000000"}, {1.5, "ca3fc00000"}, {float32(0.1), "cb3fb999999999999a"},
		{float32(math.Inf(1)), "cb7ff0000000000000"}, {float32(math.MaxFloat32), "cb47efffffe0000000"},
		{"a", "c401 61"}, {"a", "db00000001 61"}, {"", "c400"},
		{json.Number("-1"), "ff"}, {json.Number("18446744073709551615"), "cfffffffffffffffff"},
		{json.Number("1.5"), "cb3ff8000000000000"}, {json.Number("0.1"), "ca3dcccccd"}, {json.Number("7"), "c401 37"},
		{[]byte("a"), "'a"}, {[]byte{}, "a0"}, {[]byte{1, 255}, "92 01 ccff"}, {json.RawMessage("1"), "'1"},
		{[2]byte{'a', 'b'}, "'ab"}, {[2]byte{1, 2}, "92 01 02"}, {[3]int{1}, "91 01"}, {[]int{1}, "dd00000001 01"},
	} {
		reads(t, defaults, everywhere(p))
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	for _, p := range []pair{
		{0, "cb3ff8000000000000"}, {0, "ca7fc00000"}, {0, "ca7f800000"}, {int8(0), "ca43000000"}, {uint(0), "cabf800000"},
		{int64(0), "cb43e0000000000000"}, {int64(0), "cbc3e0000000000001"}, {uint64(0), "cb43f0000000000000"},
		{0.0, "cf0020000000000001"}, {0.0, "cf7fffffffffffffff"}, {0.0, "cfffffffffffffffff"}, {0.0, "d38000000000000001"},
		{float32(0), "ce01000001"}, {float32(0), "cb47f0000000000000"},
		{0, "'1"}, {0, "c3"}, {0, "90"}, {0.0, "'1"}, {false, "01"}, {"", "01"}, {"", "d40100"}, {json.Number(""), "c3"},
		{[]byte{}, "91 cd0100"}, {[]byte{}, "91 ff"}, {[]byte{}, "01"}, {[1]byte{}, "c402 0102"}, {[1]byte{}, "92 01 02"},
		{[1]int{}, "92 01 02"}, {[]int{}, "80"}, {[]int{}, "'a"}, {map[string]int{}, "91 01"}, {item{}, "01"},
		{struct{ E error }{}, "91 01"}, {struct{ S fmt.Stringer }{}, "91 01"},
		{msgpack.Ext{}, "c400"}, {time.Time{}, "c3"}, {time.Time{}, "'yesterday"}, {time.Time{}, "d609 00000000"},
	} {
		refuses(t, defaults, everywhere(p))
	}
}

func TestTimes(t *testing.T) {
	for _, p := range []pair{
		{utc(0, 0), "d6ff 00000000"},
		{utc(1<<32-1, 0), "d6ff ffffffff"},
		{utc(1<<32, 0), "d7ff 0000000100000000"},
		{utc(0, 1), "d7ff 0000000400000000"},
		{utc(1<<34-1, 999_999_999), "d7ff ee6b27ffffffffff"},
		{utc(1<<34, 0), "c70cff 00000000 0000000400000000"},
		{utc(-1, 1), "c70cff 00000001 ffffffffffffffff"},
		{time.Time{}, "c70cff 00000000 fffffff1886e0900"},
	} {
		writesAndReads(t, defaults, append(everywhere(p), pair{new(p.value), p.text}))
	}
	writes(t, defaults, []pair{{time.Unix(1, 0).In(time.FixedZone("", 3600)), "d6ff 00000001"}})
	reads(t, defaults, []pair{
		{utc(1, 0), "c704ff 00000001"},
		{utc(1, 0), "c90000000cff 00000000 0000000000000001"},
		{utc(1, 2), "c70c05 0000000000000001 00000002"},
		{open(utc(1, 2)), "c70c05 0000000000000001 00000002"},
		{utc(1, 5e8), "'1970-01-01T01:00:01.5+01:00"},
		{utc(-1, 2), "92 ff 02"},
	})
}

func TestInvalidTimestampsAreErrors(t *testing.T) {
	for _, text := range []string{"d4ff 00", "c700ff", "d7ff ee6b280000000000", "c70cff 3b9aca00 0000000000000000"} {
		for _, target := range []any{new(time.Time), new(any)} {
			if err := msgpack.Unmarshal(wire(text), target); err == nil {
				t.Errorf("%s into %T: no error", text, target)
			}
		}
	}
}
