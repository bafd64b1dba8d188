//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	jsonv2 "github.com/wirefit/wirefit/json/v2"
)

// observeV2Read is observe with the fields of the errors of encoding/json/v2.
func observeV2Read(f func() error) outcome {
	var fields string
	o := observe(func() ([]byte, error) {
		err := f()
		for link := err; link != nil; link = errors.Unwrap(link) {
			switch e := link.(type) { //nolint:errorlint // Each link of the chain is examined in turn.
			case *stdv2.SemanticError:
				fields += fmt.Sprintf(" at %d %q: %v %q into %v", e.ByteOffset, e.JSONPointer, e.JSONKind, e.JSONValue, e.GoType)
			case *jsontext.SyntacticError:
				fields += fmt.Sprintf(" at %d %q", e.ByteOffset, e.JSONPointer)
			}
		}
		return nil, err
	})
	o.err += fields
	return o
}

// readV2Options are the options of a call, under their names.
type readV2Options map[string]jsonv2.Options

func (o readV2Options) list() (options []jsonv2.Options) {
	for _, option := range o {
		options = append(options, option)
	}
	return options
}

func (o readV2Options) has(name string) bool { return o[name] != nil }

func (o readV2Options) String() (names string) {
	for name := range o {
		names += name + " "
	}
	return names
}

var (
	commonV2Read = []readV2Options{
		{"duplicates": jsontext.AllowDuplicateNames(true)},
		{"utf8": jsontext.AllowInvalidUTF8(true)},
		{"stringify": jsonv2.StringifyNumbers(true)},
		{"fold": jsonv2.MatchCaseInsensitiveNames(true)},
		{"reject": jsonv2.RejectUnknownMembers(true)},
	}
	otherV2Read = []readV2Options{
		{"stringify": jsonv2.StringifyNumbers(false)},
		{"delimiter": std.MatchCaseSensitiveDelimiter(true), "fold": jsonv2.MatchCaseInsensitiveNames(true)},
		{"byte array": std.FormatByteArrayAsArray(true)},
		{"nano": std.FormatDurationAsNano(true)},
		{"any length": std.UnmarshalArrayFromAnyLength(true)},
		{"loose": jsonv2.JoinOptions(std.ParseBytesWithLooseRFC4648(true), std.ParseTimeWithLooseRFC3339(true))},
		{"encoding": jsonv2.JoinOptions(jsontext.WithIndent("\t"), jsonv2.Deterministic(true), jsonv2.FormatNilMapAsNull(true))},
		{"legacy": std.MergeWithLegacySemantics(true)},
		{"legacy": std.ReportErrorsWithLegacySemantics(true)},
		{"legacy": std.StringifyWithLegacySemantics(true)},
		{"legacy": std.FormatBytesWithLegacySemantics(true)},
		{"legacy": std.CallMethodsWithLegacySemantics(true)},
		{"funcs": jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(readV2Bytes[*int64]))},
		{"funcs": jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(readV2Bytes[fmt.Stringer]))},
		{"funcs": jsonv2.WithUnmarshalers(jsonv2.UnmarshalFunc(readV2Bytes[*string]))},
		{"funcs": jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(readV2Tokens[*any]))},
		{"funcs": jsonv2.WithUnmarshalers(jsonv2.JoinUnmarshalers(
			jsonv2.UnmarshalFromFunc(readV2Tokens[*int]), jsonv2.UnmarshalFunc(readV2Bytes[*int]),
			jsonv2.UnmarshalFromFunc(readV2Tokens[*string]), jsonv2.UnmarshalFromFunc(readV2Tokens[*Record]),
		))},
		{"funcs": jsonv2.WithUnmarshalers(jsonv2.JoinUnmarshalers(
			jsonv2.UnmarshalFunc(readV2Bytes[*bool]), stdv2.UnmarshalFunc(readV2Bytes[*string]),
		))},
	}
)

