package probe

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"math/big"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// colour accepts only its own names.
type colour string

func (c *colour) UnmarshalText(text []byte) error {
	if *c = colour(text); *c != "" && *c != "red" {
		return errors.New("no such colour")
	}
	return nil
}

type stamped struct {
	At time.Time `json:"at"`
}

type line struct {
	Price  float64           `json:"price"`
	Labels map[string]string `json:"a.b,omitempty"`
}

type order struct {
	stamped
	Name    string `json:"name"`
	ID      int64  `json:"id"`
	Count   *int32 `json:"count"`
	Colour  colour `json:"colour"`
	Lines   []line `json:"lines"`
	Extra   any    `json:"extra"`
	Parent  *order `json:"parent"`
	Ignored string `json:"-"`
	hidden  string
}

func subject[T any](samples ...string) Subject {
	return Subject{
		Samples: len(samples),
		Load: func(i int) (any, error) {
			v := new(T)
			return v, json.Unmarshal([]byte(samples[i]), v)
		},
		New:     func() any { return new(T) },
		Marshal: json.Marshal, Unmarshal: json.Unmarshal, JSON: true,
	}
}

func expect(t *testing.T, e Edge, s Subject, want Outcome) {
	t.Helper()
	if got := Try(e, s); !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v with %+v, want %+v with %+v", e, got, got.First, want, want.First)
	}
}

func TestEncodingJSON(t *testing.T) {
	want := map[Edge]Outcome{
		Chinese:       {Fields: 4},
		Emoji:         {Fields: 4},
		LoneSurrogate: {4, 4, &Finding{"$.name", "value", "decode", `"a\ud800b"`, `"a\ufffdb"`}},
		InvalidUTF8:   {4, 4, &Finding{"$.name", "value", "decode", `"a\xffb"`, `"a\ufffdb"`}},
		ControlHTML:   {Fields: 4},
		BigInteger:    {2, 1, &Finding{"$.extra", "value", "", "9007199254740993", "9007199254740992"}},
		NegativeZero:  {Fields: 2},
		NotFinite:     {2, 2, &Finding{"$.extra", "refusal", "encode", "NaN", "json: unsupported value: NaN"}},
		NilEmpty:      {3, 1, &Finding{`$.lines[]["a.b"]`, "presence", "", "{}", "null"}},
		UnsetZero:     {Fields: 3},
		TimeZone:      {Fields: 1},
		Nanoseconds:   {Fields: 1},
	}
	for _, e := range Edges() {
		expect(t, e, subject[order](`{"name":"secret","colour":"red"}`, `{"lines":[{"price":2}]}`), want[e])
		expect(t, e, subject[order](), want[e])
	}
}

func TestGob(t *testing.T) {
	s := subject[order](`{}`)
	s.JSON = false
	s.Marshal = func(v any) ([]byte, error) {
		var out bytes.Buffer
		err := gob.NewEncoder(&out).Encode(v)
		return out.Bytes(), err
	}
	s.Unmarshal = func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) }
	expect(t, InvalidUTF8, s, Outcome{Fields: 5})
	expect(t, UnsetZero, s, Outcome{3, 1, &Finding{"$.count", "presence", "", "0", "null"}})
	expect(t, TimeZone, s, Outcome{}) // gob drops the unexported embedded struct, whatever it holds
}

func TestFaultyDecoders(t *testing.T) {
	s := subject[order](`{}`)
	s.Unmarshal = func(data []byte, v any) error {
		if bytes.Contains(data, []byte(`\ud83d`)) {
			panic("pair")
		}
		err := json.Unmarshal(data, v)
		v.(*order).At = v.(*order).At.UTC().Truncate(time.Millisecond)
		return err
	}
	expect(t, Emoji, s, Outcome{4, 4, &Finding{"$.name", "crash", "decode", `"😀"`, "panic: pair"}})
	expect(t, TimeZone, s, Outcome{1, 1, &Finding{"$.at", "value", "", `"2024-03-10T14:30:15+08:00"`, `"2024-03-10T06:30:15Z"`}})
	expect(t, Nanoseconds, s, Outcome{1, 1, &Finding{"$.at", "value", "", `"2024-03-10T06:30:15.123456789Z"`, `"2024-03-10T06:30:15.123Z"`}})
}

func TestLongErrorIsTruncated(t *testing.T) {
	s := subject[string](`""`)
	s.Unmarshal = func(data []byte, v any) error {
		if bytes.Contains(data, []byte(`\ud83d`)) {
			return errors.New(strings.Repeat("茶", 2*maxTextLength))
		}
		return json.Unmarshal(data, v)
	}
	expect(t, Emoji, s, Outcome{1, 1, &Finding{"$", "refusal", "decode", `"😀"`, strings.Repeat("茶", maxTextLength)}})
}

func TestDecodeOnlyCodecIsNotBlamedForEncoding(t *testing.T) {
	s := subject[string](`""`)
	s.Marshal = nil
	s.Unmarshal = func(data []byte, v any) error {
		*v.(*string) = string(data[1 : len(data)-1])
		return nil
	}
	expect(t, InvalidUTF8, s, Outcome{Fields: 1})
	s = subject[float64](`1`)
	s.Marshal = nil
	expect(t, NotFinite, s, Outcome{})
}

