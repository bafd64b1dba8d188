package compat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/gomodel"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

const (
	all       = "proto json msgpack"
	named     = "json msgpack"
	newReader = "proto> json> msgpack>"
	oldReader = "proto< json< msgpack<"

	asArray = "_msgpack struct{} ~msgpack:',as_array'~; "
	asText  = "; func (X§) MarshalText() ([]byte, error) { return nil, nil }"

	// withNames gives an X§ the texts that follow, up to a closing brace.
	withNames = "; func (x X§) MarshalText() ([]byte, error) { return []byte(n§[x]), nil }" +
		"; func (x *X§) UnmarshalText(b []byte) error { return parse(x, n§, b) }; var n§ = []string{"

	generated = " | type X§ struct{ ID int64 ~protobuf:'varint,1,opt'~ }" +
		"; func (*X§) ProtoMessage() {}; func (*X§) Reset() {}; func (*X§) String() string { return '' }"
)

// prelude has what the pairs share: the imports, and a type like a UUID.
const prelude = `package p
import ("database/sql"; "encoding/hex"; "encoding/json"; "errors"; "math/big"; "net/netip"; "slices"; "time")
var (_ sql.NullBool; _ json.Number; _ time.Time; _ big.Int; _ netip.Addr)
type ID [4]byte
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }
func (id *ID) UnmarshalText(b []byte) error {
	if len(b) != 8 { return errors.New("no ID") }
	_, err := hex.Decode(id[:], b)
	return err
}
func parse[T ~int](x *T, names []string, b []byte) error {
	if *x = T(slices.Index(names, string(b))); *x < 0 { return errors.New("no such name") }
	return nil
}
`