// readV2Bytes fails for some lengths, with or without a position of its own.
func readV2Bytes[T any](data []byte, _ T) error {
	called(fmt.Sprintf("func for %v", reflect.TypeFor[T]()), string(data))
	switch len(data) % 23 {
	case 7:
		return errUser
	case 9:
		return stdv2.Unmarshal([]byte(`{"A":[true]}`), new(struct{ A []int }))
	case 11:
		return errors.ErrUnsupported
	}
	return nil
}

// readV2Tokens logs all that it can learn of its place, and often declines.
func readV2Tokens[T any](in *jsontext.Decoder, _ T) error {
	kind, length := in.StackIndex(in.StackDepth())
	stringify, given := stdv2.GetOption(in.Options(), stdv2.StringifyNumbers)
	called(fmt.Sprintf("func from %v", reflect.TypeFor[T]()), []any{in.StackPointer(), in.InputOffset(), kind, length, stringify, given})
	if in.InputOffset()%3 != 0 {
		return errors.ErrUnsupported
	}
	return in.SkipValue()
}

func randomV2ReadOptions(r enginetest.Rand) readV2Options {
	options := readV2Options{}
	for range enginetest.Pick(r, 0, 0, 1, 1, 2, 4) {
		maps.Copy(options, enginetest.Pick(r, enginetest.Pick(r, commonV2Read, commonV2Read, otherV2Read)...))
	}
	return options
}

// inputForV2Read returns valid JSON that is more or less the encoding of a t.
func inputForV2Read(r enginetest.Rand, t reflect.Type, options readV2Options) []byte {
	lenient := append(options.list(), jsontext.AllowInvalidUTF8(true), stdv2.Deterministic(true), jsontext.Multiline(false))
	for range 3 {
		v := values.New(t, r.Uint64()).Interface()
		if o := observe(func() ([]byte, error) { return stdv2.Marshal(v, lenient...) }); o.err == "" {
			n, _ := parseNode(o.output)
			s := randomStyle(r)
			if !options.has("duplicates") && r.Chance(70) {
				s.duplicate = 0
			}
			return s.write(r, nil, n)
		}
	}
	return inputFor(r, t)
}

// A readV2Comparison compares package json/v2 with encoding/json/v2.
type readV2Comparison struct{ counts }

// unmarshal compares Unmarshal and UnmarshalIn, and what they leave in the target.
func (m *readV2Comparison) unmarshal(input []byte, newTarget target, options readV2Options) error {
	theirs, list := newTarget(), options.list()
	rare := rareToDecodeV2(theirs, input, options)
	want := observeV2Read(func() error { return stdv2.Unmarshal(input, theirs, list...) })
	decodeIn := func(a *arena.Arena) error {
		ours, data := newTarget(), bytes.Clone(input)
		got := observeV2Read(func() error { return jsonv2.UnmarshalIn(a, data, ours, list...) })
		changed := textDiff("inputs after the call", string(data), string(input))
		clear(data) // the result must not point into it

		if want.panicked() { // a documented difference: the elements before it are missing
			return got.differs(want)
		}
		return errors.Join(m.compare(got, want, rare), changed, enginetest.Diff(ours, theirs))
	}
	err := decodeIn(nil)
	if err == nil {
		err = enginetest.WithArena(decodeIn)
	}
	if err != nil {
		return fmt.Errorf("Unmarshal with %v: %w\n type: %.1500s\n held: %.400s\ninput: %#.1500q\nerror: %.300s",
			options, err, fmt.Sprintf("%T", theirs), referenceEncoding(newTarget()).output, input, want.err)
	}
	return nil
}

