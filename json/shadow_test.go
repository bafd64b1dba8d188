package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

func shadowed(t *testing.T, config json.Config, share float64) (*json.Codec, *[]json.ShadowDifference) {
	t.Helper()
	var reports []json.ShadowDifference
	config.Shadow = &json.Shadow{Share: share, Report: func(d json.ShadowDifference) { reports = append(reports, d) }}
	c, err := json.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c, &reports
}

// The packages agree, so a difference takes a type that knows who is calling it.
type callerAware struct{ Caller string }

func caller() string {
	if stack := string(debug.Stack()); strings.Contains(stack, "\nencoding/json.") {
		return "standard"
	}
	return "wirefit"
}

func (f callerAware) MarshalJSON() ([]byte, error) {
	if f.Caller == caller() {
		panic("not for " + f.Caller)
	}
	return []byte(`"` + caller() + `"`), nil
}

func (f *callerAware) UnmarshalJSON(text []byte) error {
	if f.Caller = caller(); string(text) == `"`+f.Caller+`"` {
		return errors.New("not for " + f.Caller)
	}
	return nil
}

func TestShadowReportsAndReturnsTheStandardEncoding(t *testing.T) {
	for name, encode := range map[string]func(*json.Codec, any) ([]byte, error){
		"Marshal": (*json.Codec).Marshal,
		"Append":  func(c *json.Codec, v any) ([]byte, error) { return c.Append(nil, v) },
		"Encode": func(c *json.Codec, v any) ([]byte, error) {
			var out bytes.Buffer
			err := c.NewEncoder(&out).Encode(v)
			return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
		},
		"MarshalWrite": func(c *json.Codec, v any) ([]byte, error) {
			var out bytes.Buffer
			err := c.MarshalWrite(t.Context(), &out, v)
			return out.Bytes(), err
		},
	} {
		c, reports := shadowed(t, json.Config{}, 1)
		for _, v := range []any{[]callerAware{{}}, []callerAware{{"wirefit"}}} {
			if got, err := encode(c, v); string(got) != `["standard"]` || err != nil {
				t.Errorf("%s: got %s, %v", name, got, err)
			}
		}
		if len(*reports) != 2 {
			t.Fatalf("%s: reports %v", name, *reports)
		}
		if d := (*reports)[0]; string(d.Wirefit.Output) != `["wirefit"]` || string(d.Standard.Output) != `["standard"]` ||
			d.String() != "wirefit/json and encoding/json encode []json_test.callerAware differently, at byte 2" {
			t.Errorf("%s: %#v", name, d)
		}
		if d := (*reports)[1]; d.Where != "the error" || d.Wirefit.Err.Error() != "panic: not for wirefit" {
			t.Errorf("%s: %#v", name, d)
		}
	}
}

func TestShadowReportsAndReturnsTheStandardValue(t *testing.T) {
	type order struct {
		Kept  int
		Items map[string][]*callerAware
	}
	for name, decode := range map[string]func(*json.Codec, string, any) error{
		"Unmarshal": func(c *json.Codec, in string, v any) error { return c.Unmarshal([]byte(in), v) },
		"Decode":    func(c *json.Codec, in string, v any) error { return c.NewDecoder(strings.NewReader(in)).Decode(v) },
		"UnmarshalRead": func(c *json.Codec, in string, v any) error {
			return c.UnmarshalRead(t.Context(), strings.NewReader(in), v)
		},
	} {
		for in, where := range map[string]string{
			`{"Items":{"secret":[null,1]}}`:         ".Items[key][1].Caller",
			`{"Items":{"secret":[null,"wirefit"]}}`: "the error",
		} {
			c, reports := shadowed(t, json.Config{}, 1)
			got := order{Kept: 7}
			if err := decode(c, in, &got); err != nil || got.Kept != 7 || got.Items["secret"][1].Caller != "standard" {
				t.Errorf("%s of %s: got %v, %v", name, in, got, err)
			}
			if len(*reports) != 1 || (*reports)[0].Where != where || string((*reports)[0].Input) != in || !(*reports)[0].Decoding {
				t.Errorf("%s of %s: reports %#v", name, in, *reports)
			}
		}
	}
}

