package jsondiff

import (
	"slices"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []Change
	}{
		{`{"a":1.0,"b":"\u00e9\ud83d\ude00"}`, ` {"b":"é😀", "a":10e-1}`, nil},
		{`10e99999999999999999999`, `1e100000000000000000000`, nil},
		{`1e999999999`, `1e999999998`, []Change{{"$", Value, "1e999999999", "1e999999998"}}},
		{`[-0]`, `[0]`, []Change{{"$[]", Value, "-0", "0"}}},
		{`9007199254740993`, `9007199254740992`, []Change{{"$", Value, "9007199254740993", "9007199254740992"}}},
		{`"\ud800"`, `"\ufffd"`, []Change{{"$", Value, `"\ud800"`, `"\ufffd"`}}},
		{`{"a.b":null}`, `{"c":[]}`, []Change{{`$["a.b"]`, Presence, "null", ""}, {"$.c", Presence, "", "[]"}}},
		{`[null,{},"",null,null]`, `[[],null,null,0,[1]]`, []Change{
			{"$[]", Presence, "null", "[]"}, {"$[]", Presence, "{}", "null"}, {"$[]", Presence, `""`, "null"},
			{"$[]", Value, "null", "0"}, {"$[]", Value, "null", "[1]"},
		}},
		{`{"a":1,"a":[true]}`, `{"a":[]}`, []Change{{"$.a", Value, "[true]", "[]"}}},
	} {
		if got, err := Compare([]byte(c.before), []byte(c.after)); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("Compare(%s, %s) = %v, %v; want %v", c.before, c.after, got, err, c.want)
		}
	}
}

func TestCompareText(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []Change
	}{
		{`{"a": [1, 2]}`, `{"a":[1,2]}`, nil},
		{`[1.0,"<",true]`, `[1,"\u003c",false]`, []Change{{"$[]", Spelling, "1.0", "1"}, {"$[]", Spelling, `"<"`, `"\u003c"`}, {"$[]", Value, "true", "false"}}},
		{`{"\u0061":1}`, `{"a":1}`, []Change{{"$.a", Spelling, `"\u0061"`, `"a"`}}},
		{`[{"a":1,"b":2,"c":3}]`, `[{"a":1,"c":3,"b":2}]`, []Change{{"$[]", Order, `"b", "c"`, `"c", "b"`}}},
		{`{"a":1,"b":2}`, `{"b":2,"c":3}`, []Change{{"$.a", Presence, "1", ""}, {"$.c", Presence, "", "3"}}},
	} {
		if got, err := CompareText([]byte(c.before), []byte(c.after)); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("CompareText(%s, %s) = %v, %v; want %v", c.before, c.after, got, err, c.want)
		}
	}
}

func TestDeepChangesShareTheirPath(t *testing.T) {
	const depth, n = 1000, 20_000
	nest := func(digit string) []byte {
		return []byte(strings.Repeat("[", depth) + strings.Repeat(digit+",", n-1) + digit + strings.Repeat("]", depth))
	}
	before, after := nest("1"), nest("2")
	allocs := testing.AllocsPerRun(1, func() {
		if changes, err := Compare(before, after); err != nil || len(changes) != n {
			t.Errorf("got %d changes, %v", len(changes), err)
		}
	})
	if allocs > 6*n {
		t.Errorf("%v allocations for %d changes", allocs, n)
	}
}

func TestInstants(t *testing.T) {
	for doc, want := range map[string]string{
		`{"at": "2024-01-01T02:00:00+08:00", "n":1.0}`:  `{"at": "2023-12-31T18:00:00Z", "n":1.0}`,
		`["\"","2024-01-01T02:00:00.500\u002b01:00"]`:   `["\"","2024-01-01T01:00:00.5Z"]`,
		`"2024-01-01T02:00:00.0000000001-00:30"`:        `"2024-01-01T02:30:00.0000000001Z"`,
		`"2024-01-01T02:00:00.000Z"`:                    `"2024-01-01T02:00:00Z"`,
		`["2024-13-01T02:00:00+08:00","2024-01-01",""]`: "",
		`"at \"2024-01-01T02:00:00+08:00"`:              "",
		`["2024-01-01T02:00:00+08:00`:                   "",
	} {
		if want == "" {
			want = doc
		}
		if got := Instants([]byte(doc)); string(got) != want {
			t.Errorf("Instants(%s) = %s, want %s", doc, got, want)
		}
	}
}
