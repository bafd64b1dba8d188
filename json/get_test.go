package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

// What Get may give in place of a value.
const (
	isMalformed = "<malformed>"
	isMissing   = "<missing>"
)

// get returns the value or the kind of error, having checked what always holds.
func get(data []byte, path ...any) string {
	raw, err := json.Get(data, path...)
	_, syntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case err == nil && cap(raw) == len(raw):
		return string(raw)
	case raw != nil:
		return fmt.Sprintf("%q of capacity %d, and %v", raw, cap(raw), err)
	case syntax && describe(err) == describe(std.Unmarshal(data, new(any))):
		return isMalformed
	case errors.Is(err, json.ErrNotFound):
		return isMissing
	}
	return err.Error()
}

func steps(path ...any) []any { return path }

func TestGet(t *testing.T) {
	for _, c := range []struct {
		data string
		path []any
		want string
	}{
		{` [1, 2] `, nil, `[1, 2]`},
		{"{ \"a\" :\n\t{ \"b\" : [ 1 , null ] } }", steps("a", "b", 1), `null`},
		{`{"x":{"a":1},"y":["a"],"z":"a","a":"\n"}`, steps("a"), `"\n"`},
		{`[[1,2,3],{"a":1,"b":2},",",4]`, steps(3), `4`},

		// Keys.
		{`{"a":1,"a":2}`, steps("a"), `1`},
		{`{"a":{},"a":{"b":2}}`, steps("a", "b"), isMissing},
		{`{"A":1,"ab":2,"":3}`, steps("a"), isMissing},
		{`{"A":1,"ab":2,"":3}`, steps(""), `3`},
		{`{"\u0061":1,"a":2}`, steps("a"), `1`},
		{`{"\ud83d\ude00\/":1}`, steps("😀/"), `1`},
		{`{"\ud83d\u0041":1}`, steps("\ufffdA"), `1`},
		{`{"\n":1,"\\n":2}`, steps(`\n`), `2`},
		{`{"a":1,"b":2}`, steps(`a":1,"b`), isMissing},
		{"{\"\xff\":1}", steps("\xff"), `1`},
		{"{\"\xff\":1}", steps("\ufffd"), isMissing},
		{`{"0":1}`, steps(0), isMissing},
		{`[1]`, steps("0"), isMissing},

		// How much is checked.
		{`{"a":1,"b":oops`, steps("a"), `1`},
		{`{"a":[]} oops`, steps("a"), `[]`},
		{`{"a":{},oops`, steps("a", "b"), isMissing},
		{`{"a":[]} oops`, nil, isMalformed},
		{`{"a":01,"b":2}`, steps("b"), isMalformed},
		{`{"a":"\x","b":2}`, steps("b"), isMalformed},
		{`{"a":[1,]}`, steps("a"), isMalformed},
		{`{"a":12`, steps("a"), isMalformed},
		{`{"a":12]`, steps("a"), isMalformed},
		{`{"a":1,}`, steps("b"), isMalformed},
		{`[1,]`, steps(1), isMalformed},
		{`404 Not Found`, steps("a"), isMalformed},
		{``, steps("a"), isMalformed},
		{``, nil, isMalformed},
	} {
		if got := get([]byte(c.data), c.path...); got != c.want {
			t.Errorf("Get(%#q, %#v) = %s, want %s", c.data, c.path, got, c.want)
		}
	}
}

func TestGetErrors(t *testing.T) {
	data := []byte(`{"a":[null,true,"",1]}`)
	long := slices.Repeat(steps("x"), 20)
	for want, path := range map[string][]any{
		`json: value not found: path[0]: no key "\x1b" in an object`: steps("\x1b"),
		`json: value not found: path[1]: no index 4 in an array`:     steps("a", 4, "b"),
		`json: value not found: path[1]: no key "b" in an array`:     steps("a", "b"),
		`json: value not found: path[2]: no key "b" in null`:         steps("a", 0, "b"),
		`json: value not found: path[2]: no index 0 in a boolean`:    steps("a", 1, 0),
		`json: value not found: path[2]: no index 0 in a string`:     steps("a", 2, 0),
		`json: value not found: path[2]: no index 0 in a number`:     steps("a", 3, 0),
		`json: Get: path[1] is -1, want an index of 0 or more`:       steps("a", -1),
		`json: Get: path[1] has type int64, want string or int`:      steps("missing", int64(0)),
		`json: Get: path[0] has type []string, want string or int`:   steps([]string{"a"}),
		`json: Get: path[20] has type <nil>, want string or int`:     append(long, nil),
	} {
		_, err := json.Get(data, path...)
		if err == nil || err.Error() != want || errors.Is(err, json.ErrNotFound) != strings.Contains(want, "not found") {
			t.Errorf("Get(%#v): %v, want %s", path, err, want)
		}
	}
}

func TestGetCountsDepthFromTheTop(t *testing.T) {
	const limit = 10000
	for _, depth := range []int{limit, limit + 1} {
		data := []byte(strings.Repeat("[", depth) + "7" + strings.Repeat("]", depth))
		for _, n := range []int{0, 1, 8, 9, 70, depth - 1, depth} {
			want := string(data[n : len(data)-n])
			if depth > limit {
				want = isMalformed
			}
			if got := get(data, slices.Repeat(steps(0), n)...); got != want {
				t.Errorf("%d steps into %d levels give %.40s, want %.40s", n, depth, got, want)
			}
		}
	}
}

