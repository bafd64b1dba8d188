package msgpack_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

// wellFormed reports whether data is one value by the specification's grammar.
func wellFormed(data []byte) bool {
	rest, ok := afterValue(data)
	return ok && len(rest) == 0
}

func afterValue(data []byte) (rest []byte, ok bool) {
	for pending := uint64(1); pending > 0; pending-- {
		if len(data) == 0 || data[0] == 0xc1 {
			return nil, false
		}
		size, children := extent(data)
		if size > uint64(len(data)) {
			return nil, false
		}
		data, pending = data[size:], pending+children
	}
	return data, true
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

// checkInput checks Unmarshal against the grammar, and an arena and a Decoder against Unmarshal. A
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
	if err := arenaDiff(c, data, typ, got, err); err != nil {
		return err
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

func unlikeCodecs(t testing.TB) []*msgpack.Codec {
	return []*msgpack.Codec{
		codecOf(t, defaults),
		codecOf(t, msgpack.Config{StructAsArray: true, Ownership: msgpack.Aliased, Extensions: map[int8]any{3: blob{}}}),
		codecOf(t, msgpack.Config{Vmihailenco: true, DisallowUnknownFields: true, Ownership: msgpack.Separate}),
	}
}

func TestDamagedInput(t *testing.T) {
	var tokens []string
	for _, text := range []string{
		"c0", "c1", "c3", "ff", "80", "81", "90", "91", "9f", "a0", "bf", "c4ff", "c700ff", "ca7fc00000", "cf", "d3", "d6ff",
		"c70c05", "d900", "dbffffffff", "dc0001", "dd7fffffff", "de0001", "df80000000",
	} {
		tokens = append(tokens, string(wire(text)))
	}
	codecs := unlikeCodecs(t)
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

// A mixed has a field for each way of decoding.
type mixed struct {
	*Embedded
	I int16
	U uint64
	F float32
	S string
	B []byte
	H [2]byte
	L []mixed
	M map[string]*mixed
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
		for _, typ := range append(openTypes, reflect.TypeFor[mixed](), reflect.TypeFor[basket]()) {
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

// FuzzTypes reads its input as the random type that seed selects.
func FuzzTypes(f *testing.F) {
	ordered, codecs := codecOf(f, msgpack.Config{Deterministic: true}), unlikeCodecs(f)
	for seed := range uint8(100) {
		data, err := ordered.Marshal(randomValue(enginetest.NewRand(uint64(seed))).Interface())
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, seed, seed)
	}
	f.Fuzz(func(t *testing.T, data []byte, seed, codec uint8) {
		typ := randomValue(enginetest.NewRand(uint64(seed))).Type().Elem()
		if err := checkInput(codecs[int(codec)%len(codecs)], data, typ); err != nil {
			t.Fatal(err)
		}
	})
}

// FuzzDecoder cuts a stream into values by the grammar, and checks a Decoder against the
// result of Unmarshal for each.
func FuzzDecoder(f *testing.F) {
	for way, text := range []string{basketText + basketText, "01 'a 92 c0 c3 81 'S 'text", "81 'L 92 80 80 c1", "d6ff00000001 dc0002 01", "c40161 db ffffffff", ""} {
		f.Add(wire(text), uint8(7*way))
	}
	codecs := unlikeCodecs(f)
	readers := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}
	types := append(slices.Clone(openTypes), reflect.TypeFor[mixed](), reflect.TypeFor[basket]())
	f.Fuzz(func(t *testing.T, data []byte, way uint8) {
		c, typ := codecs[way%3], types[way/3%4]
		dec := c.NewDecoder(readers[way/12%3](bytes.NewReader(data)))
		var got, want []any // compared at the end, since a later value must not change an earlier one
		for {
			target := reflect.New(typ)
			err := dec.Decode(target.Interface())
			rest, ok := afterValue(data)
			if !ok {
				if err == nil || (err == io.EOF) != (len(data) == 0) { //nolint:errorlint // it must not be wrapped
					t.Fatalf("with %.200x left, Decode says %v", data, err)
				}
				break
			}
			value, refusal := decode(c, data[:len(data)-len(rest)], typ)
			if is[*msgpack.LimitError](err) && refusal != nil {
				break
			}
			if reflect.TypeOf(err) != reflect.TypeOf(refusal) {
				t.Fatalf("at %.200x, Unmarshal says %v, and Decode %v", data, refusal, err)
			}
			if data = rest; err == nil {
				got, want = append(got, target.Elem().Interface()), append(want, value)
			}
		}
		if err := enginetest.Diff(got, want); err != nil {
			t.Fatal(err)
		}
	})
}
