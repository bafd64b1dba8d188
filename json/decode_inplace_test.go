//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
	jsonv2 "github.com/wirefit/wirefit/json/v2"
)

// An Inquirer logs all that its Decoder tells, and then acts by its place.
type Inquirer struct {
	Value any
	Inner *Inquirer
	Part  Left
}

func (v *Inquirer) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	kind, length := in.StackIndex(in.StackDepth())
	quoted, _ := stdv2.GetOption(in.Options(), stdv2.StringifyNumbers)
	called("Inquirer", []any{in.StackPointer(), in.InputOffset(), kind, length, quoted, in.PeekKind(), len(in.UnreadBuffer())})
	switch in.InputOffset() % 16 {
	case 1, 2, 3, 4:
		return errors.ErrUnsupported
	case 5:
		return errors.Join(in.SkipValue(), errors.ErrUnsupported)
	case 6: // of these two, only the second stops encoding/json
		return std.Unmarshal([]byte("oops"), new(int))
	case 7:
		return stdv2.Unmarshal([]byte("oops"), new(int))
	case 8:
		return stdv2.Unmarshal([]byte("[true]"), new([]int))
	case 9, 10:
		return stdv2.UnmarshalDecode(in, &v.Part)
	}
	return stdv2.UnmarshalDecode(in, &v.Value)
}

type inquiries struct {
	Before []Left
	One    Inquirer
	List   []*Inquirer
	Index  map[string]Inquirer
	After  int
}

func inquiryInput(r enginetest.Rand) []byte {
	value := func() string {
		return enginetest.Pick(r, "1.50", "null", `"a"`, `[1, {"A":2}]`, `{"A":1,"x":2}`, `{"Inner": {"Inner":3}, "Value":1e2}`, `{"Part":{"A":"x"}}`)
	}
	return damaged(r, 5, fmt.Appendf(nil, `{"Before":[{"A":1},{}],%*s"One": %s,"List":[%s , %s],"Index":{"a/b":%s},"After":%s}`,
		r.IntN(16), "", value(), value(), value(), value(), enginetest.Pick(r, "1", "1", "true")))
}

func TestDecoderMethodsSeeTheirPlace(t *testing.T) {
	//nolint:staticcheck // The option is misplaced on purpose.
	type quoted struct {
		One  *Inquirer  `json:",string"`
		List []Inquirer `json:",string"`
	}
	var comparisons []*comparison
	for _, config := range []json.Config{{}, {UseNumber: true}, {DisallowUnknownFields: true}, {UseNumber: true, DisallowUnknownFields: true}} {
		comparisons = append(comparisons, newComparison(t, config))
	}
	var v2 readV2Comparison
	enginetest.Run(t, 400, func(r enginetest.Rand) error {
		input, newTarget := bytes.TrimSpace(inquiryInput(r)), zero(enginetest.Pick(r, enginetest.TypesOf(inquiries{}, inquiries{}, quoted{})...))
		return errors.Join(enginetest.Pick(r, comparisons...).unmarshal(input, newTarget), v2.unmarshal(input, newTarget, randomV2ReadOptions(r)))
	})
}

func TestDecoderMethodsSlowOnlyTheirValues(t *testing.T) {
	input := []byte(`{"Method":"a","Rest":{"Text":"abc"}}`)
	v1 := codecOf(t, json.Config{Ownership: json.Aliased})
	v2, err := jsonv2.New(jsonv2.Config{Ownership: json.Aliased})
	if err != nil {
		t.Fatal(err)
	}
	for name, unmarshal := range map[string]func([]byte, any) error{"v1": v1.Unmarshal, "v2": v2.Unmarshal} {
		var got struct {
			Method Streamer
			Rest   struct{ Text string }
		}
		// The standard library would have copied the text.
		data := bytes.Clone(input)
		err := unmarshal(data, &got)
		if data[bytes.Index(data, []byte("abc"))] = 'x'; err != nil || got.Method.S != `"a"` || got.Rest.Text != "xbc" {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

// These always decline, and so are decoded by their kinds or their other methods.
type (
	declinedInt    int8
	declinedString string
	declinedBytes  []byte
	declinedList   []declinedInt
	declinedArray  [2]int
	declinedMap    map[int]string
	declinedText   struct{ PointerText }
	declinedChan   chan int
)

func decline() error {
	called("declined", nil)
	return errors.ErrUnsupported
}

func (*declinedInt) UnmarshalJSONFrom(*jsontext.Decoder) error    { return decline() }
func (*declinedString) UnmarshalJSONFrom(*jsontext.Decoder) error { return decline() }
func (*declinedBytes) UnmarshalJSONFrom(*jsontext.Decoder) error  { return decline() }
func (*declinedList) UnmarshalJSONFrom(*jsontext.Decoder) error   { return decline() }
func (*declinedArray) UnmarshalJSONFrom(*jsontext.Decoder) error  { return decline() }
func (*declinedMap) UnmarshalJSONFrom(*jsontext.Decoder) error    { return decline() }
func (*declinedText) UnmarshalJSONFrom(*jsontext.Decoder) error   { return decline() }
func (*declinedChan) UnmarshalJSONFrom(*jsontext.Decoder) error   { return decline() }

func TestDeclinedValuesMatch(t *testing.T) {
	m, check := newComparison(t, json.Config{}), reporter(t)
	for _, typ := range enginetest.TypesOf(
		declinedInt(0), declinedString(""), declinedBytes{}, declinedList{}, declinedArray{}, declinedMap{}, declinedText{}, declinedChan(nil),
	) {
		for i, literal := range literals {
			check(m.unmarshal([]byte(literal), prefilled(typ, uint64(i))))
			check(m.unmarshal(fmt.Appendf(nil, "[%s, %[1]s]", literal), zero(reflect.SliceOf(typ))))
		}
	}
}

// A glutton reads the value after its own too.
type glutton struct{}

func (*glutton) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	return errors.Join(in.SkipValue(), in.SkipValue())
}

func TestADecoderMethodThatReadsTooMuchIsAnError(t *testing.T) {
	input := []byte("[1,2,3,4]")
	if got, want := json.Unmarshal(input, new([]glutton)), std.Unmarshal(input, new([]glutton)); got == nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
