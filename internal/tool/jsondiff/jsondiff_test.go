package jsondiff

import (
	"slices"
	"testing"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []Change
	}{
		{`{"a":1.0,"b":"\u00e9\ud83d\ude00"}`, ` {"b":"é😀", "a":10e-1}`, nil},
		{`10e99999999999999999999`, `1e100000000000000000000`, nil},
		{`1e999999999`, `1e999999998`, []Change{{"$", ChangedValue, "1e999999999", "1e999999998"}}},
		{`[-0]`, `[0]`, []Change{{"$[]", ChangedValue, "-0", "0"}}},
		{`9007199254740993`, `9007199254740992`, []Change{{"$", ChangedValue, "9007199254740993", "9007199254740992"}}},
		{`"\ud800"`, `"\ufffd"`, []Change{{"$", ChangedValue, `"\ud800"`, `"\ufffd"`}}},
		{`{"a.b":null}`, `{"c":[]}`, []Change{{`$["a.b"]`, Lost, "null", ""}, {"$.c", Added, "", "[]"}}},
	} {
		if got, err := Compare([]byte(c.before), []byte(c.after)); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("Compare(%s, %s) = %v, %v; want %v", c.before, c.after, got, err, c.want)
		}
	}
}
