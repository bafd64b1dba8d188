package stress_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/wirefit/wirefit/json"
)

var (
	deepArrays  = nestedText("[", "", "]")
	deepObjects = nestedText(`{"Next":`, "null", "}")
	digits      = repeated("1", "7", "")
	unknownKeys = numbered("{", `"%x":1,`, `"Name":""}`)
	escapes     = repeated(`"`, `\n`, `"`)
	spaces      = repeated("[1", " ", "]")

	// The kernels leave nesting past 63 to their Go fallbacks, which start the value again.
	deepSiblings = func(n int) []byte { return repeated("[", string(deepArrays(70))+",", "[]]")(n / 141) }

	integers = into(new(int), new(int8), new(int16), new(int32), new(int64),
		new(uint), new(uint8), new(uint16), new(uint32), new(uint64))
	floats = into(new(float64), new(float32), new(any))
)

func nestedText(opening, core, closing string) input {
	return func(n int) []byte { return []byte(strings.Repeat(opening, n) + core + strings.Repeat(closing, n)) }
}

type (
	nest   []nest
	quoted struct {
		N int64   `json:",string"`
		F float64 `json:",string"`
	}
)

var jsonDecodings = []decoding{
	{"deep arrays", million, deepArrays, into(new(any), new(nest), new(json.RawMessage), new(node)), refused("depth", 0)},
	{"deep objects", million, deepObjects, into(new(node), new(any), new(struct{})), refused("depth", 0)},
	{"deep siblings", million, deepSiblings, into(new(nest), new([]json.RawMessage), new([0]int)), taken(40)},
	{"unclosed string", million, repeated(`"`, "a", ""), into(new(string), new([]byte)), refused("unexpected", 8)},
	{"unclosed array", million, repeated("[", "1,", ""), into(new([]int64)), refused("unexpected", 30)},

	{"digits", million, digits, append(integers, floats...), refused("cannot unmarshal number", 16)},
	{"digits kept", million, digits, into(new(json.Number), new(json.RawMessage)), taken(2)},
	{"fraction", million, repeated("0.", "3", ""), floats, taken(0)},
	{"leading zeros", million, repeated("0.", "0", "1"), floats, taken(0)},
	{"exponent", million, repeated("1e-", "9", ""), floats, taken(0)},
	{"quoted digits", million, repeated(`{"N":"`, "7", `"}`), into(new(quoted)), refused("cannot unmarshal number", 16)},
	{"quoted fraction", million, repeated(`{"F":"0.`, "3", `"}`), into(new(quoted)), taken(0)},
	{"digits in a key", million, repeated(`{"`, "7", `":1}`), into(new(map[int]int), new(map[uint8]int)), refused("cannot unmarshal number", 16)},
	{"digits in a time", million, repeated(`"2020-01-01T00:00:00.`, "1", `Z"`), into(new(time.Time)), taken(2)},
	{"hard floats", million / 100, repeated("[", "2.2250738585072011e-308,", "0]"), into(new([]float64)), taken(4)},

	{"unknown keys", million, unknownKeys, into(new(node)), taken(0)},
	{"distinct keys", million / 10, unknownKeys, into(new(map[string]any)), taken(24)},
	{"repeated keys", million, repeated("{", `"Name":"",`, `"Name":""}`), into(new(node), new(map[string]string)), taken(1)},
	{"repeated lists", million / 4, repeated("{", `"Kids":[{}],`, `"Name":""}`), into(new(node)), taken(16)},
	{"repeated maps", million / 10, numbered("{", `"Index":{"%x":{}},`, `"Name":""}`), into(new(node)), taken(40)},
	{"long key", million, repeated(`{"`, "é", `":1}`), into(new(node)), taken(8)},

	{"tiny elements", million / 100, repeated("[", "{},", "{}]"), into(new([]wide), new([]*wide)), taken(2000)},
	{"tiny entries", million / 100, numbered("{", `"%d":{},`, `"0":{}}`), into(new(map[int]wide)), taken(200)},
	{"tiny maps", million / 10, repeated("[", `{"":0},`, "0]"), into(new(any)), taken(80)},
	{"type errors", million / 10, repeated("[", "1,", "1]"), into(new([]string)), refused("cannot unmarshal number", 600)},
	{"type errors in wire values", million / 10, repeated("[", "1,"+strings.Repeat(" ", 60), "1]"), into(new([]level)), refused("cannot unmarshal number", 20)},
	{"type errors in keys", million / 10, repeated("{", `"a":1,`, `"a":1}`), into(new(map[int]int)), refused("cannot unmarshal number", 300)},

	{"escapes", million, escapes, into(new(string)), taken(4)},
	{"bad UTF-8", million / 4, repeated(`"`, "\xff\\n", `"`), into(new(string)), taken(8)},
	{"spaces", million, spaces, into(new([]int)), taken(0)},
}

var errInvalid = errors.New("invalid: too much depth")

// jsonTextCases are for the functions that decode into no type.
func jsonTextCases() (cases []costCase) {
	functions := []struct {
		name    string
		call    func([]byte) error
		perByte int
	}{
		{"Valid", func(data []byte) error { return map[bool]error{false: errInvalid}[json.Valid(data)] }, 1},
		{"Get", func(data []byte) error {
			_, byKey := json.Get(data, "none")
			_, byIndex := json.Get(data, 100*million)
			if errors.Is(byKey, json.ErrNotFound) && errors.Is(byIndex, json.ErrNotFound) {
				return nil
			}
			return errors.Join(byKey, byIndex, errors.New("not what ErrNotFound means"))
		}, 1},
		{"Compact", func(data []byte) error { return json.Compact(new(bytes.Buffer), data) }, 3},
		{"Indent", func(data []byte) error { return json.Indent(new(bytes.Buffer), data, "", "") }, 8},
	}
	for _, f := range functions {
		for _, d := range []decoding{
			{name: "deep arrays", input: deepArrays, outcome: refused("depth", 0)},
			{name: "deep objects", input: deepObjects, outcome: refused("depth", 0)},
			{name: "deep siblings", input: deepSiblings},
			{name: "digits", input: digits},
			{name: "unknown keys", input: unknownKeys},
			{name: "escapes", input: escapes},
			{name: "spaces", input: spaces},
		} {
			cases = append(cases, costCase{"json/" + d.name + "/" + f.name, million, func(n int) (int, func() error) {
				data := d.input(n)
				return len(data), func() error { return f.call(data) }
			}, outcome{d.refusal, f.perByte, d.extra}})
		}
	}
	return append(cases, costCase{"json/unknown keys/Token", million / 4, func(n int) (int, func() error) {
		data := unknownKeys(n)
		return len(data), func() error { return readTokens(json.NewDecoder(trickle(data))) }
	}, taken(40)})
}

func readTokens(dec *json.Decoder) error {
	for {
		if _, err := dec.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