// Types for the tags and the rules that only encoding/json/v2 has.
type (
	CasesV2Read struct {
		UserID   int `json:"user_id,case:ignore"`
		UserId   int `json:"userId,case:ignore"` //nolint:revive // It differs only in case.
		Key      int `json:",case:strict"`
		Size     int `json:",case:ignore"`
		Inner    Left
		Embedded *Right `json:",embed"`
	}
	RestV2Read struct {
		A    int
		Rest map[string]any `json:",embed"`
	}
	RawRestV2Read struct {
		*Left
		Rest *jsontext.Value `json:",embed"`
	}
	DeepRestV2Read struct {
		ID   int
		More *struct {
			Name string
			Rest map[NamedString]PointerJSON `json:",embed"`
		} `json:",embed"`
	}
	QuotedV2Read struct {
		A int64         `json:",string"`
		B **uint64      `json:",string"` //nolint:staticcheck // encoding/json/v2 follows any number of pointers.
		C float32       `json:",string"`
		D time.Duration `json:",string"`
	}
)

// wideV2Read returns a struct with that many fields.
func wideV2Read(n int, field reflect.Type) reflect.Type {
	fields := make([]reflect.StructField, n)
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: field}
	}
	return reflect.StructOf(fields)
}

var zooV2Read = append(enginetest.TypesOf(
	CasesV2Read{}, RestV2Read{}, RawRestV2Read{}, DeepRestV2Read{}, QuotedV2Read{}, [0]byte{}, [16]byte{},
	map[float64]int{}, map[time.Time]int{}, map[std.Number]int{}, map[PointerText]string{}, map[PointerJSON]int{}, map[int8]ValueText{},
	map[Streamer]int{}, map[bool]int{}, map[time.Duration]int{}, [][2]PointerJSON{},
), wideV2Read(64, reflect.TypeFor[int8]()), wideV2Read(70, reflect.TypeFor[bool]()), wideV2Read(20, reflect.TypeFor[Left]()))

// randomV2ReadType prefers the types that encoding/json/v2 accepts.
func randomV2ReadType(r enginetest.Rand) reflect.Type {
	if r.Chance(10) {
		return enginetest.Pick(r, placements(enginetest.Pick(r, zooV2Read...))...)
	}
	typ := randomType(r)
	for try := 0; try < 5 && r.Chance(90) && hasRareTypeV2(reflect.New(typ).Interface()); try++ {
		typ = randomType(r)
	}
	return typ
}

func TestV2UnmarshalRandomTypes(t *testing.T) {
	var m readV2Comparison
	if enginetest.Run(t, 1500, func(r enginetest.Rand) error {
		typ, options := randomV2ReadType(r), randomV2ReadOptions(r)
		for range 3 {
			if err := m.unmarshal(damaged(r, 8, inputForV2Read(r, typ, options)), randomTarget(r, typ), options); err != nil {
				return err
			}
		}
		return nil
	}) {
		t.Logf("%d of %d cases had to be done without encoding/json/v2", m.withoutHandoff, m.cases)
		if m.withoutHandoff*4 <= m.cases {
			t.Error("that is too few")
		}
	}
}

func TestV2UnmarshalZoo(t *testing.T) {
	var m readV2Comparison
	for _, base := range append(zooV2Read, zoo...) {
		t.Run(fmt.Sprintf("%.40v", base), func(t *testing.T) {
			types := placements(base)
			enginetest.Run(t, 30, func(r enginetest.Rand) error {
				typ, options := enginetest.Pick(r, types[:enginetest.Pick(r, 7, len(types))]...), randomV2ReadOptions(r)
				return m.unmarshal(damaged(r, 5, inputForV2Read(r, typ, options)), randomTarget(r, typ), options)
			})
		})
	}
}

var literalsV2Read = append(strings.Fields(`"2024-02-29T1:30:45Z" "2024-02-29T12:30:45,5Z" "2024-02-29T12:30:45+24:00"
	"2024-02-29T12:30:45-23:60" "2024-02-29T12:30:45-23:59" "2024-02-29T12:30:45Z" "\ud800" "\udc00\ud800" "\\ud800" "-0" "1e2"
	"AAAAAAAAAAAAAAAAAAAAAA==" "AAAAAAAAAAAAAAAAAAAAAAAA" "AQI=" "AQI\n" {"a":1,"\u0061":2} [{"x":{"a":1,"a":2}}] {"0":1,"-0":2}
	{"1":1,"1.0":2} {"A":1,"a":2} {"user_id":1,"USERID":2} {"size":1,"SIZE":2} {"x":1,"A":2,"x":3} {"B":1,"A":2,"B":3}
	{"x":1,"Inner":{"x":2,"y":3},"y":4} {"F69":true,"F69":false} {"F63":1,"F0":1,"F63":1} {"F19":{"A":1,"B":2,"A":3}}`), literals...)

