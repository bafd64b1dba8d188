package avro

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
)

type event struct {
	At    time.Time
	Until *time.Time
	Took  time.Duration
	Count int64
}

type coarse event

func TestValuesComeBack(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 5, 123456789, time.UTC)
	exact := event{At: at, Until: &at, Took: 1000*time.Hour + 1, Count: -3}
	for _, test := range []struct {
		fresh func() any
		value any
	}{
		{Declare[event]("timestamp-nanos"), &exact},
		{Declare[coarse]("timestamp-micros"), &coarse{}}, // nanoseconds do not reach the year 1
		{Declare[[]event]("timestamp-nanos"), &[]event{exact, exact}},
		{Declare[map[string]string]("timestamp-nanos"), &map[string]string{"a": "b"}},
	} {
		data, err := Codec.Marshal(test.value)
		got := test.fresh()
		if err := errors.Join(err, Codec.Unmarshal(data, got)); err != nil || !reflect.DeepEqual(got, test.value) {
			t.Errorf("%+v came back as %+v: %v", test.value, got, err)
		}
		if Codec.Unmarshal(append(data, 0), test.fresh()) == nil {
			t.Errorf("%T takes a byte after the message", got)
		}
	}
}

func TestATypeWithoutASchemaIsUnsupported(t *testing.T) {
	type open struct{ Extra any }
	type keyed struct{ Counts map[int]int }
	for want, fresh := range map[string]func() any{
		`"Extra"`:                Declare[open]("timestamp-micros"),
		"map key must be string": Declare[keyed]("timestamp-micros"),
		"interface {}":           Declare[any]("timestamp-micros"),
	} {
		if _, err := Codec.Marshal(fresh()); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