func TestUsesTheSampleThatHasThePath(t *testing.T) {
	s := subject[order](`{}`, `{"name":"full","lines":[{}]}`)
	s.Marshal = func(v any) ([]byte, error) {
		if o := v.(*order); len(o.Lines) > 0 && o.Name != "full" {
			t.Errorf("made a line in %+v", o)
		}
		return json.Marshal(v)
	}
	expect(t, NegativeZero, s, Outcome{Fields: 2})
}

func TestLargeSampleIsLoadedOnceAndTruncated(t *testing.T) {
	s, loads := subject[order](`{}`), 0
	s.Load = func(int) (any, error) {
		loads++
		lines := slices.Repeat([]line{{Labels: map[string]string{"k": "v"}}}, 10_000)
		return &order{Lines: lines, Extra: map[string]any{"a": make([]any, 10_000)}}, nil
	}
	s.Marshal = func(v any) ([]byte, error) {
		text, err := json.Marshal(v)
		if len(text) > 1000 || bytes.Count(text, []byte("😀")) > 1 {
			t.Errorf("too much, or an earlier test's edge, in %.1000s", text)
		}
		return text, err
	}
	expect(t, Emoji, s, Outcome{Fields: 4})
	if loads != 1 {
		t.Errorf("loaded %d times", loads)
	}
}

type (
	tree   []tree
	loop   *loop
	opaque struct {
		Raw     json.RawMessage
		Number  json.Number
		Address netip.Addr
		Big     *big.Int
		ByTime  map[time.Time][2]uint64
		ByID    map[int64]*tree
		Twice   **string
		None    [0]string
		Err     error
		*line
	}
)

func TestOddTypes(t *testing.T) {
	for _, e := range Edges() {
		Try(e, subject[loop]())
		Try(e, subject[opaque](`{"ByTime":{"2020-01-01T00:00:00Z":[1,2]}}`))
		Try(e, subject[map[any]chan int]())
	}
	expect(t, BigInteger, subject[opaque](`{}`), Outcome{Fields: 3})
	expect(t, NilEmpty, subject[tree](`[[]]`), Outcome{Fields: 2})
	expect(t, Chinese, subject[any](`{"a":1}`), Outcome{Fields: 1})
}

func TestSlowCodecIsCutShort(t *testing.T) {
	s := subject[order](`{}`)
	s.Marshal = func(v any) ([]byte, error) {
		time.Sleep(maxTestTime/2 + time.Millisecond)
		return json.Marshal(v)
	}
	if got := Try(Chinese, s); got.Fields == 0 || got.Fields > 2 {
		t.Errorf("tried %d fields, want 1 or 2", got.Fields)
	}
}

func TestKeyStepMatchesJSONWalk(t *testing.T) {
	for _, key := range []string{"a", "a-b_1", "a.b", "名字", "*", "a b"} {
		if got, want := keyStep(key), jsonwalk.KeyStep(key); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// picky panics in decoding if its field Fixed is set.
type picky struct{ Free, Fixed string }

func (p *picky) UnmarshalJSON(text []byte) error {
	type plain picky
	if err := json.Unmarshal(text, (*plain)(p)); err != nil || p.Fixed == "" {
		return err
	}
	panic("fixed")
}

func generate[T any](t *testing.T) []T {
	t.Helper()
	newValue := func() any { return new(T) }
	messages, err := Generate(newValue, 30, 1)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := Generate(newValue, 30, 1); !slices.EqualFunc(messages, again, bytes.Equal) {
		t.Error("the same seed gave other messages")
	}
	values, distinct := make([]T, len(messages)), map[string]bool{}
	for i, m := range messages {
		if err := json.Unmarshal(m, &values[i]); err != nil || len(m) > 64<<10 {
			t.Fatalf("%d bytes, %v: %.200s", len(m), err, m)
		}
		distinct[string(m)] = true
	}
	if len(distinct) < 10 {
		t.Errorf("only %d of 30 messages differ", len(distinct))
	}
	return values
}

func TestGenerate(t *testing.T) {
	if o := generate[order](t)[0]; o.Name == "" || o.At.IsZero() || o.Parent == nil || len(o.Lines) == 0 || o.Colour != "" || o.hidden != "" {
		t.Errorf("got %+v", o)
	}
	if o := generate[opaque](t)[0]; !o.Address.IsValid() || o.Big == nil || len(o.ByTime) == 0 {
		t.Errorf("got %+v", o)
	}
	if p := generate[picky](t)[0]; p.Free == "" {
		t.Errorf("got %+v", p)
	}
	if u := generate[struct{ ContactEmail string }](t)[0]; !strings.Contains(u.ContactEmail, "@") {
		t.Errorf("got %+v", u)
	}
	generate[tree](t)
	generate[any](t)
}

func TestGenerateNamesTheCause(t *testing.T) {
	_, err := Generate(func() any { return new(struct{ Done chan int }) }, 1, 1)
	if err == nil || !strings.Contains(err.Error(), "unsupported type: chan int") {
		t.Errorf("got %v", err)
	}
}