// goPairs hold the fields of a struct, and after a | other declarations. In them ~ stands
// for a backtick, ' for a quote, #n for a protobuf tag, and § for what tells the sides apart.
var goPairs = []struct{ name, old, new, breaks, unknown string }{
	{name: "added", old: "A int #1", new: "A int #1; B string #2"},
	{name: "reordered", old: "A int #1; B string #2", new: "B string #2; A int #1"},
	{name: "recursive", old: "Next *T§ #1; Kids []T§ #2; N int32 #3", new: "Next *T§ #4; Kids []T§ #2; N int32 #3", breaks: "proto"},
	{name: "generic", old: "A X§[int32] | type X§[V any] struct{ V V; Next *X§[V] }", new: "A X§[int64] | type X§[V any] struct{ V V; Next *X§[V] }", breaks: "json< msgpack<"},
	{name: "recursive map", old: "A X§ | type X§ map[string]X§", new: "A X§; B int | type X§ map[string]X§"},
	{name: "hidden", old: "A int #1; b int; C func() ~json:'-'~", new: "A int #1; D chan int ~json:'-'~"},

	{name: "Go name only", old: "A int ~json:'a' protobuf:'1'~", new: "B int ~json:'a' protobuf:'1'~"},
	{name: "renamed", old: "A int #1", new: "B int #1", breaks: named},
	{name: "renamed without numbers", old: "A int ~json:'a'~", new: "B int ~json:'b'~", breaks: named},
	{name: "case of a key", old: "X int ~json:'id'~", new: "X int ~json:'ID'~", breaks: "msgpack"},
	{name: "key became the Go name", old: "ID int ~json:'id'~", new: "ID int", breaks: "msgpack>"},
	{name: "MessagePack's own key", old: "A int ~json:'a' msgpack:'x'~", new: "A int ~json:'a' msgpack:'y'~", breaks: "msgpack"},
	{name: "alias", old: "A int ~msgpack:'x'~", new: "A int ~msgpack:'y,alias:x'~", breaks: "msgpack<"},
	{name: "keys swapped", old: "A int ~json:'x'~; B int ~json:'y'~", new: "A int ~json:'y'~; B int ~json:'x'~", breaks: named},
	{name: "key like another", old: "A int ~json:'m'~", new: "A int ~json:'m'~; B int ~json:'M'~", breaks: "json<"},
	{name: "type renamed", old: "A X§ #1 | type X§ struct{ N int #1 }", new: "A Y§ #1 | type Y§ struct{ N int #1 }"},

	{name: "numbers swapped", old: "A int #1; B int #2", new: "A int #2; B int #1", breaks: "proto"},
	{name: "number reused", old: "A bool #1", new: "B int #1", breaks: "proto json> msgpack>"},
	{name: "number forgotten", old: "A int #1", new: "A int #1; B int", breaks: "proto"},
	{name: "number twice", old: "A int #1", new: "A int #1; B int #1", breaks: "proto"},
	{name: "numbers given", old: "A int", new: "A int #1"},
	{name: "numbers taken away", old: "A int #1", new: "A int", breaks: "proto", unknown: "proto>"},
	{name: "removed", old: "A int #1; B int #2", new: "A int #1", breaks: newReader},
	{name: "removed and reserved", old: "A int #1; B int #2", new: "A int #1; _ struct{} ~reserved:'2'~"},
	{name: "removed and reserved by key", old: "A int; B int ~json:'b'~", new: "A int; _ struct{} ~reserved:'b'~"},
	{name: "reserved number reused", old: "A int #1; _ struct{} ~reserved:'2,b'~", new: "A int #1; C string #2", breaks: "proto"},
	{name: "reserved key reused", old: "A int #1; _ struct{} ~reserved:'2,b'~", new: "A int #1; C []int ~json:'b' protobuf:'3'~", breaks: named},
	{name: "hidden from JSON", old: "A int #1", new: "A int ~json:'-' protobuf:'1'~", breaks: "json> msgpack>"},
	{name: "within what JSON never sees", old: "A struct{ N int #1 } ~json:'-' protobuf:'1'~", new: "A struct{ M int #1 } ~json:'-' protobuf:'1'~"},
	{name: "within what Protobuf never sees", old: "A int #1; B struct{ N int } ~protobuf:'-'~", new: "A int #2; B struct{ N, M int } ~protobuf:'-'~", breaks: "proto"},
	{name: "shown to JSON", old: "A int ~json:'-' protobuf:'1'~", new: "A int #1"},

	{name: "widened", old: "A int32 #1", new: "A int64 #1", breaks: oldReader},
	{name: "narrowed", old: "A uint16 #1", new: "A uint8 #1", breaks: newReader},
	{name: "named", old: "A int64 #1", new: "A X§ #1 | type X§ int64"},
	{name: "under a name", old: "A X§ #1 | type X§ int32", new: "A X§ #1 | type X§ int64", breaks: oldReader},
	{name: "zigzag", old: "A int32 #1", new: "A int32 ~protobuf:'1,zigzag'~", breaks: "proto"},
	{name: "fixed", old: "A uint64 #1", new: "A uint64 ~protobuf:'1,fixed'~", breaks: "proto"},
	{name: "long form", old: "A []int32 #1", new: "A []int32 ~protobuf:'varint,1,rep,name=a'~"},
	{name: "quoted", old: "A int64 ~json:'a'~", new: "A int64 ~json:'a,string'~", breaks: "json"},
	{name: "omitempty", old: "A int64 ~json:'a'~", new: "A int64 ~json:'a,omitempty'~"},
	{name: "floats", old: "A float32 #1", new: "A float64 #1", breaks: "proto json< msgpack<"},
	{name: "string to bytes", old: "A string #1", new: "A []byte #1", breaks: "proto< json"},
	{name: "bytes to an array", old: "A []byte", new: "A [4]byte", breaks: "json> msgpack>"},
	{name: "longer array", old: "A [2]int", new: "A [3]int", breaks: named},
	{name: "time to string", old: "A time.Time #1", new: "A string #1", breaks: "proto json< msgpack"},
	{name: "duration", old: "A int64 #1", new: "A time.Duration #1", breaks: "proto"},
	{name: "string to any", old: "A string", new: "A any", breaks: "json< msgpack<"},
	{name: "int to any", old: "A int64", new: "A any", breaks: "json msgpack<"},
	{name: "struct to map", old: "A struct{ K string }", new: "A map[string]string", breaks: "json< msgpack<"},
	{name: "struct to raw", old: "A struct{ K string }", new: "A json.RawMessage", breaks: "json< msgpack"},
	{name: "made a list", old: "A string #1", new: "A []string #1", breaks: "proto< json msgpack"},
	{name: "within lists", old: "A [][]struct{ N int32 #1 } #1", new: "A [][]struct{ N int64 #1 } #1", breaks: oldReader},

	{name: "pointer", old: "A int #1", new: "A *int #1"},
	{name: "pointer to sql.Null", old: "A *string #1", new: "A sql.NullString #1", breaks: named},
	{name: "pointers in a list", old: "A []X§ #1 | type X§ struct{ N int #1 }", new: "A []*X§ #1 | type X§ struct{ N int #1 }"},
	{name: "oneof", old: "A *int #1; B *int #2", new: "A *int ~protobuf:'1,oneof=k'~; B *int ~protobuf:'2,oneof=k'~", breaks: "proto>"},

	{name: "into an embedded struct", old: "A int #1; B int #2", new: "x§; B int #2 | type x§ struct{ A int #1 }"},
	{name: "inlined struct renamed", old: "X§ ~json:',inline'~ | type X§ struct{ A int }", new: "Y§ ~json:',inline'~ | type Y§ struct{ A int }"},
	{name: "behind an embedded pointer", old: "*X§ | type X§ struct{ A int32 }", new: "*X§ | type X§ struct{ A int64 }", breaks: "json< msgpack<"},
	{name: "no longer embedded", old: "X§ | type X§ struct{ A int }", new: "X§ ~json:'x'~ | type X§ struct{ A int }", breaks: "json> msgpack>"},
	{name: "embedded with a number", old: "X§ #1 | type X§ struct{ A int #1 }", new: "X§ #2 | type X§ struct{ A int #1 }", breaks: "proto"},
	{name: "beside an embedded message", old: "X§ #1; A int32 #2" + generated, new: "X§ #1; A int64 #2" + generated, breaks: oldReader},
	{name: "embedded message without a number", old: "X§ #1; A int #2" + generated, new: "X§; A int #2" + generated, breaks: "proto", unknown: "proto>"},

	{name: "array: appended", old: asArray + "A int", new: asArray + "A int; B string"},
	{name: "array: inserted", old: asArray + "A int", new: asArray + "B string; A int", breaks: "msgpack"},
	{name: "array: reordered", old: asArray + "A, B int", new: asArray + "B, A int", breaks: "msgpack"},
	{name: "array: renamed", old: asArray + "A int", new: asArray + "B int", breaks: "json"},
	{name: "array: place kept", old: asArray + "A, B int", new: asArray + "A int ~json:'-'~; B int; _ struct{} ~reserved:'A'~"},
	{name: "array: made one", old: "A int; B string", new: asArray + "A int; B string"},

	{name: "constant appended", old: "A X§ #1 | type X§ int; const (P§ X§ = iota; Q§)", new: "A X§ #1 | type X§ int; const (P§ X§ = iota; Q§; R§)"},
	{name: "constant inserted", old: "A X§ #1 | type X§ uint8; const (P§ X§ = iota; Q§)", new: "A X§ #1 | type X§ uint8; const (P§ X§ = iota; R§; Q§)", breaks: all},
	{name: "constant renamed", old: "A X§ #1 | type X§ int; const (P§ X§ = iota; Q§)", new: "A X§ #1 | type X§ int; const (P§ X§ = iota; R§)"},
	{name: "constants became text", old: "A X§ #1 | type X§ int; const P§, Q§ X§ = 0, 1", new: "A X§ #1 | type X§ string; const P§, R§ X§ = 'p', 'r'", breaks: all},
	{name: "constant's text", old: "A []X§ #1 | type X§ string; const P§, Q§ X§ = 'p', 'q'", new: "A []X§ #1 | type X§ string; const P§, Q§ X§ = 'p', 'r'", breaks: all},

	{name: "hidden state to a string", old: "A netip.Addr #1", new: "A string #1", breaks: "proto< json< msgpack"},
	{name: "hidden state renumbered", old: "A *big.Int #1", new: "A *big.Int #2", breaks: "proto"},
	{name: "hidden state to an integer", old: "A big.Int #1", new: "A int64 #1", breaks: "proto json> msgpack"},
	{name: "ID to a string", old: "A ID #1", new: "A string #1", breaks: "proto json< msgpack<"},
	{name: "ID to its bytes", old: "A ID #1", new: "A [4]byte #1", breaks: named},
	{name: "constant inserted behind names", breaks: "proto json< msgpack<",
		old: "A X§ #1 | type X§ int; const (P§ X§ = iota; Q§)" + withNames + "'p', 'q'}",
		new: "A X§ #1 | type X§ int; const (P§ X§ = iota; R§; Q§)" + withNames + "'p', 'r', 'q'}"},
	{name: "only the code changed", breaks: named,
		old: "A X§ #1 | type X§ int; const (P§ X§ = iota; Q§)" + withNames + "'p', 'q'}",
		new: "A X§ #1 | type X§ int; const (P§ X§ = iota; Q§)" + withNames + "'p', 'r'}"},
	{name: "within a type that reads itself", breaks: oldReader,
		old: "A int32 #1 | func (t *T§) UnmarshalJSON(b []byte) error { type plain T§; return json.Unmarshal(b, (*plain)(t)) }",
		new: "A int64 #1 | func (t *T§) UnmarshalJSON(b []byte) error { type plain T§; return json.Unmarshal(b, (*plain)(t)) }"},
	{name: "within a generated message", old: "A *X§ #1" + generated, new: "A *X§ #1" + strings.Replace(generated, "int64", "int32", 1), breaks: newReader},
	{name: "interface removed", old: "A int; B interface{ M() }", new: "A int", breaks: "json> msgpack>"},
	{name: "methods added", old: "A X§ #1 | type X§ int", new: "A X§ #1 | type X§ int" + asText, unknown: "json< msgpack<"},
	{name: "within a type with methods", old: "A X§ #1 | type X§ struct{ N int32 #1 }" + asText, new: "A X§ #1 | type X§ struct{ N int64 #1 }" + asText, breaks: "proto<", unknown: named},
	{name: "another type with methods", old: "A X§ | type X§ struct{ n int }" + asText, new: "A Y§ | type Y§ struct{ X§ }; type X§ struct{ n int }" + asText, unknown: named},
	{name: "deep within a type with methods", old: "A X§ | type X§ struct{ Y struct{ N int } }" + asText, new: "A X§ | type X§ struct{ Y struct{ N bool } }" + asText, unknown: named},
	{name: "type with methods renumbered", old: "A X§ #1 | type X§ int" + asText, new: "A X§ #2 | type X§ int" + asText, breaks: "proto"},
	{name: "key of a type with methods", old: "A X§ ~json:'x'~ | type X§ struct{ n int }" + asText, new: "A X§ ~json:'y'~ | type X§ struct{ n int }" + asText, breaks: named},
}

