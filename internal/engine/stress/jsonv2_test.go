//go:build go1.27 && goexperiment.jsonv2

package stress_test

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/json"
	jsonv2 "github.com/wirefit/wirefit/json/v2"
)

type (
	// A skipper needs a standard Decoder at its place.
	skipper struct{}

	// A decliner leaves its value, and those within it, to the codec.
	decliner []decliner

	host struct {
		Addr netip.Addr
		Next *host
		Last skipper
	}
)

func (*skipper) UnmarshalJSONFrom(in *jsontext.Decoder) error { return in.SkipValue() }

func (*decliner) UnmarshalJSONFrom(*jsontext.Decoder) error { return errors.ErrUnsupported }

// deepAndLong has a string of n bytes within n/100 levels.
func deepAndLong(opening, core, closing string) input {
	return func(n int) []byte {
		return nestedText(opening, fmt.Sprintf(core, strings.Repeat("a", n)), closing)(min(n/100, 9000))
	}
}

var decoderMethodDecodings = []decoding{
	{"many methods", million / 20, repeated("[", "[1],", "1]"), into(new([]skipper)), taken(1)},
	{"deep methods", million, deepAndLong(`{"Next":`, `{"x":"%s"}`, `,"Last":1}`), into(new(host)), taken(2)},
	{"deep declining", million, func(n int) []byte { return nestedText("[", strings.Repeat(" ", n), "]")(n / 200) }, into(new(decliner)), taken(40)},
}

var jsonV2Decodings = append([]decoding{
	{"deep arrays", million, deepArrays, into(new(any), new(nest), new(jsontext.Value)), refused("depth", 0)},
	{"deep objects", million, deepObjects, into(new(node), new(host), new(struct{})), refused("depth", 0)},
	{"unknown keys", million / 20, unknownKeys, into(new(node), new(host), new(jsontext.Value)), taken(30)},
	{"keys that look alike", million / 20, numbered("{", `"a%06xaaaaaaaaa":1,`, `"":1}`), into(new(node), new(jsontext.Value)), taken(30)},
	{"late repeat", million / 20, numbered("{", `"%x":1,`, `"0":1}`), into(new(node), new(host), new(map[string]int)), refused("duplicate", 60)},
	{"deep and late error", million, deepAndLong(`{"Next":`, `{"x":"%s","Addr":1}`, "}"), into(new(host)), refused("unmarshal JSON number", 4)},
}, decoderMethodDecodings...)

func TestHostileInputCostsInProportionInV2(t *testing.T) {
	var cases []costCase
	add := func(call string, decodings []decoding, decode func([]byte, any) error) {
		for _, d := range decodings {
			for _, sample := range d.into {
				typ := reflect.TypeOf(sample).Elem()
				cases = append(cases, costCase{fmt.Sprintf("%s/%s/%.30v", call, d.name, typ), d.n, func(n int) (int, func() error) {
					data := d.input(n)
					return len(data), func() error { return decode(data, reflect.New(typ).Interface()) }
				}, outcome{d.refusal, d.perByte + 2*bufferCost, d.extra}})
			}
		}
	}
	add("v1", decoderMethodDecodings, json.Unmarshal)
	add("Unmarshal", jsonV2Decodings, func(data []byte, v any) error { return jsonv2.Unmarshal(data, v) })
	add("UnmarshalRead", jsonV2Decodings, func(data []byte, v any) error { return jsonv2.UnmarshalRead(bytes.NewReader(data), v) })
	requireCosts(t, cases)
}
