//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
	jsonv2 "github.com/wirefit/wirefit/json/v2"
)

// Each value comes after enough text that the stream is flushed somewhere within it.
func TestV2WriteAcrossFlushes(t *testing.T) {
	var tally counts
	special := enginetest.TypesOf(Surveyed{}, []MapFallback{}, []RawFallback{}, []Record{}, Tree{})
	enginetest.Run(t, 300, func(r enginetest.Rand) error {
		typ := enginetest.Pick(r, writableType(r), enginetest.Pick(r, special...))
		c, v := randomWriteCase(r), randomWritten(r, typ).Interface()
		c.options = append(c.options, stdv2.Deterministic(true), jsontext.AllowInvalidUTF8(r.Chance(70)))
		alone, _ := stdv2.Marshal(v, c.options...) // for its size
		padded := []any{strings.Repeat("x", max(24<<10-r.IntN(len(alone)+9), 0)), v, Surveyor(4)}
		return c.compareCalls(&tally, padded, writeCalls[2])
	})
}

// The last piece of a value that is handed over may complete the document, and fill the buffer.
func TestV2WriteFlushesAtTheEnd(t *testing.T) {
	long := strings.Repeat("x", 30<<10)
	funcs := jsonv2.WithMarshalers(jsonv2.MarshalFunc(func(s NamedString) ([]byte, error) { return quote(string(s)), nil }))
	for _, v := range []any{new(any(NamedString(long))), MapFallback{Rest: map[string]any{"A": long}}} {
		for _, c := range everyLayout {
			reporter(t)(writeCase{append(slices.Clip(c.options), funcs), true}.compareWrites(new(counts), v))
		}
	}
}

// Numbers writes itself one number at a time.
type Numbers int

func (n Numbers) MarshalJSONTo(e *jsontext.Encoder) error {
	err := e.WriteToken(jsontext.BeginArray)
	for i := 0; i < int(n) && err == nil; i++ {
		err = e.WriteToken(jsontext.Int(int64(i)))
	}
	if err != nil {
		return err
	}
	return e.WriteToken(jsontext.EndArray)
}

// largeWritten returns values of over 200 KB, one for each loop that writes.
func largeWritten() []any {
	const count = 40_000
	type fork struct {
		Left, Right *fork
		F           float32
	}
	texts, numbers, root := map[string]string{}, map[int]int{}, &fork{}
	for i := range count {
		texts[strconv.Itoa(i)], numbers[i] = "", i
	}
	for range 12 {
		root = &fork{Left: root, Right: root}
	}
	return []any{
		make([]Left, count/4), make([]*bool, count), texts, numbers, root,
		struct {
			Tags []string `json:",omitempty"`
			All  Numbers  `json:",omitempty"`
		}{All: count},
	}
}

// A meteredWriter fails once it has taken its limit.
type meteredWriter struct{ limit, total, largest int }

func (w *meteredWriter) Write(p []byte) (int, error) {
	if w.total, w.largest = w.total+len(p), max(w.largest, len(p)); w.total > w.limit {
		return 0, errIO
	}
	return len(p), nil
}

func TestV2WriteStreams(t *testing.T) {
	check := reporter(t)
	for _, v := range largeWritten() {
		for _, c := range []writeCase{{}, {options: []stdv2.Options{jsontext.SpaceAfterComma(true)}}} {
			write := func(api writeAPI) outcome {
				o := observeWrite(func() ([]byte, error) { return writeCalls[2].call(api, v, c.options) })
				if reflect.TypeOf(v).Kind() == reflect.Map {
					return o.inAnyOrder()
				}
				return o
			}
			check(write(ourWriteAPI).differs(write(standardWriteAPI)))

			w := &meteredWriter{limit: 1 << 30}
			if err := jsonv2.MarshalWrite(w, v, c.options...); err != nil || w.largest > 80<<10 || w.total < 200_000 {
				t.Errorf("%T: error %v, with %+v", v, err, *w)
			}
		}
		for _, limit := range []int{0, 100_000} {
			failing := func(api writeAPI) outcome {
				return observeWrite(func() ([]byte, error) { return nil, api.write(&meteredWriter{limit: limit}, v) })
			}
			check(failing(ourWriteAPI).differs(failing(standardWriteAPI)))
		}
		if allocated := enginetest.Allocated(func() { _ = jsonv2.MarshalWrite(io.Discard, v) }); allocated > 128<<10 && !enginetest.Race {
			t.Errorf("%T: allocated %d bytes", v, allocated)
		}
	}
}

func TestV2WriteToAnEncoderWithoutTheReference(t *testing.T) {
	var out strings.Builder
	e := jsontext.NewEncoder(&out, jsontext.EscapeForHTML(true))
	got := observe(func() ([]byte, error) {
		if err := jsonv2.MarshalEncode(e, &Left{Key: "<"}); err != nil {
			return nil, err
		}
		err := jsonv2.MarshalEncode(e, []any{1, []int(nil)}, jsonv2.StringifyNumbers(true))
		return []byte(out.String()), err
	})
	if want := `{"A":0,"B":0,"Key":"\u003c"}` + "\n" + `["1",[]]` + "\n"; got.output != want || got.err != "" || got.handoffs != 0 {
		t.Errorf("got %+v, want %q", got, want)
	}
}

type writesOffset struct{}

func (writesOffset) MarshalJSONTo(out *jsontext.Encoder) error {
	return out.WriteToken(jsontext.Int(out.OutputOffset()))
}

func TestV2MarshalCopiesALongNameOnceForAllValuesUnderIt(t *testing.T) {
	type row struct {
		At   writesOffset
		List []int
	}
	v := map[string][]row{strings.Repeat("k", 64<<10): make([]row, 1000)}
	for name, marshal := range map[string][2]func() ([]byte, error){
		"v1": {func() ([]byte, error) { return json.Marshal(v) }, func() ([]byte, error) { return std.Marshal(v) }},
		"v2": {func() ([]byte, error) { return jsonv2.Marshal(v) }, func() ([]byte, error) { return stdv2.Marshal(v) }},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, err := marshal[0]()
		runtime.ReadMemStats(&after)
		if want, _ := marshal[1](); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %d bytes and %v, want %d", name, len(got), err, len(want))
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
			t.Errorf("%s: allocated %d bytes for an output of %d", name, used, len(got))
		}
	}
}
