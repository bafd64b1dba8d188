package msgpack_test

import (
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/msgpack"
)

func TestMethodsComeInOrder(t *testing.T) {
	for _, p := range []pair{{texter{}, "'text"}, {binarer{}, "c401 b1"}, {packer{}, "91 01"}, {(*packer)(nil), "c0"}} {
		writes(t, defaults, append(everywhere(p), pair{[]any{p.value}, "91 " + p.text}))
	}
	for _, p := range []pair{
		{texter{"text a"}, "'a"}, {texter{"text a"}, "c401 61"},
		{binarer{texter{"binary a"}}, "c401 61"}, {binarer{texter{"text a"}}, "'a"},
		{&packer{binarer{texter{"msgpack \x92\xa1a\x80"}}}, "92 'a 80"},
		{netip.AddrFrom4([4]byte{192, 0, 2, 1}), "c404 c0000201"},
		{netip.MustParseAddr("2001:db8:85a3::8a2e:370:7334"), "'2001:db8:85a3::8a2e:370:7334"},
	} {
		reads(t, defaults, everywhere(p))
	}
	refuses(t, defaults, []pair{{texter{}, "01"}, {blob{}, "80"}})
}

func TestMethodErrorsAreWrapped(t *testing.T) {
	for _, broken := range []any{brokenPacker{}, brokenBinarer{}, brokenTexter{}} {
		_, err := msgpack.Marshal(map[string][]any{"k": {nil, broken}})
		if e, ok := errors.AsType[*msgpack.UnsupportedValueError](err); !ok || e.Path != `["k"][1]` || !errors.Is(e, errBroken) {
			t.Errorf("Marshal of a %T: %v", broken, err)
		}
	}
	for _, target := range []any{new([]*brokenPacker), new([]*brokenBinarer), new([]*brokenTexter)} {
		err := msgpack.Unmarshal(wire("92 c0 'a"), target)
		e, ok := errors.AsType[*msgpack.UnmarshalTypeError](err)
		if !ok || e.Path != "[1]" || e.Offset != 2 || !errors.Is(e, errBroken) {
			t.Errorf("Unmarshal into %T: %v", target, err)
		}
	}
}

func TestMethodFailuresOnEveryPath(t *testing.T) {
	type wide struct {
		A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P int `json:",omitempty"`
		Bad                                            brokenPacker
	}
	for _, config := range []msgpack.Config{
		{}, {StructAsArray: true}, {Deterministic: true}, {Extensions: map[int8]any{1: brokenPacker{}}},
	} {
		for _, v := range []any{wide{}, struct{ *wide }{&wide{}}, map[brokenPacker]int{{}: 1}, [1]brokenPacker{}} {
			if _, err := codecOf(t, config).Marshal(v); !is[*msgpack.UnsupportedValueError](err) || !errors.Is(err, errBroken) {
				t.Errorf("Marshal of a %T with %+v: %v", v, config, err)
			}
		}
	}
}

func TestRawMessage(t *testing.T) {
	const text = "dc0002 cd0001 81 c0 d40100" // not in its shortest form, which must be kept
	writesAndReads(t, defaults, everywhere(pair{msgpack.RawMessage(wire(text)), text}))
	writes(t, defaults, []pair{{msgpack.RawMessage(nil), "c0"}, {msgpack.RawMessage{}, "c0"}})
}

func TestOnlyOneWholeValueIsPassedThrough(t *testing.T) {
	values := []any{verbatim{}}
	for _, text := range []string{"c1", "01 02", "92 01", "a2 61"} {
		values = append(values, msgpack.RawMessage(wire(text)), verbatim{string(wire(text))})
	}
	for _, v := range values {
		if data, err := msgpack.Marshal(v); !is[*msgpack.UnsupportedValueError](err) {
			t.Errorf("Marshal(%#v) = %x, %v", v, data, err)
		}
	}
}

func TestExtensions(t *testing.T) {
	config := msgpack.Config{Extensions: map[int8]any{0: (*verbatim)(nil), 127: blob{}, 5: packer{}}}
	for _, p := range []pair{
		{verbatim{"\xc1"}, "d400 c1"}, {&verbatim{"abc"}, "c70300 616263"}, {(*verbatim)(nil), "c0"},
		{blob{"ab"}, "d57f 6162"}, {&blob{}, "c7007f"},
		{[]any{&verbatim{"a"}, blob{"b"}, msgpack.Ext{Type: 1, Data: []byte("c")}}, "93 d40061 d47f62 d40163"},
		{msgpack.Ext{Type: 127, Data: []byte("a")}, "d47f 61"},
		{msgpack.Ext{Type: -1, Data: []byte{0, 0, 0, 1}}, "d6ff 00000001"},
	} {
		writesAndReads(t, config, everywhere(p))
	}
	writes(t, config, []pair{{packer{}, "d505 9101"}})
	reads(t, config, []pair{{open(packer{binarer{texter{"msgpack twelve bytes"}}}), "c70c05 7477656c7665206279746573"}})
	refuses(t, config, []pair{{blob{}, "d400 61"}, {verbatim{}, "01"}})

	// Another codec knows nothing of them.
	writes(t, defaults, []pair{{blob{"a"}, "c401 61"}})
	reads(t, defaults, []pair{{open(msgpack.Ext{Type: 127, Data: []byte("a")}), "d47f 61"}})
}

func TestBadExtensions(t *testing.T) {
	for _, extensions := range []map[int8]any{
		{-1: blob{}}, {1: nil}, {1: item{}}, {1: texter{}}, {1: blob{}, 2: (*blob)(nil)},
	} {
		if _, err := msgpack.New(msgpack.Config{Extensions: extensions}); err == nil || !strings.Contains(err.Error(), "Extensions") {
			t.Errorf("New with %#v: %v", extensions, err)
		}
	}
}

func TestCodecKeepsItsOwnExtensions(t *testing.T) {
	extensions := map[int8]any{1: blob{}}
	c := codecOf(t, msgpack.Config{Extensions: extensions})
	clear(extensions)
	if err := decodesTo(c, wire("d401 61"), open(blob{"a"})); err != nil {
		t.Error(err)
	}
}

type optional struct{ n int }

func (o optional) MarshalJSON() ([]byte, error) { return fmt.Append(nil, o.n), nil }

func TestAStructThatOnlyJSONCanSeeIsRefused(t *testing.T) {
	for _, v := range []any{optional{1}, struct{ A []*optional }{[]*optional{{1}}}} {
		data, err := msgpack.Marshal(v)
		if e, ok := errors.AsType[*msgpack.UnsupportedTypeError](err); !ok || e.Type != reflect.TypeFor[optional]() {
			t.Errorf("%T: got %x, %v", v, data, err)
		}
	}
}
