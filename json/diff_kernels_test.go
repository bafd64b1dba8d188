package json_test

import (
	std "encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/json"
)

// These aim at the places where the kernels for structs, lists and maps decide something,
// which random values seldom reach.

func manyOrFew(many int) int {
	if testing.Short() {
		return many / 20
	}
	return many
}

func TestListsOfFloatsMatch(t *testing.T) {
	m, report, random := newComparison(t, json.Config{}), reporter(t), rand.New(rand.NewPCG(1, 2))
	for range manyOrFew(400) {
		var floats []float64
		var texts []string
		for range 100 {
			f := math.Ldexp(random.Float64()*2-1, random.IntN(80)-23)
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', 1+random.IntN(16), 64), 64)
			floats = append(floats, f, rounded, math.Nextafter(rounded, 0), math.Trunc(f), math.Ldexp(1, random.IntN(80)-23))
			midpoint := new(big.Float).SetPrec(64).SetFloat64(f)
			midpoint.Add(midpoint, big.NewFloat((math.Nextafter(f, 0)-f)/2))
			texts = append(texts, strconv.FormatFloat(f, 'f', random.IntN(21), 64), midpoint.Text('f', random.IntN(21)), midpoint.Text('g', 19))
		}
		report(m.marshal(floats))
		report(m.unmarshal([]byte("["+strings.Join(texts, ",")+"]"), zero(reflect.TypeFor[[]float64]())))
	}
}

func TestListsOfIntegersMatchAtEveryLimit(t *testing.T) {
	m, report := newComparison(t, json.Config{}), reporter(t)
	for _, list := range []any{[]int8{}, []int16{}, []int32{}, []int64{}, [2]uint8{}, []uint16{}, []uint32{}, []uint64{}} {
		for _, base := range []int64{2, 10, -2, -10} {
			for power := big.NewInt(base / max(base, -base)); power.BitLen() < 70; power.Mul(power, big.NewInt(max(base, -base))) {
				for _, step := range []int64{-1, 0, 1} {
					input := fmt.Appendf(nil, "[%v,7]", new(big.Int).Add(power, big.NewInt(step)))
					report(m.unmarshal(input, zero(reflect.TypeOf(list))))
					if v := zero(reflect.TypeOf(list))(); std.Unmarshal(input, v) == nil {
						report(m.marshal(v))
					}
				}
			}
		}
	}
}

type kernelPart struct {
	Text  string  `json:"text,omitempty"`
	Float float64 `json:"float,omitempty"`
	Flag  bool    `json:"flag,omitempty"`
	Small int32   `json:"small,omitempty"`
}

type kernelRecord struct {
	ID     int64             `json:"id"`
	Part   kernelPart        `json:"part"`
	Long   string            `json:"a_key_that_is_longer_than_one_vector_and_even_longer_than_two_of_them,omitempty"`
	Edge   uint8             `json:"a_key_that_just_fills_vector"`
	List   []kernelPart      `json:"list"`
	Next   *kernelRecord     `json:"next"`
	Labels map[string]string `json:"labels,omitempty"`
	Loose  map[string]any    `json:"loose"`
	Pair   [2]float64        `json:"pair"`
}

const kernelMessage = `{"id":-12,"part":{"text":"名 x","float":0.25,"flag":false,"small":7},` +
	`"a_key_that_is_longer_than_one_vector_and_even_longer_than_two_of_them":"","a_key_that_just_fills_vector":255,` +
	`"list":[{},{"small":1,"Flag":true,"none":10,"nor":"x"},null],"next":{"list":[],"list":null,"next":null},` +
	`"labels":{"a":"b","c":null,"a":"\n"},"loose":{"a":"b","c":-1.5,"d":true,"e":null,"f":[],"g":{"h":1e2}},"pair":[1,2.5]}`

