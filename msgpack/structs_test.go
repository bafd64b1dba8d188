package msgpack_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

type named struct {
	A int `msgpack:"a1" msg:"a2" json:"a3"`
	B int `msg:"b2" json:"b3"`
	C int `json:"c3"`
	D int
	E int `msgpack:",omitempty" json:"e3"`
	F int `msgpack:"f1" json:",omitempty"`
}

func TestFieldNames(t *testing.T) {
	type swapped struct {
		A int `json:"B"`
		B int `json:"A"`
	}
	type long struct {
		A int `msgpack:"abcdefghijklmnopqrstuvwxyz012345"`
	}
	writesAndReads(t, defaults, []pair{
		{newBasket(), basketText},
		{named{1, 2, 3, 4, 5, 6}, "86 'a1 01 'b2 02 'c3 03 'D 04 'e3 05 'f1 06"},
		{named{}, "85 'a1 00 'b2 00 'c3 00 'D 00 'f1 00"},
		{swapped{1, 2}, "82 'B 01 'A 02"},
		{long{1}, fmt.Sprintf("81 d920 %x 01", "abcdefghijklmnopqrstuvwxyz012345")},
	})
	reads(t, defaults, []pair{
		{named{A: 1, B: 2, C: 3}, "83 'C 03 'B 02 'A 01"},
		{named{}, "84 'A1 01 'd 01 'a3 01 'a 01"},
		{named{A: 1}, "81 'a2 01"}, // as msgp names it
		{named{A: 1, B: 2}, "df00000002 c4026131 01 da00026232 02"},
		{named{D: 2}, "82 'D 01 'D 02"},
		{named{D: 1}, "84 07 01 c0 9190 9101 8101c0 'D 01"},
	})
	writesAndReads(t, msgpack.Config{Vmihailenco: true}, []pair{
		{named{1, 2, 3, 4, 5, 6}, "86 'a1 01 'B 02 'C 03 'D 04 'E 05 'f1 06"},
	})
}

func TestHiddenFields(t *testing.T) {
	type account struct {
		Admin  int `json:"-"`
		Shown  int `json:"-" msgpack:"s"`
		Also   int `json:"-" msg:"t"`
		Gone   int `json:"gone" msgpack:"-"`
		Dash   int `json:"-,"` //nolint:staticcheck // the name is a dash
		secret int
	}
	writes(t, defaults, []pair{{account{1, 2, 3, 4, 5, 6}, "83 's 02 't 03 '- 05"}})
	reads(t, defaults, []pair{
		{account{Shown: 2, Also: 3, Dash: 5}, "87 'Admin 01 's 02 't 03 'gone 04 'Gone 04 '- 05 'secret 06"},
	})
	type unnamed struct {
		Admin int `json:"-" msgpack:",omitempty"`
	}
	writes(t, defaults, []pair{{unnamed{1}, "80"}})
	reads(t, defaults, []pair{{unnamed{}, "81 'Admin 01"}, {unnamed{}, "91 01"}})
	writesAndReads(t, msgpack.Config{Vmihailenco: true}, []pair{{unnamed{1}, "81 'Admin 01"}})
}

func TestOmission(t *testing.T) {
	type empty struct {
		N int            `json:",omitempty"`
		L []int          `json:",omitempty"`
		M map[string]int `json:",omitempty"`
		P *int           `json:",omitempty"`
		E even           `json:",omitempty"`
		S struct{}       `json:",omitempty"` //nolint:modernize // it must have no effect
	}
	type zero struct {
		L []int     `msg:",omitzero"`
		E even      `msg:",omitzero"`
		T time.Time `msg:",omitzero"`
		S item      `msg:",omitzero"`
	}
	writes(t, defaults, []pair{
		{empty{L: []int{}, M: map[string]int{}}, "81 'S 80"},
		{empty{P: new(0), E: 2}, "83 'P 00 'E 02 'S 80"},
		{zero{E: 2, T: time.Time{}.Local()}, "80"},
		{zero{L: []int{}, E: 1}, "82 'L 90 'E 01"},
	})
}

// The header of a struct depends on how many of its fields are left.
func TestHeaderCountsWrittenFields(t *testing.T) {
	fields := make([]reflect.StructField, 17)
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[bool](), Tag: `json:",omitempty"`}
	}
	v, body := reflect.New(reflect.StructOf(fields)).Elem(), ""
	for i, field := range fields {
		v.Field(i).SetBool(true)
		body += " '" + field.Name + " c3"
		header := fmt.Sprintf("%x", 0x81+i)
		if i >= 15 {
			header = fmt.Sprintf("de%04x", i+1)
		}
		writesAndReads(t, defaults, []pair{{v.Interface(), header + body}})
	}
}

func TestStructsAsArrays(t *testing.T) {
	type row struct {
		_msgpack struct{} `msgpack:",as_array"` //nolint:unused // a marker
		A        int      `json:",omitempty"`
		Admin    int      `json:"-"`
		Gone     int      `msgpack:"-"`
		B        int      `json:",omitzero"`
	}
	writesAndReads(t, defaults, []pair{{point{X: 1, Y: 2}, "92 01 02"}, {row{}, "93 00 c0 00"}})
	writes(t, defaults, []pair{{row{A: 1, Admin: 2, Gone: 3, B: 4}, "93 01 c0 04"}})
	writesAndReads(t, msgpack.Config{StructAsArray: true}, []pair{
		{named{A: 1}, "96 01 00 00 00 00 00"},
		{[]struct{ In struct{} }{{}}, "91 91 90"},
	})
	reads(t, defaults, []pair{
		{row{A: 1, B: 4}, "93 01 02 04"},
		{point{X: 1, Y: 2}, "82 'Y 02 'X 01"},
		{item{"a", 1}, "92 'a 01"},
		{[]point{{}, {X: 1}, {X: 1, Y: 2}, {X: 3, Y: 4}}, "94 90 9101 94 01 02 9190 'extra 92 03 04"},
	})
}