// TestV2UnmarshalLiterals gives every kind of value to every type, after a method has run,
// when there is no starting over.
func TestV2UnmarshalLiterals(t *testing.T) {
	var m readV2Comparison
	for _, base := range append(zooV2Read, zoo...) {
		t.Run(fmt.Sprintf("%.40v", base), func(t *testing.T) {
			check := reporter(t)
			late := reflect.StructOf([]reflect.StructField{{Name: "M", Type: reflect.TypeFor[PointerJSON]()}, {Name: "V", Type: base}})
			for i, literal := range literalsV2Read {
				check(m.unmarshal(fmt.Appendf(nil, `{"M":1,"V": %s}`, literal), zero(late), nil))
				if i%4 == 0 {
					check(m.unmarshal([]byte(literal), prefilled(base, uint64(i)), randomV2ReadOptions(enginetest.NewRand(uint64(i)))))
				}
			}
		})
	}
}

func TestV2UnmarshalOddTargets(t *testing.T) {
	var m readV2Comparison
	check := reporter(t)
	for _, newTarget := range []target{
		func() any { return nil },
		func() any { return Left{} },
		func() any { return (*Left)(nil) },
		func() any { return map[string]any{} },
		func() any { return NamedPointer(new(1)) },
		func() any { return MethodPointer(&PointerJSON{}) },
		func() any { return new(any((*int)(nil))) },
		func() any { return new(any(new(any(&Left{B: 5})))) },
		func() any { return loop(&Tree{}, func(v *Tree) { v.Next = v }) },
	} {
		for _, input := range append([]string{"", " ", "[1,", `{"Next":{"name":"x"}}`}, literals...) {
			check(m.unmarshal([]byte(input), newTarget, nil))
		}
	}
}

// TestV2UnmarshalManyNames repeats a name far into objects that are too large to search.
func TestV2UnmarshalManyNames(t *testing.T) {
	var m readV2Comparison
	check := reporter(t)
	for _, n := range []int{63, 64, 65, 4200} {
		var members strings.Builder
		for i := range n {
			fmt.Fprintf(&members, `"name%dof":"",`, i)
		}
		for _, last := range []int{0, n - 1, n} {
			object := fmt.Sprintf(`{%s"name%dof":""}`, &members, last)
			for _, typ := range enginetest.TypesOf([]Left{}, []map[string]string{}, []any{}, []jsontext.Value{}, []map[string]ValueText{}, []RestV2Read{}) {
				check(m.unmarshal([]byte("["+object+","+object+"]"), zero(typ), nil))
			}
		}
	}
}

// v2KernelTargets are decoded tentatively, and step by step.
var v2KernelTargets = []target{zero(reflect.TypeFor[kernelRecord]()), func() any { return &kernelRecord{ID: 1} }}

var v2KernelMessage = strings.NewReplacer(`"list":null,`, "", `"a":"\n"`, `"b":"\n"`).Replace(kernelMessage)

