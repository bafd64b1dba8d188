package msgpacktest

import (
	"errors"
	"math/big"
	"net/netip"
	"testing"
	"time"
)

// declared holds pointers to values that every library must decode without loss from
// vmihailenco's bytes.
var declared = map[string]any{
	"tags": &struct {
		A int `msgpack:"a1" msg:"a2" json:"a3"`
		B int `msg:"b2" json:"b3"`
		C int `json:"c3"`
		D int `msgpack:",omitempty" json:"d3"`
		E int `msgpack:"e1,alias:old"`
	}{1, 2, 3, 4, 5},
	"as_array": &Point{X: 1, Y: 2},
	"asArray": &struct {
		_msgpack struct{} `msgpack:",asArray"`
		A, B     int
	}{A: 1, B: 2},
	"as_array with embedding": &struct {
		_msgpack struct{} `msgpack:",as_array"`
		Base
		Z int
	}{Base: Base{1, 2}, Z: 3},
	"as_array with a collision": &struct {
		_msgpack struct{} `msgpack:",as_array"`
		Base
		Other
		Z int
	}{Base: Base{1, 2}, Other: Other{3, 4}, Z: 5},
	"as_array with a named embedding": &struct {
		_msgpack struct{} `msgpack:",as_array"`
		Base     `json:"base"`
		Z        int
	}{Base: Base{1, 2}, Z: 3},
	"embedded":            &Middle{Base{1, 2}, 3},
	"embedded twice over": &struct{ Middle }{Middle{Base{1, 2}, 3}},
	"embedded pointer":    &struct{ *Base }{&Base{1, 2}},
	"embedded with tags":  &struct{ Tagged }{Tagged{1, 2}},
	"embedded unexported": &struct{ private }{private{1}},
	"embedded integer":    &struct{ Count }{1},
	"embedded with a msgpack name": &struct {
		Base `msgpack:"base"`
	}{Base{1, 2}},
	"embedded with a json name": &struct {
		*Base `json:"base"`
	}{&Base{1, 2}},
	"noinline": &struct {
		Base `msgpack:",noinline"`
	}{Base{1, 2}},
	"noinline with a name": &struct {
		Base `msgpack:"base,noinline"`
	}{Base{1, 2}},
	"inline despite a collision": &struct {
		A    int
		Base `msgpack:",inline"`
	}{1, Base{B: 2}},
	"collision with an earlier field": &struct {
		A int
		Base
	}{1, Base{2, 3}},
	"collision with a later field": &struct { // vmihailenco writes A twice, and loses the first
		Base
		A int
	}{Base{B: 2}, 3},
	"collision of two embedded": &struct {
		Base
		Other
	}{Base{1, 2}, Other{3, 4}},
	"methods": &struct {
		P packed
		B *binary
		T textual
		N *textual
		I *big.Int
		A netip.Addr
		L bothMethods
	}{packed{"p"}, &binary{"b"}, textual{"t"}, nil, big.NewInt(-5), netip.MustParseAddr("192.0.2.1"), bothMethods{streamed{4}}},
	"extensions": &struct {
		V    money
		P, N *money
		A    any
	}{money{1}, &money{-250}, nil, &money{1234}},
	"times":  &[]any{time.Time{}, time.Unix(1, 0).UTC(), time.Unix(1<<33, 5).UTC(), time.Unix(-1, 5).UTC()},
	"errors": &struct{ Err, None error }{Err: errors.New("no luck")},
	"keys": &struct {
		F map[float64]int
		S map[Base]int
		A map[any]int
	}{map[float64]int{1.5: 1}, map[Base]int{{1, 2}: 3}, map[any]int{true: 1, "a": 2, 1.5: 3}},
}

// By default no input sets a field that another shadows.
var withoutShadowed = map[string]any{
	"collision with an earlier field": &struct {
		A int
		Base
	}{1, Base{B: 3}},
	"collision of two embedded": &struct {
		Base
		Other
	}{Base{A: 1}, Other{C: 4}},
}

func TestDeclaredTypes(t *testing.T) {
	for name, v := range declared {
		for _, pair := range [][2]library{{theirs, theirs}, {theirs, ours}, {theirs, compatible}, {compatible, theirs}} {
			want := v
			if partial, ok := withoutShadowed[name]; ok && pair[1].name == ours.name {
				want = partial
			}
			if err := checkRoundTrip(pair[0], pair[1], v, want); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestHiddenFieldsNeedTheOption(t *testing.T) {
	type account struct {
		ID    int
		Admin bool `json:"-"`
		Name  string
	}
	type row struct {
		_msgpack struct{} `msgpack:",as_array"` //nolint:unused // a marker
		ID       int
		Admin    bool `json:"-"`
		Name     string
	}
	type outer struct {
		Base `json:"-"`
		ID   int
	}
	// The hidden field's key must not reach another field by its Go name.
	type sameGoName struct {
		Renamed
		E int `json:"-"`
	}
	for _, c := range []struct{ whole, shown any }{
		{&sameGoName{E: 1}, &sameGoName{}},
		{&account{1, true, "a"}, &account{1, false, "a"}},
		{&row{ID: 1, Admin: true, Name: "a"}, &row{ID: 1, Name: "a"}},
		{&outer{Base{1, 2}, 3}, &outer{ID: 3}},
	} {
		if err := errors.Join(
			checkRoundTrip(theirs, ours, c.whole, c.shown), checkRoundTrip(ours, theirs, c.whole, c.shown),
			checkRoundTrip(theirs, compatible, c.whole, c.whole), checkRoundTrip(compatible, theirs, c.whole, c.whole),
		); err != nil {
			t.Errorf("%T: %v", c.whole, err)
		}
	}
}

// vmihailenco writes nil for each of its fields, which reads as a pointer to zero.
func TestNilEmbeddedPointer(t *testing.T) {
	type outer struct{ *Base }
	for _, lib := range libraries {
		if err := checkRoundTrip(theirs, lib, &outer{}, &outer{&Base{}}); err != nil {
			t.Error(err)
		}
	}
	if err := checkRoundTrip(compatible, theirs, &outer{}, &outer{}); err != nil {
		t.Error(err)
	}
}
