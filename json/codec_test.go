package json_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

type (
	basket struct {
		ID    int64             `json:"id"`
		Owner *string           `json:"owner"`
		Items []basketItem      `json:"items"`
		Notes map[string]string `json:"notes,omitempty"`
	}
	basketItem struct {
		Name  string  `json:"name"`
		Price float64 `json:"price"`
	}
)

const basketText = `{"id":7,"owner":"李雷","items":[{"name":"tea","price":3.5},{"name":"a\tb","price":12}]}`

func codecOf(t *testing.T, config json.Config) *json.Codec {
	t.Helper()
	c, err := json.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestNewNamesTheBadField(t *testing.T) {
	for field, config := range map[string]json.Config{
		"Ownership": {Ownership: 9}, "MaxDepth is -1": {MaxDepth: -1},
		"MaxDepth is 10001": {MaxDepth: 10001}, "MaxSize": {MaxSize: -1},
	} {
		if _, err := json.New(config); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("New(%+v) = %v", config, err)
		}
	}
}

func TestOwnership(t *testing.T) {
	for _, ownership := range []json.Ownership{json.Shared, json.Separate, json.Aliased} {
		c := codecOf(t, json.Config{Ownership: ownership})
		data := []byte(basketText)
		var direct, streamed, later basket
		dec := c.NewDecoder(strings.NewReader(basketText + strings.ReplaceAll(basketText, "tea", "ale")))
		if err := errors.Join(c.Unmarshal(data, &direct), dec.Decode(&streamed), dec.Decode(&later)); err != nil {
			t.Fatal(err)
		}
		copy(data, strings.ReplaceAll(basketText, "tea", "pie"))
		want := "tea"
		if ownership == json.Aliased {
			want = "pie"
		}
		if direct.Items[0].Name != want || direct.Items[1].Name != "a\tb" || streamed.Items[0].Name != "tea" {
			t.Errorf("ownership %d: got %+v and, streamed, %+v", ownership, direct.Items, streamed.Items)
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestWhatAKeptValueHolds(t *testing.T) {
	type message struct {
		Names  []string
		Counts []*int64
	}
	const count = 200
	data := []byte(`{"Names":[` + strings.Repeat(`"a name of twenty bytes",`, 4000) + `""],"Counts":[` + strings.Repeat("1,", 4000) + `2]}`)
	for ownership, most := range map[json.Ownership]int64{json.Shared: 2 * 4096, json.Separate: 64} {
		c := codecOf(t, json.Config{Ownership: ownership})
		names, counts := make([]string, count), make([]*int64, count)
		for i := range count {
			var m message
			if err := c.Unmarshal(data, &m); err != nil {
				t.Fatal(err)
			}
			names[i], counts[i] = m.Names[2000], m.Counts[3000]
		}
		with := liveBytes()
		clear(names)
		clear(counts)
		if held := (with - liveBytes()) / count; held > most+most/16 {
			t.Errorf("ownership %d: a string and a pointer hold %d bytes, want at most %d", ownership, held, most)
		}
		runtime.KeepAlive([]any{names, counts, data})
	}
}

func TestAppendingToADecodedSliceHarmsNoOther(t *testing.T) {
	var v struct {
		Lists [][]int
		Raws  []json.RawMessage
	}
	text := `{"Lists":[` + strings.Repeat("[1],", 50) + `[1]],"Raws":[` + strings.Repeat("1,", 50) + `1]}`
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	for i := range v.Lists {
		_, _ = append(v.Lists[i], 2), append(v.Raws[i], '2')
	}
	if again, _ := json.Marshal(v); string(again) != text {
		t.Errorf("got %s", again)
	}
}

// A selfAware value keeps its own address, as a tree's nodes do for their children.
type selfAware struct {
	self *selfAware
	text []byte
}

func (s *selfAware) UnmarshalJSON(text []byte) error {
	s.self, s.text = s, text
	return nil
}

func TestMethodsNeverSeePooledMemory(t *testing.T) {
	var first, second []selfAware
	err := errors.Join(
		json.NewDecoder(strings.NewReader(`["first"]`)).Decode(&first),
		json.NewDecoder(strings.NewReader(`["other"]`)).Decode(&second))
	if err != nil || first[0].self != &first[0] || string(first[0].text) != `"first"` {
		t.Errorf("got %q at %p, kept as %p, and error %v", first[0].text, &first[0], first[0].self, err)
	}
}

func wantLimit(t *testing.T, err error, name string, value int) {
	t.Helper()
	if limit, ok := errors.AsType[*json.LimitError](err); !ok || limit.Limit != name || limit.Max != value {
		t.Errorf("got %v, want the limit %s of %d", err, name, value)
	}
}

func TestMaxDepth(t *testing.T) {
	c := codecOf(t, json.Config{MaxDepth: 3})
	for _, target := range []func() any{
		func() any { return new(any) }, func() any { return new(struct{}) },
		func() any { return new(json.RawMessage) }, func() any { return new(selfAware) },
		func() any { return new(map[string][][][]int) },
	} {
		if err := c.Unmarshal([]byte(`{"a":[[]]}`), target()); err != nil {
			t.Errorf("%T: %v", target(), err)
		}
		v := target()
		wantLimit(t, c.Unmarshal([]byte(`{"a":[[[]]]}`), v), "MaxDepth", 3)
		wantLimit(t, c.NewDecoder(strings.NewReader(`{"a":[[[]]]}`)).Decode(v), "MaxDepth", 3)
		if !reflect.ValueOf(v).Elem().IsZero() {
			t.Errorf("%T was touched", v)
		}
	}
	dec := c.NewDecoder(strings.NewReader(`[[[[]]]]`))
	for range 3 {
		if _, err := dec.Token(); err != nil {
			t.Fatal(err)
		}
	}
	_, err := dec.Token()
	wantLimit(t, err, "MaxDepth", 3)
}

// An endless reader repeats one byte, and counts.
type endless struct {
	c    byte
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.c
	}
	e.read += len(p)
	return len(p), nil
}

func TestMaxSize(t *testing.T) {
	c := codecOf(t, json.Config{MaxSize: 8})
	for fits, tooLong := range map[string]string{`[123456]`: `[1234567]`, `12345678`: `123456789`, `"123456"`: `"1234567"`} {
		if err := c.Unmarshal([]byte(fits), new(any)); err != nil {
			t.Error(err)
		}
		wantLimit(t, c.Unmarshal([]byte(tooLong), new(any)), "MaxSize", 8)
		for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
			dec := c.NewDecoder(wrap(strings.NewReader(fits + " [] " + tooLong)))
			if err := errors.Join(dec.Decode(new(any)), dec.Decode(new(any))); err != nil {
				t.Error(err)
			}
			wantLimit(t, dec.Decode(new(any)), "MaxSize", 8)
			wantLimit(t, dec.Decode(new(any)), "MaxSize", 8)
		}
	}
	for _, start := range []string{"", `"`, "[", "1"} {
		for _, filler := range []byte(" 1") {
			r := &endless{c: filler}
			err := c.NewDecoder(io.MultiReader(strings.NewReader(start), r)).Decode(new(any))
			if start != "1" || filler != ' ' {
				wantLimit(t, err, "MaxSize", 8)
			}
			if r.read > 1<<20 {
				t.Errorf("read %d bytes after %q", r.read, start)
			}
		}
	}
}

// With quadratic time, each of these would take hours.
func TestLongValuesInTinyReads(t *testing.T) {
	const size = 1 << 20
	for _, text := range []string{
		`"` + strings.Repeat("x", size) + `"`, `"` + strings.Repeat(`\u00e9`, size/6) + `"`,
		strings.Repeat("7", size), "0." + strings.Repeat("7", size/2) + "e" + strings.Repeat("0", size/2),
		strings.Repeat(" ", size) + "1", "[" + strings.Repeat("[],", size/3) + "0]",
	} {
		var raw json.RawMessage
		err := json.NewDecoder(iotest.OneByteReader(strings.NewReader(text))).Decode(&raw)
		if err != nil || string(raw) != strings.TrimSpace(text) {
			t.Errorf("%.20q: got %d bytes and %v", text, len(raw), err)
		}
	}
}

func TestDecoderHoldsOneValueAtATime(t *testing.T) {
	const count = 100_000
	dec := json.NewDecoder(strings.NewReader("[" + strings.Repeat(basketText+",", count) + "null]"))
	before := liveBytes()
	if _, err := dec.Token(); err != nil {
		t.Fatal(err)
	}
	for range count {
		if err := dec.Decode(new(basket)); err != nil {
			t.Fatal(err)
		}
	}
	if grown := liveBytes() - before; grown > 1<<20 {
		t.Errorf("the decoder holds %d bytes", grown)
	}
	runtime.KeepAlive(dec)
}

func TestAllocations(t *testing.T) {
	if enginetest.Race {
		t.Skip("the race detector empties pools")
	}
	var b basket
	data := []byte(basketText)
	if err := json.Unmarshal(data, &b); err != nil {
		t.Fatal(err)
	}
	b.Notes = map[string]string{"b": "2", "a": "1"}
	exact, _ := json.Marshal(&b)
	var target basket
	for _, c := range []struct {
		name string
		want float64
		run  func()
	}{
		{"Marshal", 1, func() { _, _ = json.Marshal(&b) }},
		{"Append", 0, func() { _, _ = json.Append(exact[:0:len(exact)], &b) }},
		{"Encode", 0, func() { _ = json.NewEncoder(io.Discard).Encode(&b) }},
		{"Valid", 0, func() { json.Valid(data) }},
		{"Unmarshal: strings, pointer, slice", 3, func() { target = basket{}; _ = json.Unmarshal(data, &target) }},
	} {
		if got := testing.AllocsPerRun(200, c.run); got != c.want {
			t.Errorf("%s allocates %v times, want %v", c.name, got, c.want)
		}
	}
}

func TestAppendLeavesTheRestOfTheBuffer(t *testing.T) {
	buffer := bytes.Repeat([]byte("#"), 100)
	out, err := json.Append(buffer[:2], "é")
	if err != nil || string(out) != `##"é"` || unsafe.SliceData(out) != &buffer[0] || bytes.Count(buffer, []byte("#")) != 96 {
		t.Errorf("got %q in %q, and %v", out, buffer, err)
	}
	if out, err = json.Append(buffer[:2], []any{1, make(chan int)}); err == nil || string(out) != "##" {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	c := codecOf(t, json.Config{})
	var group sync.WaitGroup
	for g := range 8 {
		group.Go(func() {
			for i := range 200 {
				text := strings.Replace(basketText, "tea", fmt.Sprint(g, "/", i), 1)
				v := reflect.New(reflect.ArrayOf(1+i%20, reflect.TypeFor[*basket]()))
				err := c.NewDecoder(strings.NewReader("[" + text + "]")).Decode(v.Interface())
				if got, _ := c.Marshal(v.Elem().Index(0).Interface()); err != nil || string(got) != text {
					t.Errorf("got %s and %v, want %s", got, err, text)
				}
			}
		})
	}
	group.Wait()
}

func TestPointerCyclesAreErrors(t *testing.T) {
	var a, b any
	a, b = &b, &a
	if _, err := json.Marshal(a); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("Marshal: %v", err)
	}
	if err := json.Unmarshal([]byte("1"), &a); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("Unmarshal: %v", err)
	}
}
