package numtext

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func rounds() int {
	if testing.Short() {
		return 20_000
	}
	return 200_000
}

func TestPowers(t *testing.T) {
	for k := -maxPower; k <= maxPower; k++ {
		want, _ := new(big.Rat).SetString(fmt.Sprintf("1e%d", k))
		scale, _ := new(big.Rat).SetString(fmt.Sprintf("0x1p%d", 127-log2Pow10(k)))
		want.Mul(want, scale)
		floor := new(big.Int).Quo(want.Num(), want.Denom())
		p := powers[maxPower+k]
		if got := fmt.Sprintf("%016x%016x", p.high, p.low); got != floor.Text(16) {
			t.Errorf("1e%d: got %s, want %x", k, got, floor)
		}
	}
}

func TestIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	values := []uint64{0, math.MaxUint64, math.MaxInt64, 1 << 63}
	for _, p := range pow10 {
		values = append(values, p-1, p, p+1)
	}
	for range rounds() {
		values = append(values, r.Uint64()>>r.IntN(64))
	}
	var dst Space
	for _, u := range values {
		want := strconv.FormatUint(u, 10)
		if got := string(dst[:PutUint(&dst, u)]); got != want {
			t.Fatalf("PutUint(%d) = %s", u, got)
		}
		if got := string(dst[:PutInt(&dst, -int64(u))]); got != strconv.FormatInt(-int64(u), 10) {
			t.Fatalf("PutInt(%d) = %s", -int64(u), got)
		}
		for _, after := range []string{"", ",", `,"and more text"`} {
			if got, end := ConsumeUint(want+after, 0); got != u || end != len(want) {
				t.Fatalf("ConsumeUint(%s) = %d, %d", want+after, got, end)
			}
		}
	}
	for _, s := range []string{"", "-1", "01", "1.0", "1e1", "1E1", "18446744073709551616", "100000000000000000000", "\xb1"} {
		if got, end := ConsumeUint(s+"        ", 0); end >= 0 {
			t.Errorf("ConsumeUint(%q) = %d", s, got)
		}
	}
}

func checkFormat(t *testing.T, f float64) {
	t.Helper()
	var dst Space
	want, _ := json.Marshal(f)
	if got := dst[:PutFloat64(&dst, f)]; string(got) != string(want) {
		t.Fatalf("PutFloat64(%x) = %s, want %s", f, got, want)
	}
	want, _ = json.Marshal(float32(f))
	if got := dst[:PutFloat32(&dst, float32(f))]; string(got) != string(want) {
		t.Fatalf("PutFloat32(%x) = %s, want %s", float32(f), got, want)
	}
}

func checkParse(t *testing.T, s string) {
	t.Helper()
	end, ok := SkipNumber(s, 0)
	whole := ok && end == len(s)
	if valid := json.Valid([]byte(s)) && strings.Trim(s, "0123456789+-.eE") == ""; whole != valid {
		t.Fatalf("SkipNumber(%q) = %d, %v", s, end, ok)
	}
	want, err := strconv.ParseFloat(s, 64)
	got, end := ConsumeFloat64(s, 0)
	if ok := whole && err == nil; ok != (end == len(s)) || ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("ConsumeFloat64(%q) = %x, %d, want %x", s, got, end, want)
	}
	want, err = strconv.ParseFloat(s, 32)
	narrow, end := ConsumeFloat32(s, 0)
	if ok := whole && err == nil; ok != (end == len(s)) || ok && math.Float64bits(float64(narrow)) != math.Float64bits(want) {
		t.Fatalf("ConsumeFloat32(%q) = %x, %d, want %x", s, narrow, end, want)
	}
}

func TestFormatFloats(t *testing.T) {
	for _, f := range []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1), 1e21, 1e-6, 1e-7, 1e7, math.MaxFloat64} {
		checkFormat(t, f)
	}
	for e := -1074; e < 1024; e++ {
		f := math.Ldexp(1, e)
		for _, near := range []float64{f, math.Nextafter(f, 0), math.Nextafter(f, math.Inf(1)), 3 * f} {
			checkFormat(t, near)
		}
	}
	r := rand.New(rand.NewPCG(2, 2))
	for range rounds() {
		checkFormat(t, math.Ldexp(r.Float64()-0.5, r.IntN(100)-25))
		checkFormat(t, float64(r.Uint64()>>r.IntN(64))/exactPow10[r.IntN(len(exactPow10))])
		checkFormat(t, math.Ldexp(float64(r.Uint64()>>r.IntN(64)), -r.IntN(60)))
	}
}

func TestParseFloats(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range rounds() {
		f := math.Ldexp(r.Float64()-0.5, r.IntN(600)-300)
		checkParse(t, strconv.FormatFloat(f, 'e', r.IntN(22)-1, 64))
		checkParse(t, strconv.FormatFloat(math.Ldexp(r.Float64(), r.IntN(80)-20), 'f', r.IntN(22)-1, 64))

		// Midpoints between floats of each size, and their neighbours.
		midpoint := (r.Uint64()>>10 | 1<<53 | 1) << r.IntN(10)
		checkParse(t, strconv.FormatUint(midpoint+r.Uint64N(3)-1, 10))
		checkParse(t, fmt.Sprintf("%d.5", r.Uint64()>>11))
		checkParse(t, strconv.FormatFloat(math.Ldexp(float64(r.Uint32()>>7|1<<24|1), r.IntN(300)-180), 'e', 16+r.IntN(4), 64))

		text := make([]byte, r.IntN(12))
		for i := range text {
			text[i] = "0001239+-.eE"[r.IntN(12)]
		}
		checkParse(t, string(text))
	}
}

func FuzzFloat(f *testing.F) {
	f.Add("-0.0e+0", 0.3)
	f.Add("3.4028235677973366e38", 5e-324)
	f.Add("0.00000000000000000000000001234", 123456.789e3)
	f.Fuzz(func(t *testing.T, s string, value float64) {
		checkParse(t, s)
		checkFormat(t, value)
	})
}