func TestEveryChangeOfOneByteMatches(t *testing.T) {
	m, report, target := newComparison(t, json.Config{}), reporter(t), zero(reflect.TypeFor[kernelRecord]())
	for at := range len(kernelMessage) {
		before, after := kernelMessage[:at], kernelMessage[at:]
		report(m.unmarshal([]byte(before), target))
		report(m.unmarshal([]byte(before+after[1:]), target))
		for _, c := range []string{" ", "\n  ", "\x00", "0", "-", ".", "e", "T", ",", ":", `"`, `\`, "}", "]", "\xc3", "null"} {
			report(m.unmarshal([]byte(before+c+after), target))
			report(m.unmarshal([]byte(before+c+after[1:]), target))
		}
	}
}

// A kernel is given 32 KiB at a time, and that may end anywhere.
func TestLongInputMatchesWhereverItIsCut(t *testing.T) {
	type padded struct {
		Pad    int
		Record kernelRecord
	}
	m, report := newComparison(t, json.Config{}), reporter(t)
	for shift := range len(kernelMessage) {
		space := strings.Repeat(" ", 32<<10-shift)
		report(m.unmarshal([]byte(`{"Pad":1`+space+`,"Record":`+kernelMessage+`}`), zero(reflect.TypeFor[padded]())))
		if shift < 40 {
			report(m.unmarshal([]byte(`{"a":`+space+`"b" , "c" : -12.5,"d":"e"}`), zero(reflect.TypeFor[map[string]any]())))
			report(m.unmarshal([]byte(`[{"small":`+space+`12345} , {} ,{"float":1.5}]`), zero(reflect.TypeFor[[]kernelPart]())))
		}
	}
}

func TestStringsInStructsMatchAtEveryLength(t *testing.T) {
	report := reporter(t)
	for _, mode := range []json.Ownership{json.Shared, json.Separate} {
		m := newComparison(t, json.Config{Ownership: mode})
		for _, odd := range []string{"", "é", "名", "\xe5\x90", "\u2028", "<", `\"`, `\n`} {
			var parts []kernelPart
			var texts []string
			for n := range 300 {
				text := strings.Repeat("abcdefg", 50)[:n] + odd + "yz"[:n%3]
				parts, texts = append(parts, kernelPart{Text: text}), append(texts, `{"text":"`+text+`"}`)
			}
			report(m.marshal(parts))
			report(m.unmarshal([]byte("["+strings.Join(texts, ",")+"]"), zero(reflect.TypeOf(parts))))
		}
	}
}

func TestRecordsMatchAtEveryDepth(t *testing.T) {
	m, report := newComparison(t, json.Config{}), reporter(t)
	var record *kernelRecord
	for depth := range 20 {
		parts := []kernelPart{{}, {Float: math.Copysign(0, -1)}, {Flag: true}, {Small: -1, Float: 1e-7}}
		record = &kernelRecord{Next: record, List: parts[:depth%5], Long: "x"[:depth%2], Labels: map[string]string{}}
		record.Loose = map[string]any{"\xff": depth, "a": "\u2029", "b": 0.1, "c": false, "d": nil, "e": 1e30}
		report(m.marshal(record))
	}
}

func TestMapsMatchAtEverySize(t *testing.T) {
	m, report := newComparison(t, json.Config{}), reporter(t)
	texts, values := map[string]string{}, map[string]any{}
	for n := range 9000 {
		key := [...]string{"", "a_common_prefix_", "é"}[n%3] + strconv.Itoa(n*7919%10007)
		if texts[key], values[key] = key, float64(n); n > 80 && n != 8999 {
			continue
		}
		for _, v := range []any{texts, values} {
			input, _ := std.Marshal(v)
			report(m.marshal(v))
			report(m.unmarshal(input, zero(reflect.TypeOf(v))))
		}
	}
}

// The kernels store pointers without a write barrier, which is sound only on the stack.
func TestTheKernelsKeepTheirStateOffTheHeap(t *testing.T) {
	part, input, out := new(kernelPart), []byte(`{"small":1,"Flag":true}`), make([]byte, 0, 100)
	labels := any(map[string]string{"a": "b"})
	least := math.Inf(1)
	for range 50 { // the race detector makes pools drop values
		least = min(least, testing.AllocsPerRun(1, func() {
			_ = json.Unmarshal(input, part)
			_, _ = json.Append(out, part)
			_, _ = json.Append(out, labels)
		}))
	}
	if least != 0 {
		t.Errorf("%v allocations", least)
	}
}