func TestV2UnmarshalEveryChangeOfOneByte(t *testing.T) {
	var m readV2Comparison
	check := reporter(t)
	for at := range len(v2KernelMessage) {
		before, after := v2KernelMessage[:at], v2KernelMessage[at:]
		for i, c := range []string{"", "a", `\`, "}", "\xc3", `"small":1,`, `"id":1,`, `"none":{},`} {
			if len(c) <= 1 {
				check(m.unmarshal([]byte(before+c+after[1:]), v2KernelTargets[(at+i)%2], nil))
			} else if strings.HasSuffix(before, ",") || strings.HasSuffix(before, "{") {
				for _, newTarget := range v2KernelTargets {
					check(m.unmarshal([]byte(before+c+after), newTarget, nil))
				}
			}
		}
	}
}

// A kernel is given 32 KiB at a time, and must remember the names across that.
func TestV2UnmarshalLongInputWhereverItIsCut(t *testing.T) {
	var m readV2Comparison
	check := reporter(t)
	for shift := 0; shift < len(v2KernelMessage); shift += 3 {
		start := `{"x":1` + strings.Repeat(" ", 32<<10-shift) + "," + v2KernelMessage[1:len(v2KernelMessage)-1]
		check(m.unmarshal([]byte(start+[]string{"}", `,"id":1}`, `,"x":1}`}[shift/3%3]), v2KernelTargets[shift%2], nil))
	}
}

func TestV2UnmarshalKeepsTheNamesOfObjectsApart(t *testing.T) {
	type parts struct {
		A, B struct{}
		C, D Left
		N    int
	}
	var m readV2Comparison
	input := []byte(`{"x":1,"A":{"x":1},"B":{"x":1},"C":{"x":1},"D":{"x":1},"y":1}` + strings.Repeat(" ", 32))
	if err := errors.Join(m.unmarshal(input, zero(reflect.TypeFor[parts]()), nil), m.unmarshal(input, func() any { return &parts{N: 1} }, nil)); err != nil {
		t.Error(err)
	}
}

func TestV2UnmarshalDepth(t *testing.T) {
	var m readV2Comparison
	check := reporter(t)
	for _, depth := range []int{10_000, 10_001} {
		for _, typ := range append(enginetest.TypesOf(Nest{}, []Streamer{}), anyType) {
			check(m.unmarshal(nested("[", "", "]", depth), zero(typ), nil))
		}
		for _, typ := range enginetest.TypesOf(Tree{}, Left{}) {
			check(m.unmarshal(nested(`{"Next":`, "null", "}", depth), zero(typ), nil))
		}
	}
}

func TestV2UnmarshalJSONTestSuite(t *testing.T) {
	paths := jsonTestSuite(t)
	var m readV2Comparison
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			// The suite follows RFC 8259, which lets names repeat.
			err = jsonv2.Unmarshal(data, new(any), jsontext.AllowDuplicateNames(true))
			if strings.HasPrefix(name, "y_") && err != nil || strings.HasPrefix(name, "n_") && err == nil {
				t.Errorf("got the error %v", err)
			}
			if err := errors.Join(
				m.unmarshal(data, zero(anyType), nil),
				m.unmarshal(data, zero(reflect.TypeFor[jsontext.Value]()), nil),
				m.unmarshal(data, zero(reflect.TypeFor[PointerJSON]()), nil),
				m.unmarshal(fmt.Appendf(nil, `{"unknown":%s}`, data), zero(reflect.TypeFor[Left]()), nil),
			); err != nil {
				t.Error(err)
			}
		})
	}
}

// FuzzV2Unmarshal reads data as a document of any shape, and as the type that seed selects.
func FuzzV2Unmarshal(f *testing.F) {
	for seed := range uint16(50) {
		r := enginetest.NewRand(uint64(seed))
		typ, options := randomV2ReadType(r), randomV2ReadOptions(r)
		f.Add(inputForV2Read(r, typ, options), seed)
	}
	f.Add([]byte(`{{"0"`), uint16(67))
	var m readV2Comparison
	f.Fuzz(func(t *testing.T, data []byte, seed uint16) {
		r := enginetest.NewRand(uint64(seed))
		typ, options := randomV2ReadType(r), randomV2ReadOptions(r)
		if err := errors.Join(
			m.unmarshal(data, zero(anyType), options),
			m.unmarshal(data, zero(typ), options),
			m.unmarshal(data, prefilled(typ, uint64(seed)), options),
			compareV2Read(r, data, zero(typ), options),
		); err != nil {
			t.Error(err)
		}
	})
}
