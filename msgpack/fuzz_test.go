package msgpack_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

// wellFormed reports whether data is one value by the specification's grammar.
func wellFormed(data []byte) bool {
	for pending := uint64(1); pending > 0; pending-- {
		if len(data) == 0 || data[0] == 0xc1 {
			return false
		}
		size, children := extent(data)
		if size > uint64(len(data)) {
			return false
		}
		data, pending = data[size:], pending+children
	}
	return len(data) == 0
}

// extent returns the size of the first item, and how many values belong to it.
func extent(data []byte) (size, children uint64) {
	code := uint64(data[0])
	length := func(width uint64) (n uint64) {
		for _, b := range data[1:min(1+int(width), len(data))] {
			n = n<<8 | uint64(b)
		}
		return n
	}
	sized := func(width uint64) uint64 { return 1 + width + length(width) }
	switch {
	case code < 0x80, code >= 0xe0, code >= 0xc0 && code <= 0xc3:
		return 1, 0
	case code < 0x90: // fixmap
		return 1, 2 * (code - 0x80)
	case code < 0xa0: // fixarray
		return 1, code - 0x90
	case code < 0xc0: // fixstr
		return 1 + code - 0xa0, 0
	case code <= 0xc6: // bin
		return sized(1 << (code - 0xc4)), 0
	case code <= 0xc9: // ext
		return 1 + sized(1<<(code-0xc7)), 0
	case code <= 0xcb: // float
		return 1 + 4<<(code-0xca), 0
	case code <= 0xd3: // uint, int
		return 1 + 1<<(code%4), 0
	case code <= 0xd8: // fixext
		return 2 + 1<<(code-0xd4), 0
	case code <= 0xdb: // str
		return sized(1 << (code - 0xd9)), 0
	case code <= 0xdd: // array
		return 1 + 2<<(code-0xdc), length(2 << (code - 0xdc))
	}
	return 1 + 2<<(code-0xde), 2 * length(2<<(code-0xde))
}

// checkInput holds Unmarshal to the grammar, and a Decoder to Unmarshal. A
// value that does not fit may be met before the fault in malformed input.
func checkInput(c *msgpack.Codec, data []byte, typ reflect.Type) error {
	got, err := decode(c, data, typ)
	valid, malformed := wellFormed(data), is[*msgpack.SyntaxError](err)
	switch {
	case is[*msgpack.LimitError](err):
		return nil
	case valid && malformed, !valid && err == nil, err != nil && !malformed && !is[*msgpack.UnmarshalTypeError](err):
		return fmt.Errorf("%.200x into %.300v: well formed is %v, but the error is %w", data, typ, valid, err)
	}
	in, streamed := bytes.NewReader(data), reflect.New(typ)
	dec := c.NewDecoder(in)
	streamErr := dec.Decode(streamed.Interface())
	rest, _ := io.ReadAll(io.MultiReader(dec.Buffered(), in))
	switch {
	case valid && fmt.Sprint(streamErr) != fmt.Sprint(err), !valid && streamErr == nil && len(rest) == 0:
		return fmt.Errorf("%.200x into %.300v: Unmarshal says %w, and Decode %w", data, typ, err, streamErr)
	case err == nil:
		return enginetest.Diff(streamed.Elem().Interface(), got)
	}
	return nil
}

var openTypes = []reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[msgpack.RawMessage]()}

func TestDamagedInput(t *testing.T) {
	var tokens []string
	for _, text := range []string{
		"c0", "c1", "c3", "ff", "80", "81", "90", "91", "9f", "a0", "bf", "c4ff", "c700ff", "ca7fc00000", "cf", "d3", "d6ff",
		"c70c05", "d900", "dbffffffff", "dc0001", "dd7fffffff", "de0001", "df80000000",
	} {
		tokens = append(tokens, string(wire(text)))
	}
	codecs := []*msgpack.Codec{
		codecOf(t, defaults),
		codecOf(t, msgpack.Config{StructAsArray: true, Ownership: msgpack.Aliased, Extensions: map[int8]any{3: blob{}}}),
		codecOf(t, msgpack.Config{Vmihailenco: true, DisallowUnknownFields: true, Ownership: msgpack.Separate}),
	}
	ordered := codecOf(t, msgpack.Config{Deterministic: true}) // so that a seed gives one input
	orderedArrays := codecOf(t, msgpack.Config{Deterministic: true, StructAsArray: true})
	inputs, valid := 0, 0
	enough := enginetest.Run(t, 600, func(r enginetest.Rand) error {
		c, v := enginetest.Pick(r, codecs...), randomValue(r)
		whole, err := enginetest.Pick(r, ordered, orderedArrays).Marshal(v.Interface())
		for range 8 {
			data := enginetest.Damage(r, whole, tokens...)
			if inputs++; wellFormed(data) {
				valid++
			}
			for _, typ := range append(openTypes, v.Type().Elem()) {
				err = errors.Join(err, checkInput(c, data, typ))
			}
		}
		return err
	})
	if enough && (valid < inputs/20 || valid > inputs/2) {
		t.Errorf("%d of %d inputs were well formed, which tests one side too little", valid, inputs)
	}
}

// A medley has a field for each way of decoding.
type medley struct {
	*Embedded
	I int16
	U uint64
	F float32
	S string
	B []byte
	H [2]byte
	L []medley
	M map[string]*medley
	K map[any]point
	T time.Time
	X msgpack.Ext
	R msgpack.RawMessage
	N tagName
	A any
}

type Embedded struct{ E map[int8][1]bool }

func FuzzUnmarshal(f *testing.F) {
	for _, text := range []string{
		basketText, "c1", "dd ffffffff", "81 'Embedded 81 'E 81 '1 91c3", "83 'T 920102 'K 81 c40161 9101 'X d6ff00000001",
		"9f 80 ff 01 ca3fc00000 'a 9101 'ab 9190 81 'k c0 810190 c70c05000000000000000100000002 d40100 90 '#a 81c3c2",
	} {
		f.Add(wire(text))
	}
	c := codecOf(f, msgpack.Config{Deterministic: true})
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, typ := range append(openTypes, reflect.TypeFor[medley](), reflect.TypeFor[basket]()) {
			if err := checkInput(c, data, typ); err != nil {
				t.Fatal(err)
			}
		}
		var v any
		if c.Unmarshal(data, &v) != nil {
			return
		}
		again, err := c.Marshal(v)
		var back any
		if err := errors.Join(err, c.Unmarshal(again, &back), enginetest.Diff(back, v)); err != nil {
			t.Fatalf("%x was written again as %x: %v", data, again, err)
		}
	})
}
