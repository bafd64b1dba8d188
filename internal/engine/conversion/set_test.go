package conversion_test

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// stub is a conversion of which only the types matter.
func stub[T, C any]() json.Conversion {
	return json.Convert(func(T) (c C, err error) { return c, nil }, func(C) (t T, err error) { return t, nil })
}

func TestNewRefuses(t *testing.T) {
	for want, list := range map[string][]json.Conversion{
		"[1] is empty": {millis, {}},
		"[0], of time.Time to int: a function is nil":        {json.Convert(nil, func(int) (time.Time, error) { return noon, nil })},
		"[0], of time.Time to int8: a function is nil":       {json.Convert(func(time.Time) (int8, error) { return 0, nil }, nil)},
		"cannot be converted to itself":                      {stub[level, level]()},
		"pointers are followed, so convert time.Time":        {stub[*time.Time, int]()},
		"an interface is written as":                         {stub[error, string]()},
		"int64 to string: only a type that a package":        {stub[int64, string]()},
		"[]int to string: only a type that a package":        {stub[[]int, string]()},
		"[1], of time.Time to string: an earlier conversion": {millis, stub[time.Time, string]()},
		"time.Time is converted too":                         {stub[level, time.Time](), millis},
		"holds a time.Time again":                            {stub[time.Time, *holder[[]time.Time]]()},
		"holds a conversion_test.level again":                {stub[level, map[Decimal]int](), stub[Decimal, [1]level]()},
	} {
		for _, f := range formats {
			_, err := f.open(json.Shared, list)
			if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), f.name+": Config.Conversions[") {
				t.Errorf("%s: got %v, want %q", f.name, err, want)
			}
		}
	}
}

func TestEachFormatRefusesItsOwn(t *testing.T) {
	_, shadow := json.New(json.Config{Conversions: usual, Shadow: &json.Shadow{Share: 1, Report: func(json.ShadowDifference) {}}})
	_, extension := msgpack.New(msgpack.Config{Conversions: usual, Extensions: map[int8]any{3: time.Time{}}})
	_, generated := proto.New(proto.Config{Conversions: []proto.Conversion{stub[emptypb.Empty, string]()}})
	for want, err := range map[string]error{"Config.Shadow": shadow, "Config.Extensions has the same type at 3": extension, "a generated message": generated} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestACodecKeepsItsOwnList(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		list := []json.Conversion{millis}
		c := f.with(list...)
		list[0] = stub[time.Time, bool]()
		if got, want := must(c.Marshal(noon)), must(c.Marshal(noon.UnixMilli())); string(got) != string(want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
