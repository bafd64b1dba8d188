package loss

import (
	"errors"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
)

func TestKindOf(t *testing.T) {
	for _, test := range []struct {
		before, after string
		want          Kind
	}{
		{`"2026-01-02T03:04:05+08:00"`, `"2026-01-01T19:04:05Z"`, TimeZone},
		{`"2026-01-02T03:04:05+08:00"`, `"2026-01-02T03:04:05Z"`, Value},
		{`"2026-01-02T03:04:05.5+08:00"`, `"2026-01-01T19:04:05Z"`, Value},
		{`"2026-01-02T03:04:05.5Z"`, `"2026-01-02T03:04:05Z"`, Precision},
		{`"0001-01-01T08:00:00+08:00"`, `null`, Value},
		{`9007199254740993`, `9007199254740992`, Precision},
		{`0.123456789012`, `0.12345679`, Precision},
		{`100000001`, `100000002`, Value},
		{`1e-400`, `0`, Value},
		{`[]`, `null`, Presence},
		{`{}`, `{"a":1}`, Presence},
		{`{"a":{"b":0,"c":[]}}`, `{}`, Presence},
		{`{"a":{"b":1}}`, `{}`, Field},
		{`1.0`, `1`, Spelling},
	} {
		changes, err := jsondiff.CompareText([]byte(test.before), []byte(test.after))
		if err != nil || len(changes) != 1 || KindOf(changes[0]) != test.want {
			t.Errorf("%s to %s: %+v (%v), want %s", test.before, test.after, changes, err, test.want)
		}
	}
}

func TestCounterRefusesOtherKinds(t *testing.T) {
	c := Counter{Only: []Kind{TimeZone}}
	if err := c.AddAs(TimeZone, "$.at", "no offset"); err != nil {
		t.Error(err)
	}
	if refused, ok := errors.AsType[*Error](c.AddAs(Field, "$.a", "no such key")); !ok || refused.Kind != Field || len(c.Counts()) != 1 {
		t.Errorf("got %v, with the counts %v", refused, c.Counts())
	}
}
