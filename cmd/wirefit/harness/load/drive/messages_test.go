package drive

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/stdjson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

func messagesOf(t *testing.T, seed uint64, sources ...string) *Messages {
	t.Helper()
	var list [][]byte
	for _, source := range sources {
		list = append(list, []byte(source))
	}
	m, err := NewMessages(runner.Work{Codec: stdjson.Codec, Type: runner.Type{New: func() any { return new(any) }}}, list, seed, 2)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestCheck(t *testing.T) {
	m := messagesOf(t, 1, `{"a":12,"b":3}`)
	for _, test := range []struct {
		name, data  string
		cheap, full bool
	}{
		{"the same bytes", `{"a":12,"b":3}`, true, true},
		{"a map in another order", `{"b":3,"a":12}`, true, true},
		{"another spelling", `{"a":12.0, "b":3}`, true, true},
		{"another value", `{"a":12,"b":4}`, false, false},
		{"two changes that keep the plain sum", `{"a":11,"b":4}`, false, false},
		{"a field less", `{"a":12}`, false, false},
		{"cut off", `{"a":12,"b":3`, false, false},
		{"empty", ``, false, false},
		{"swapped bytes, which only the full check sees", `{"a":21,"b":3}`, true, false},
	} {
		cheap, full := m.Check(0, []byte(test.data)), m.CheckFully(0, []byte(test.data))
		if errors.Is(cheap, ErrWrong) == test.cheap || errors.Is(full, ErrWrong) == test.full {
			t.Errorf("%s: Check gives %v, and CheckFully %v", test.name, cheap, full)
		}
	}
}

func TestMessagesRotateInASeededOrder(t *testing.T) {
	order := func(seed uint64) (sent []string) {
		m := messagesOf(t, seed, strings.Fields("1 2 3 4 5 6 7 8")...)
		for n := range 16 {
			sent = append(sent, fmt.Sprint(*m.Value(n).(*any)))
		}
		return sent
	}
	one := order(1)
	distinct := slices.Compact(slices.Sorted(slices.Values(one)))
	if len(distinct) != 8 || !slices.Equal(one[:8], one[8:]) || !slices.Equal(one, order(1)) || slices.Equal(one, order(2)) {
		t.Errorf("seed 1 gives %v, and seed 2 %v", one, order(2))
	}
}

func TestMessagesAreBounded(t *testing.T) {
	for size, want := range map[int]int{maxSourceBytes/2 - 2: 2, maxSourceBytes: 1} {
		source := `"` + strings.Repeat("a", size) + `"`
		if m := messagesOf(t, 1, source, source, source); m.Len() != want || m.Largest != len(source) {
			t.Errorf("%d messages of up to %d bytes, want %d", m.Len(), m.Largest, want)
		}
	}
}