func TestGetNeitherCopiesNorAllocates(t *testing.T) {
	data := []byte(`{"\u00e9":0,"list":[` + strings.Repeat(`{"k":1},`, 300) + `{"k":[[[[[[[7]]]]]]]}]}`)
	key, index := strings.Clone("list"), bytes.Count(data, []byte("},")) // neither is a constant
	var raw json.RawMessage
	allocs := testing.AllocsPerRun(10, func() { raw, _ = json.Get(data, key, index, "k", 0, 0, 0, 0, 0, 0, 0) })
	if allocs != 0 || len(raw) != 1 || &raw[0] != &data[bytes.IndexByte(data, '7')] {
		t.Errorf("Get = %s, with %v allocations; want the 7 in data, with none", raw, allocs)
	}
}

// referenceGet follows a path with the tokens of a standard Decoder.
func referenceGet(data []byte, path []any) string {
	dec := std.NewDecoder(bytes.NewReader(data))
	rest := func() []byte { return bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n") }
	closer := ""
	for len(path) > 0 {
		brackets := "[]"
		if _, isKey := path[0].(string); isKey {
			brackets = "{}"
		}
		if !bytes.HasPrefix(bytes.TrimLeft(rest(), ",: \t\r\n"), []byte(brackets[:1])) {
			break
		}
		if outcome := referenceStep(dec, data, path[0]); outcome != "" {
			return outcome
		}
		closer, path = brackets[1:], path[1:]
	}
	var raw std.RawMessage
	if dec.Decode(&raw) != nil {
		return isMalformed
	}
	next := string(rest()[:min(1, len(rest()))])
	switch {
	case next != closer && (next != "," || closer == ""):
		return isMalformed
	case len(path) > 0:
		return isMissing
	}
	return string(raw)
}

// referenceStep leaves dec before the member that step names, or says why not.
func referenceStep(dec *std.Decoder, data []byte, step any) string {
	if _, err := dec.Token(); err != nil {
		return isMalformed
	}
	for n := 0; dec.More(); n++ {
		var name any = n
		if _, isKey := step.(string); isKey {
			start := dec.InputOffset()
			key, err := dec.Token()
			if err != nil {
				return isMalformed
			}
			if utf8.Valid(data[start:dec.InputOffset()]) { // or else the Decoder has changed it
				name = key
			}
		}
		if name == step {
			return ""
		}
		if dec.Decode(new(std.RawMessage)) != nil {
			return isMalformed
		}
	}
	if _, err := dec.Token(); err != nil {
		return isMalformed
	}
	return isMissing
}

// compareGet requires that the keys of path are valid UTF-8.
func compareGet(data []byte, path []any) (outcome string, err error) {
	got, want := get(data, path...), referenceGet(data, path)
	if got != want {
		return "", fmt.Errorf("Get(%q, %#v) = %s, want %s", data, path, got, want)
	}
	return got, nil
}

// randomPath mostly leads to a value within n.
func randomPath(r enginetest.Rand, n node) (path []any) {
	for len(n.kids) > 0 && r.Chance(90) {
		i := r.IntN(len(n.kids))
		var step any = i
		if n = n.kids[i]; n.key != "" {
			_ = std.Unmarshal([]byte(n.key), &step) // a valid string
		}
		path = append(path, step)
	}
	if r.Chance(15) {
		path = append(path, enginetest.Pick[any](r, 0, 3, "", "ID"))
	}
	return path
}

func TestGetRandomDocuments(t *testing.T) {
	const rounds = 20000
	outcomes := map[string]int{}
	enough := enginetest.Run(t, rounds, func(r enginetest.Rand) error {
		n := randomNode(r, 5)
		for len(n.kids) < 2 {
			n = randomNode(r, 5)
		}
		s := style{space: enginetest.Pick(r, 0, 40), escape: enginetest.Pick(r, 0, 30), duplicate: enginetest.Pick(r, 0, 20)}
		outcome, err := compareGet(damaged(r, 40, s.write(r, nil, n)), randomPath(r, n))
		if outcome != isMalformed && outcome != isMissing {
			outcome = "found"
		}
		outcomes[outcome]++
		return err
	})
	if enough && 20*min(outcomes["found"], outcomes[isMissing], outcomes[isMalformed]) < outcomes["found"] {
		t.Errorf("the rounds are lopsided: %v", outcomes)
	}
}

// FuzzGet takes a path as steps between slashes, of which a lone digit is an index.
func FuzzGet(f *testing.F) {
	f.Add([]byte(`{"a":[1,{"b\n":-0.5e3}],"\u00e9":null}`), "a/1/b\n")
	for seed := range uint64(20) {
		f.Add(randomJSON(enginetest.NewRand(seed)), "1/0")
	}
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		var path []any
		for step := range strings.SplitSeq(strings.ToValidUTF8(text, "?"), "/") {
			if len(step) == 1 && step[0]-'0' <= 9 {
				path = append(path, int(step[0]-'0'))
			} else {
				path = append(path, step)
			}
		}
		// The Decoder counts depth from each value that it is asked for.
		if _, err := compareGet(data[:min(len(data), 10000)], path); err != nil {
			t.Error(err)
		}
	})
}
