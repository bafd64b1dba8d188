//go:build (linux || darwin) && !purego && !checkbounds

package simd

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Package json compares the results of these kernels with encoding/json. The tests here
// check what it cannot see: their bounds, and that ordinary values stay in assembly.

func TestJSONLayoutsAreThoseOfTheGenerator(t *testing.T) {
	for typ, want := range map[reflect.Type][]uintptr{ // each field's offset, and the size
		reflect.TypeFor[EncodeStep]():  {0, 32, 33, 34, 35, 36, 38, 40, 48, 56, 64, 72, 80, 88, 104, 112},
		reflect.TypeFor[ScalarTypes](): {0, 8, 16, 24},
		reflect.TypeFor[Cursor]():      {0, 8, 16, 16 + 6*40},
		reflect.TypeFor[stepFrame]():   {0, 8, 16, 24, 32, 40},
		reflect.TypeFor[Member]():      {0, 32, 36, 37, 38, 40, 48, 56, 64, 72, 80, 88, 104, 112, 120, 128},
		reflect.TypeFor[Object]():      {0, 8, 16, 40, 48, 56},
		reflect.TypeFor[Reader]():      {0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 73, 74, 80, 88, 96},
		reflect.TypeFor[Stores]():      {0, 8, 16, 16 + 32*24},
		reflect.TypeFor[Store]():       {0, 8, 16, 24},
	} {
		var got []uintptr
		for f := range typ.Fields() {
			got = append(got, f.Offset)
		}
		if got = append(got, typ.Size()); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", typ, got, want)
		}
	}
	if MaxStepString != 256 || StepSpace != 1664 {
		t.Error("the generator has other limits for steps")
	}
}

func jsonFixture(t *testing.T) fixture {
	if !HasJSONKernels() {
		t.Skip("no assembly runs here")
	}
	return newFixture(t)
}

// writeStep writes a value after the longest text, with a guard page after the room.
func writeStep[T any](b fixture, op StepOp, value T, room int) (written string, state CursorState) {
	var chars []byte
	for c := range byte(' ') {
		chars = append(chars, c)
	}
	step := EncodeStep{Op: op, Then: ThenEnd, TextSize: 32}
	var cursor Cursor
	cursor.Start(&step, mem.PointerTo(&value), 1, 0)
	out := b.output(room)
	end := WriteSteps(out, 0, &cursor, NewEscapes(string(chars)+`"\<>&`, ""))
	return string(out[min(end, 32):end]), cursor.State
}

func requireStep[T any](b fixture, op StepOp, value T) {
	want, _ := json.Marshal(value)
	if got, state := writeStep(b, op, value, StepSpace); got != string(want)+"," || state != Finished {
		b.Fatalf("wrote %q, in state %d; want %q", got, state, want)
	}
}

func TestStepsWriteStringsWithinTheirBounds(t *testing.T) {
	b := jsonFixture(t)
	for n := range MaxStepString + 1 {
		for _, unit := range []string{"a", "\x01", "名", "é\n"} {
			b.place(strings.Repeat(unit, n/len(unit))+"zz"[:n%len(unit)], func(s string) { requireStep(b, StepString, s) })
		}
	}
	for _, s := range []string{strings.Repeat("a", MaxStepString+1), "a\xff", "a\u2028", strings.Repeat("a", 31) + "\xe5"} {
		if got, state := writeStep(b, StepString, s, StepSpace); got != "" || state != AfterText {
			t.Errorf("%q: wrote %q, in state %d", s, got, state)
		}
	}
	if _, state := writeStep(b, StepString, "a", StepSpace-1); state != BeforeStep {
		t.Errorf("without room, the state is %d", state)
	}
}

func TestStepsReturnAfterPassingManyEmptyFields(t *testing.T) {
	jsonFixture(t)
	type sparse [128]int64 // of which one step stands for all the fields
	values := make([]sparse, 2000)
	program := []EncodeStep{{Op: StepText, Text: [32]byte{'{'}, TextSize: 1}, {Op: StepInt64, Omit: OmitWord, Then: ThenClose | ThenEnd}}
	var cursor Cursor
	cursor.Start(&program[0], mem.PointerTo(&values[0]), len(values), unsafe.Sizeof(values[0]))
	buf, end := make([]byte, 32<<10+len("{},")*len(values)), 0
	for cursor.State != Finished {
		start := end
		end = WriteSteps(buf[:start+32<<10], start, &cursor, NewEscapes("", ""))
		if passed := (end - start) / len("{},") * int(unsafe.Sizeof(values[0])); passed == 0 || passed > 256<<10 {
			t.Fatalf("one call passed %d bytes", passed)
		}
	}
	if string(buf[:end]) != strings.Repeat("{},", len(values)) {
		t.Errorf("wrote %.40q, %d bytes in all", buf[:end], end)
	}
}