func TestUnknownValuesOfEveryForm(t *testing.T) {
	// The bytes that follow each code, when all are zero.
	tails := map[int]int{
		0xc4: 1, 0xc5: 2, 0xc6: 4, 0xc7: 2, 0xc8: 3, 0xc9: 5, 0xca: 4, 0xcb: 8,
		0xcc: 1, 0xcd: 2, 0xce: 4, 0xcf: 8, 0xd0: 1, 0xd1: 2, 0xd2: 4, 0xd3: 8,
		0xd4: 2, 0xd5: 3, 0xd6: 5, 0xd7: 9, 0xd8: 17, 0xd9: 1, 0xda: 2, 0xdb: 4,
		0xdc: 2, 0xdd: 4, 0xde: 2, 0xdf: 4,
	}
	for n := range 16 {
		tails[0x80+n], tails[0x90+n], tails[0xa0+n], tails[0xb0+n] = 2*n, n, n, 16+n
	}
	for code := range 256 {
		value := string([]byte{byte(code)}) + strings.Repeat("\x00", tails[code])
		var got struct{ A int }
		err := msgpack.Unmarshal([]byte("\x82\xa1x"+value+"\xa1A\x07"), &got)
		if valid := code != 0xc1; (err == nil) != valid || valid && got.A != 7 {
			t.Errorf("%#x: got %d, %v", code, got.A, err)
		}
		err = msgpack.Unmarshal([]byte("\x81\xa1x"+value[:len(value)-1]), &got)
		if _, ok := errors.AsType[*msgpack.SyntaxError](err); !ok {
			t.Errorf("%#x cut short: got %v", code, err)
		}
	}
}

func TestDisallowUnknownFields(t *testing.T) {
	type account struct {
		ID    int `json:"id" msgpack:",alias:old"`
		Admin int `json:"-"`
	}
	strict := msgpack.Config{DisallowUnknownFields: true}
	reads(t, strict, []pair{{account{ID: 1}, "81 'id 01"}, {account{ID: 1}, "81 'ID 01"}, {account{ID: 1}, "81 'old 01"}})
	refuses(t, strict, []pair{{account{}, "81 'Admin 01"}, {account{}, "81 01 01"}, {[]account{}, "91 81 'Id 01"}})
	err := codecOf(t, strict).Unmarshal(wire("81 'colour 01"), new(account))
	if err == nil || !strings.Contains(err.Error(), "colour") {
		t.Errorf("the error does not name the key: %v", err)
	}
}

// With json tags alone, a struct has the keys and values that encoding/json
// gives it, however its fields are embedded, named and omitted.
func TestFieldsAsInEncodingJSON(t *testing.T) {
	leaves := enginetest.TypesOf(false, int16(0), uint32(0), even(0))
	types := enginetest.Types{
		Leaf: func(r enginetest.Rand) reflect.Type { return enginetest.Pick(r, leaves...) },
		Key:  func(enginetest.Rand) reflect.Type { return reflect.TypeFor[int8]() },
		Tag: func(r enginetest.Rand) reflect.StructTag {
			name := enginetest.Pick(r, "", "", "", "A", "B", "ID", "x", "-")
			return reflect.StructTag(`json:"` + name + enginetest.Pick(r, "", "", ",omitempty", ",omitzero") + `"`)
		},
	}
	values := enginetest.Values{Custom: map[reflect.Type]func(enginetest.Rand) any{
		reflect.TypeFor[even](): func(r enginetest.Rand) any { return even(r.IntN(4)) },
	}}
	enginetest.Run(t, 1000, func(r enginetest.Rand) error {
		v := values.New(types.Struct(r, 3), r.Uint64()).Interface()
		var got, want any
		data, err := msgpack.Marshal(v)
		text, jsonErr := json.Marshal(v)
		if err := errors.Join(err, jsonErr, msgpack.Unmarshal(data, &got), json.Unmarshal(text, &want)); err != nil {
			return err
		}
		if err := enginetest.Diff(withTextKeys(got), withIntegers(want)); err != nil {
			return fmt.Errorf("%T: %w", v, err)
		}
		return nil
	})
}

// withTextKeys turns the keys of a decoded value into text, as JSON has them.
func withTextKeys(v any) any {
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = withTextKeys(v[i])
		}
	case map[string]any, map[any]any:
		entries := map[string]any{}
		for key, value := range reflect.ValueOf(v).Seq2() {
			entries[fmt.Sprint(key)] = withTextKeys(value.Interface())
		}
		return entries
	}
	return v
}

func TestEmbeddedPointers(t *testing.T) {
	type Base struct{ A int }
	type outer struct {
		*Base
		B int
	}
	writesAndReads(t, defaults, []pair{{outer{B: 2}, "81 'B 02"}, {outer{&Base{1}, 2}, "82 'A 01 'B 02"}})
	writes(t, msgpack.Config{StructAsArray: true}, []pair{{outer{B: 2}, "92 c0 02"}, {outer{&Base{1}, 2}, "92 01 02"}})

	// encoding/json writes this too, but cannot set the pointer to read it back.
	writesAndReads(t, defaults, []pair{{struct{ *chain }{&chain{}}, "81 'Next c0"}})
}