func goSource(text string) string {
	fields, rest, _ := strings.Cut(text, "|")
	source := fmt.Sprintf("type T§ struct{ %s }\n%s\n", fields, rest)
	for n := 1; n < 10; n++ {
		source = strings.ReplaceAll(source, fmt.Sprint("#", n), fmt.Sprintf("~protobuf:'%d'~", n))
	}
	return strings.NewReplacer("~", "`", "'", `"`).Replace(source)
}

// loadGo builds all the pairs of one side into one program, since that takes time.
func loadGo(t *testing.T, side func(i int) string) []*model.Schema {
	t.Helper()
	var source, roots strings.Builder
	source.WriteString(prelude)
	for i := range goPairs {
		source.WriteString(strings.ReplaceAll(goSource(side(i)), "§", fmt.Sprint(i)))
		fmt.Fprintf(&roots, "F%d T%[1]d\n", i)
	}
	fmt.Fprintf(&source, "type All struct{\n%s}\n", &roots)
	dir := t.TempDir()
	if err := (protofile.Output{"go.mod": "module example.com/p\ngo 1.26\n", "p.go": source.String()}).Write(dir); err != nil {
		t.Fatal(err)
	}
	user, err := gotype.Load(t.Context(), dir, ".All")
	if err != nil {
		t.Fatal(err)
	}
	p, err := mapping.Build(t.Context(), user, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	types, err := p.Types(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	schemas := make([]*model.Schema, len(goPairs))
	for i := range schemas {
		if schemas[i], err = gomodel.Describe(t.Context(), "p", p, types[0].Fields[i].Type, user.Positions); err != nil {
			t.Fatal(err)
		}
	}
	return schemas
}

func TestGoPairs(t *testing.T) {
	before, after := loadGo(t, func(i int) string { return goPairs[i].old }), loadGo(t, func(i int) string { return goPairs[i].new })
	for i, p := range goPairs {
		t.Run(p.name, func(t *testing.T) {
			if r := compare(t, before[i], after[i]); having(r, Break) != p.breaks || having(r, Unknown) != p.unknown {
				t.Errorf("breaks %q and unknown %q, want %q and %q:\n%s", having(r, Break), having(r, Unknown), p.breaks, p.unknown, dump(r))
			}
		})
	}
	// Each value takes a trip to another process, so this samples the pairs.
	var some []*model.Schema
	for i := 0; i < len(before); i += 7 {
		some = append(some, before[i])
	}
	t.Run("any two", func(t *testing.T) { compareAll(t, some, after) })
}
