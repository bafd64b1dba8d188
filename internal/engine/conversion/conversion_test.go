package conversion_test

import (
	"bytes"
	"database/sql"
	"errors"
	"math/big"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

type invoice[Time, Note, Total any] struct {
	At    Time  `protobuf:"1"`
	Note  Note  `protobuf:"2"`
	Total Total `protobuf:"3"`
}

type (
	ownInvoice  = invoice[time.Time, sql.NullString, Decimal]
	wireInvoice = invoice[int64, *string, string]
)

// encodesAs checks that a value is written as wireValue is without conversions, and round-trips.
func encodesAs[T, W any](value T, wireValue W, list ...json.Conversion) func(*testing.T, format) {
	return func(t *testing.T, f format) {
		for _, ownership := range []json.Ownership{json.Shared, json.Separate, json.Aliased} {
			c := must(f.open(ownership, list))
			want := must(f.with().Marshal(&wireValue))
			for _, v := range []any{value, &value} {
				if got, err := c.Marshal(v); err != nil || !bytes.Equal(got, want) {
					t.Fatalf("wrote %q, %v; want %q", got, err, want)
				}
			}
			var got, streamed T
			encode, decode := streams(c)
			err := errors.Join(c.Unmarshal(want, &got), encode(&value), decode(&streamed))
			if err = errors.Join(err, enginetest.Diff(got, value), enginetest.Diff(streamed, value)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

type embedding struct {
	sql.NullString `protobuf:"1"`
	*Decimal       `protobuf:"2"`
}

type naming struct {
	NullString *string `protobuf:"1"`
	Decimal    *string `protobuf:"2"`
}

type tree map[level]tree

type namedTree map[string]namedTree

func TestValuesRoundTrip(t *testing.T) {
	ms, empty := noon.UnixMilli(), sql.NullString{Valid: true}
	nullTime := json.Convert(
		func(t sql.NullTime) (*time.Time, error) { return map[bool]*time.Time{true: &t.Time}[t.Valid], nil },
		func(t *time.Time) (sql.NullTime, error) {
			if t == nil {
				return sql.NullTime{}, nil
			}
			return sql.NullTime{Time: *t, Valid: true}, nil
		},
	)
	ratText := json.Convert(
		func(r big.Rat) (string, error) { return r.FloatString(2), nil },
		func(s string) (r big.Rat, err error) {
			err = r.UnmarshalText([]byte(s))
			return r, err
		},
	)
	addrBytes := json.Convert(
		func(a netip.Addr) ([4]byte, error) { return a.As4(), nil },
		func(b [4]byte) (netip.Addr, error) { return netip.AddrFrom4(b), nil },
	)
	for name, test := range map[string]func(*testing.T, format){
		"fields":                  encodesAs(ownInvoice{noon, sql.NullString{String: "paid", Valid: true}, Decimal{-1250, 2}}, wireInvoice{ms, new("paid"), "-12.50"}, usual...),
		"epoch, empty":            encodesAs(ownInvoice{epoch, empty, Decimal{}}, wireInvoice{0, new(""), "0"}, usual...),
		"zero, null":              encodesAs(ownInvoice{}, wireInvoice{time.Time{}.UnixMilli(), nil, "0"}, usual...),
		"epoch within":            encodesAs(holder[holder[holder[time.Time]]]{V: holder[holder[time.Time]]{holder[time.Time]{epoch}}}, holder[holder[holder[int64]]]{}, millis),
		"zero within":             encodesAs(holder[holder[time.Time]]{}, holder[holder[int64]]{holder[int64]{time.Time{}.UnixMilli()}}, millis),
		"root":                    encodesAs(noon, ms, millis),
		"root epoch":              encodesAs(epoch, int64(0), millis),
		"root list":               encodesAs([]sql.NullString{{}, empty}, []*string{nil, new("")}, nullString),
		"pointer":                 encodesAs(holder[*time.Time]{&epoch}, holder[*int64]{new(int64(0))}, millis),
		"nil pointer":             encodesAs(holder[*time.Time]{}, holder[*int64]{}, millis),
		"bytes":                   encodesAs(holder[[]level]{[]level{2, 0}}, holder[[]string]{[]string{"++", ""}}, levelName),
		"keys":                    encodesAs(holder[map[time.Time]level]{map[time.Time]level{noon: 1, epoch: 0}}, holder[map[int64]string]{map[int64]string{ms: "+", 0: ""}}, millis, levelName),
		"keys in depth":           encodesAs(tree{1: {2: nil, 0: {}}}, namedTree{"+": {"++": nil, "": {}}}, levelName),
		"embedded":                encodesAs(embedding{empty, &Decimal{5, 1}}, naming{new(""), new("0.5")}, usual...),
		"over methods":            encodesAs(holder[netip.Addr]{netip.MustParseAddr("127.0.0.1")}, holder[[4]byte]{[4]byte{127, 0, 0, 1}}, addrBytes),
		"pointer methods":         encodesAs(holder[*big.Rat]{big.NewRat(5, 4)}, holder[*string]{new("1.25")}, ratText),
		"to a pointer to another": encodesAs(holder[sql.NullTime]{sql.NullTime{Time: epoch, Valid: true}}, holder[*int64]{new(int64(0))}, nullTime, millis),
		"to a struct of others":   encodesAs(holder[box[holder[time.Time]]]{box[holder[time.Time]]{holder[time.Time]{epoch}}}, holder[holder[int64]]{}, unbox[holder[time.Time]](), millis),
		"long":                    encodesAs([]box[string]{{strings.Repeat("a", 2000)}, {strings.Repeat("b", 2000)}}, []string{strings.Repeat("a", 2000), strings.Repeat("b", 2000)}, unbox[string]()),
	} {
		t.Run(name, func(t *testing.T) { inEachFormat(t, test) })
	}
}

func TestInAnInterface(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		got, err := f.with(usual...).Marshal(holder[[]any]{[]any{noon, sql.NullString{}, map[string]any{"a": sql.NullString{Valid: true}}}})
		want := must(f.with().Marshal(holder[[]any]{[]any{noon.UnixMilli(), nil, map[string]any{"a": ""}}}))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("wrote %q, %v; want %q", got, err, want)
		}
	})
}

// failsAt checks the error for a value that has level 13, and for decoding its wire value.
func failsAt[T, W any](path string, value T, wireValue W) func(*testing.T, format) {
	return func(t *testing.T, f format) {
		c := f.with(levelName)
		_, err := c.Marshal(value)
		for _, err := range []error{err, c.Unmarshal(must(f.with().Marshal(wireValue)), new(T))} {
			failure, ok := errors.AsType[*json.ConversionError](err)
			if !ok || !errors.Is(err, errBadLevel) || failure.Path != path || !strings.HasPrefix(err.Error(), f.name+": cannot convert ") {
				t.Errorf("got %v, want the function's error in %q", err, path)
			}
		}
	}
}

func TestErrorsOfTheFunctions(t *testing.T) {
	bad, skip := strings.Repeat("+", 13), []holder[string]{{`,"a":[`}, {}}
	for name, test := range map[string]func(*testing.T, format){
		"root":    failsAt("", level(13), bad),
		"field":   failsAt("V", cell[level]{13}, cell[string]{bad}),
		"element": failsAt("Rows[1].V[2]", deep[[]level]{skip, []cell[[]level]{{}, {[]level{1, 2, 13}}}}, deep[[]string]{skip, []cell[[]string]{{}, {[]string{"", "", bad}}}}),
		"first":   failsAt("Rows[0].V[0]", deep[[]level]{nil, []cell[[]level]{{[]level{13}}}}, deep[[]string]{nil, []cell[[]string]{{[]string{bad}}}}),
		"entry":   failsAt(`V["a \"b"]`, cell[map[string]level]{map[string]level{`a "b`: 13}}, cell[map[string]string]{map[string]string{`a "b`: bad}}),
		"key":     failsAt("V", cell[map[level]int]{map[level]int{13: 1}}, cell[map[string]int]{map[string]int{bad: 1}}),
	} {
		t.Run(name, func(t *testing.T) { inEachFormat(t, test) })
	}
}

type cell[T any] struct {
	V T `protobuf:"1"`
}

type deep[T any] struct {
	Skip []holder[string] `protobuf:"1"`
	Rows []cell[T]        `protobuf:"2"`
}

func TestKeysWithAnUnusableWireType(t *testing.T) {
	inEachFormat(t, func(t *testing.T, f format) {
		c := f.with(millis, nullString, levelName)
		_, merged := c.Marshal(map[time.Time]int{noon: 1, noon.Add(1): 2})
		_, pointer := c.Marshal(cell[map[sql.NullString]int]{})
		read := c.Unmarshal(must(c.Marshal(map[string]int{"a": 1, "b": 2})), new(map[level]int))
		for want, err := range map[string]error{"two keys": merged, "a string or an integer": pointer, "the same one": read} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

func TestACycleThroughAWireValue(t *testing.T) {
	itself := json.Convert(func(l level) (any, error) { return l, nil }, func(any) (level, error) { return 0, nil })
	inEachFormat(t, func(t *testing.T, f format) {
		if _, err := f.with(itself).Marshal(level(1)); err == nil || !strings.Contains(err.Error(), "cycle") {
			t.Errorf("got %v", err)
		}
	})
}

func TestEachFunctionRunsOnce(t *testing.T) {
	var to, from int
	counting := json.Convert(func(l level) (int, error) { to++; return int(l), nil }, func(n int) (level, error) { from++; return level(n), nil })
	type counted struct {
		Omitted level           `protobuf:"1" json:",omitempty"`
		List    []cell[level]   `protobuf:"2"`
		Keys    map[level]level `protobuf:"3"`
	}
	v := counted{1, []cell[level]{{0}, {1}, {2}}, map[level]level{1: 0, 2: 2}}
	inEachFormat(t, func(t *testing.T, f format) {
		to, from = 0, 0
		encode, decode := streams(f.with(counting))
		if err := errors.Join(encode(v), encode(v), decode(new(counted)), decode(new(counted))); err != nil || to != 16 || from != 16 {
			t.Errorf("ran %d and %d times, want 16; %v", to, from, err)
		}
	})
}

// A retainer is a wire type whose methods keep their receiver.
type retainer struct{ text string }

var kept []*retainer

func (k *retainer) MarshalText() ([]byte, error) { kept = append(kept, k); return []byte(k.text), nil }

func (k *retainer) UnmarshalText(text []byte) error {
	k.text, kept = string(text), append(kept, k)
	return nil
}

func TestMethodsMayKeepAWireValue(t *testing.T) {
	for _, f := range formats[:2] {
		kept = nil
		c := f.with(unbox[retainer]())
		if err := c.Unmarshal(must(c.Marshal([]box[retainer]{{retainer{"a"}}, {retainer{"b"}}})), new([]box[retainer])); err != nil {
			t.Fatal(err)
		}
		if err := enginetest.Diff(kept, []*retainer{{"a"}, {"b"}, {"a"}, {"b"}}); err != nil {
			t.Errorf("%s: %v", f.name, err)
		}
	}
}

// A box keeps all of its argument, while other calls use the pools and the collector runs.
func TestFunctionsMayKeepTheirArgument(t *testing.T) {
	type wireType = holder[map[string][]*string]
	inEachFormat(t, func(t *testing.T, f format) {
		c := f.with(unbox[wireType]())
		var group sync.WaitGroup
		for _, text := range []string{"a", "bb", "ccc"} {
			group.Go(func() {
				want := []box[wireType]{{wireType{map[string][]*string{text: {&text}}}}, {}}
				results := make([][]box[wireType], 50)
				for i := range results {
					data := must(c.Marshal(want))
					if err := c.Unmarshal(data, &results[i]); err != nil {
						t.Error(err)
					}
					if clear(data); i%25 == 0 {
						runtime.GC()
					}
				}
				for _, got := range results {
					if err := enginetest.Diff(got, want); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
	})
}
