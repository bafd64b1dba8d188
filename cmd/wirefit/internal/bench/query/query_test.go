package query

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestAsk(t *testing.T) {
	messages := [][]byte{[]byte(`{"a":[1,{"b.c":null}],"0":2}`), []byte(`{"a":{"1":3}}`), []byte(`[[4]]`)}
	for path, want := range map[string]string{
		`$.a[1]["b.c"]`: `$.a[1]["b.c"] ["null" "" ""]`,
		`a.1`:           `$.a.1 ["" "3" ""]`,
		`[0][0]`:        `$[0][0] ["" "" "4"]`,
		`$.a[2].b`:      `no sample has $.a[2]`,
		`$.A`:           `no sample has $.A`,
		`$.a[].b`:       `leads to many values`,
		`$.*`:           `leads to many values`,
		`$.a[-1]`:       `is not a path`,
		`$.a[1`:         `is not a path`,
		`$`:             `is the whole message`,
	} {
		q, err := Parse(path)
		if err == nil {
			err = q.Ask(messages)
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %q", q.Path, q.Answers)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestEncodingJSONRefusesAllDamage(t *testing.T) {
	for i, d := range Damage() {
		mended := strings.Replace(string(d.Message), faults[i%len(faults)].text, "0", 1)
		if json.Valid(d.Message) || !json.Valid([]byte(mended)) {
			t.Errorf("%s %s is not the one fault of %s", d.Fault, d.Place, d.Message)
		}
	}
}