func TestStepsWriteOrdinaryNumbers(t *testing.T) {
	b := jsonFixture(t)
	for _, f := range []float64{0, 1, -0.5, 19.99, 1e-6, math.Pi, -math.Pi * 1e12, math.Pi / 1e5, 1<<53 - 1} {
		requireStep(b, StepFloat64, f)
	}
	requireStep(b, StepInt64, int64(math.MinInt64))
	requireStep(b, StepUint64, uint64(math.MaxUint64))
	requireStep(b, StepInt16, int16(-7))
}

type record struct {
	Text   string
	Number int64
	Float  float64
	Flag   bool
	List   []int
}

const longName = "a_name_that_is_longer_than_a_vector"

func recordMember() *Member {
	var r record
	root := &Member{Op: ReadStruct}
	new(Object).Link(root, []*Member{
		{Op: ReadString, Offset: unsafe.Offsetof(r.Text)},
		{Op: ReadInt, Offset: unsafe.Offsetof(r.Number), Size: 8, Max: math.MaxInt64},
		{Op: ReadFloat64, Offset: unsafe.Offsetof(r.Float)},
		{Op: ReadBool, Offset: unsafe.Offsetof(r.Flag), OnNull: NullIsIgnored},
		{Op: ReadSlice, Offset: unsafe.Offsetof(r.List)},
	}, []string{`"t":`, `"number":`, `"` + longName + `":`, `"flag":`, `"l":`})
	return root
}

func TestMembersReadOrdinaryInputWithinItsBounds(t *testing.T) {
	b, root := jsonFixture(t), recordMember()
	want := record{Text: strings.Repeat("名a", 10), Number: -1234567890123456789, Float: -65.61361699999998, Flag: true}
	text, numbers := `"t":"`+want.Text+`"`, `"number":-1234567890123456789,"`+longName+`":-65.61361699999998`
	for _, input := range []string{
		`{` + text + `,` + numbers + `,"flag":true,"l":[]}`,
		`{"l":null,"flag":null,"flag":true,"unknown":"é","other":12,` + numbers + `,` + text + `}`,
		"{\n\t" + text + " ,\n" + strings.Repeat(" ", 40) + numbers + `, "flag":  true` + "\n}",
	} {
		for cut := range len(input) + 1 {
			b.place(input[:cut], func(s string) {
				var got record
				var stores Stores
				r, room := Reader{Root: root, Member: root}, b.output(cut%100)
				end := ReadMembers(s, 0, (*byte)(unsafe.Pointer(&got)), &r, &stores, room)
				if end > cut || (r.State == AtEnd) != (cut == len(input)) {
					t.Fatalf("%q: stopped at %d in state %d", s, end, r.State)
				}
				for _, store := range stores.List[:stores.Count] {
					if store.Start == StoreCopied {
						got.Text = string(room[:store.Length])
					} else if store.Start >= 0 {
						got.Text = s[store.Start:][:store.Length]
					}
				}
				if r.State == AtEnd && !reflect.DeepEqual(got, want) {
					t.Errorf("%q: got %+v", s, got)
				}
			})
		}
	}
}

func TestUniqueMembersStopAtARepeatedOrUnknownKey(t *testing.T) {
	b, root := jsonFixture(t), recordMember()
	for m, bit := root.Inner.opening.next, uint64(1); m != nil; m, bit = m.next, 2*bit {
		m.Bit = bit
	}
	const long = `"` + longName + `":1.5`
	for _, test := range []struct {
		before, after string // the stop
		state         ReaderState
	}{
		{`{"t":"a","number":1,` + long + `,"flag":true,"l":[]}`, "", AtEnd},
		{`{"l":[],"flag":true,"number":1,"t":"a"}`, "", AtEnd},
		{`{"number":1,`, `"number":2}`, AtKey},
		{`{"flag":true,"number":1,` + long + `,`, `"flag":true}`, AtKey},
		{`{"number":1,"other":`, `2}`, AtUnknown},
	} {
		input := test.before + test.after + strings.Repeat(" ", 32)
		for cut := range len(input) + 1 {
			b.place(input[:cut], func(s string) {
				var got record
				var stores Stores
				r := Reader{Root: root, Member: root}
				end := ReadUniqueMembers(s, 0, (*byte)(unsafe.Pointer(&got)), &r, &stores, b.output(cut%100))
				if end > cut || cut == len(input) && (r.State != test.state || end != len(test.before)) {
					t.Fatalf("%q: stopped at %d in state %d", s, end, r.State)
				}
			})
		}
	}
}