func TestShadowIsSilentWhereTheyAgree(t *testing.T) {
	c, reports := shadowed(t, json.Config{UseNumber: true}, 0.7)
	types := []reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[map[string][]int](), reflect.TypeFor[[]struct{ A, B *float64 }]()}
	enginetest.Run(t, 1000, func(r enginetest.Rand) error {
		typ := enginetest.Pick(r, types...)
		input := bytes.Join([][]byte{inputFor(r, typ), mostlyJSON(r), inputFor(r, typ)}, []byte(" \n"))
		var ours, theirs bytes.Buffer
		dec, enc := c.NewDecoder(bytes.NewReader(input)), c.NewEncoder(&ours)
		stdDec, stdEnc := std.NewDecoder(bytes.NewReader(input)), std.NewEncoder(&theirs)
		stdDec.UseNumber()
		enc.SetEscapeHTML(false)
		stdEnc.SetEscapeHTML(false)
		enc.SetIndent("", " ")
		stdEnc.SetIndent("", " ")
		for range 4 {
			got, want := reflect.New(typ).Interface(), reflect.New(typ).Interface()
			fmt.Fprintln(&ours, describe(dec.Decode(got)), dec.InputOffset(), enc.Encode(got))
			fmt.Fprintln(&theirs, describe(stdDec.Decode(want)), stdDec.InputOffset(), stdEnc.Encode(want))
		}
		if len(*reports) > 0 {
			return fmt.Errorf("%q: %#v", input, *reports)
		}
		return textDiff(string(input), ours.String(), theirs.String())
	})
}

func TestShadowKeepsErrorsAndLimits(t *testing.T) {
	c, reports := shadowed(t, json.Config{MaxDepth: 2, MaxSize: 20, DisallowUnknownFields: true}, 1)
	for in, want := range map[string]string{
		`[[[1]]]`: "MaxDepth", strings.Repeat(" ", 21): "MaxSize", `{"a":1}`: `unknown field "a"`, `{} x`: "after top-level value",
	} {
		if err := c.Unmarshal([]byte(in), new(struct{})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", in, err, want)
		}
	}
	if _, ok := errors.AsType[*json.InvalidUnmarshalError](c.Unmarshal([]byte("1"), nil)); !ok {
		t.Error("a nil target was taken")
	}
	if got, err := c.Append([]byte("kept"), math.NaN()); string(got) != "kept" || err == nil || len(*reports) > 0 {
		t.Errorf("got %s, %v and %v", got, err, *reports)
	}
}

func TestShadowShare(t *testing.T) {
	const calls = 2000
	for _, share := range []float64{0, 0.25, 1} {
		c, reports := shadowed(t, json.Config{}, share)
		for range calls {
			_, _ = c.Marshal(callerAware{})
		}
		// Ten standard deviations.
		if got := float64(len(*reports)); math.Abs(got-share*calls) > 10*math.Sqrt(calls*share*(1-share)) {
			t.Errorf("a share of %v gave %v of %d", share, got, calls)
		}
	}
	report := func(json.ShadowDifference) {}
	for _, bad := range []json.Shadow{{Share: 5, Report: report}, {Share: -1, Report: report}, {Share: math.NaN(), Report: report}, {Share: 1}} {
		if _, err := json.New(json.Config{Shadow: &bad}); err == nil || !strings.Contains(err.Error(), "Config.Shadow") {
			t.Errorf("%v: got %v", bad.Share, err)
		}
	}
}

func ExampleShadow() {
	codec, err := json.New(json.Config{Shadow: &json.Shadow{
		Share:  0.01,
		Report: func(d json.ShadowDifference) { fmt.Println(d) },
	}})
	if err != nil {
		panic(err)
	}
	data, err := codec.Marshal(map[string]int{"id": 7})
	fmt.Println(string(data), err)
	// Output: {"id":7} <nil>
}
