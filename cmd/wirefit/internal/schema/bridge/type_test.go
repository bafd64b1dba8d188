package bridge

import (
	"fmt"
	"go/types"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// declare returns the type T of some declarations, in which ' stands for a back quote.
func declare(t *testing.T, declarations string) *Type {
	t.Helper()
	src := "package p\n" + strings.ReplaceAll(declarations, "'", "`")
	pkg, err := gotype.Check(t.Context(), "example.com/p", map[string][]byte{"p.go": []byte(src)})
	if err != nil {
		t.Fatal(err)
	}
	return New(pkg.Scope().Lookup("T").Type(), pkg, "T")
}

func mirrorOf(t *testing.T, typ *Type) (text string, faithful bool) {
	t.Helper()
	src, faithful, err := typ.Mirror("m", "Root")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := gotype.Check(t.Context(), "m", map[string][]byte{"m.go": src}); err != nil {
		t.Fatalf("%v in:\n%s", err, src)
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(string(src)), " "), "`", "'"), faithful
}

func TestMirror(t *testing.T) {
	const text = "\nfunc (C) MarshalText() ([]byte, error) { return nil, nil }\nfunc (*C) UnmarshalText([]byte) error { return nil }"
	for _, c := range []struct {
		declarations, want string
		faithful           bool
	}{
		{`type T struct{ A int; B int 'json:"b,omitempty" protobuf:"1,zigzag"'; c int; D int 'json:"-"' }`,
			`type Root struct { A int 'json:"A" protobuf:"2"' B int 'json:"b,omitempty" protobuf:"1,zigzag"' }`, true},
		{`type T struct{ E }; type E struct{ A S }; type S []N; type N int8`, `type Root struct { A []int8 'json:"A" protobuf:"1"' }`, true},
		{`type T struct{ A Root; B root }; type Root struct{}; type root struct{}`, `A Root2 'json:"A" protobuf:"1"' B Root3`, true},
		{`type T struct{ A []*T }`, `A []*Root 'json:"A" protobuf:"1,nullable"'`, true},
		{`type T struct{ A C }; type C int; func (C) MarshalText() string { return "" }`, `A int`, true},
		{`type T struct{ A *C 'json:",string"'; B map[C]C }; type C int` + text, `A *string 'json:"A" protobuf:"1"' B map[string]string`, false},
		{`type T struct{ *E }; type E struct{ A int }`, `A *int 'json:"A,omitempty"`, false},
		{`type T struct{ A [2]int; B [2]byte }`, `A []int 'json:"A" protobuf:"1"' B [2]byte`, false},
		{`type T []int`, `type Root struct { Value []int 'json:"value" protobuf:"1"' }`, false},
	} {
		if got, faithful := mirrorOf(t, declare(t, c.declarations)); !strings.Contains(got, c.want) || faithful != c.faithful {
			t.Errorf("%s\n got %v, %s\nwant %v, %s", c.declarations, faithful, got, c.faithful, c.want)
		}
	}
}

// encoding/json visits a struct once at each depth, so of one that is embedded twice, the
// fields tie but those that it embeds in turn do not.
func TestMirrorOfAStructEmbeddedTwice(t *testing.T) {
	got, _ := mirrorOf(t, declare(t, `type T struct{ L; R }; type L struct{ M }; type R struct{ M }; type M struct{ A int; E }; type E struct{ B int }`))
	if want := `type Root struct { B int 'json:"B" protobuf:"1"' }`; !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHasRecursiveCollection(t *testing.T) {
	for declarations, want := range map[string]bool{
		`type T struct{ A U }; type U map[string][]U`: true,
		`type T []U; type U struct{ A T; B *U }`:      false,
	} {
		if got := declare(t, declarations).HasRecursiveCollection(); got != want {
			t.Errorf("%s: got %v", declarations, got)
		}
	}
}

func TestErrorsNameTheField(t *testing.T) {
	for declarations, want := range map[string]string{
		`type T struct{ A []U }; type U struct{ C chan int }`: "U.C: chan int cannot be encoded",
		`type T struct{ F map[string]func() }`:                "T.F: func() cannot be encoded",
		`type T struct{ Z complex128 }`:                       "T.Z: complex128",
		`type T struct{ E error }`:                            "T.E: error is an interface with methods",
		`type T struct{ M map[float64]int }`:                  "T.M: a map key must be",
		`type T chan int`:                                     "T: p.T cannot be encoded",
	} {
		typ := declare(t, declarations)
		_, _, mirrorErr := typ.Mirror("m", "Root")
		_, toMirrorErr := typ.BridgeToMirror("b", "m", "Root")
		_, toGeneratedErr := typ.BindMirror(nil)
		for _, err := range []error{mirrorErr, toMirrorErr, toGeneratedErr} {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v, want %s", declarations, err, want)
			}
		}
	}
	for _, declarations := range []string{`type T struct{ *e }; type e struct{ A int }`, `type T struct{ e; A int }; type e struct{ A int 'json:"a"' }`} {
		if _, err := declare(t, declarations).BridgeToMirror("b", "m", "Root"); !strings.Contains(fmt.Sprint(err), "T.A: code outside its package") {
			t.Errorf("%s: got %v", declarations, err)
		}
	}
}

func TestHasTags(t *testing.T) {
	for declarations, want := range map[string]bool{
		`type T struct{ A []U 'protobuf:"1"'; b int }; type U struct{ C int 'protobuf:"1"' }`: true,
		`type T struct{ A []U 'protobuf:"1"' }; type U struct{ C int }`:                       false,
		`type T []int`: false,
	} {
		if got := declare(t, declarations).HasTags(); got != want {
			t.Errorf("%s: got %v", declarations, got)
		}
	}
}

func TestBindRefusesAnotherSchema(t *testing.T) {
	typ := declare(t, `type T struct{ A []int 'protobuf:"1"' }`)
	for _, fields := range []string{"int64 a = 1;", "repeated int64 a = 2;", "repeated T a = 1;", "repeated int64 a = 1; bool b = 2;"} {
		files, err := protofile.CompileText(map[string]string{"t.proto": `syntax = "proto3"; message T {` + fields + "}"})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := typ.Bind(files[0].Messages().Get(0), nil); !strings.Contains(fmt.Sprint(err), "no conversion can be written") {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func TestGeneral(t *testing.T) {
	typ := declare(t, `type T struct{ Hosts map[string]*T 'json:"hosts"'; List []map[int]any 'json:"a.b"'; Open any; Bad chan int }`)
	for path, want := range map[string]string{
		`$`:                            `$`,
		`$.hosts["a.com[1]"].HOSTS.db`: `$.hosts.*.HOSTS.*`,
		`$["a.b"][3].17.key[0].x`:      `$["a.b"][].*.key[].x`,
		`$.hosts.*["a.b"][]["\"]"]`:    `$.hosts.*["a.b"][].*`,
		`$.Open.hosts.db`:              `$.Open.hosts.db`,
		`$.absent.hosts.db[2]`:         `$.absent.hosts.db[]`,
	} {
		if got := typ.GeneralizePath(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	root := types.NewMap(types.Typ[types.String], typ.root)
	if got := New(root, typ.pkg, "M").GeneralizePath("$.key.hosts.db"); got != "$.*.hosts.*" {
		t.Errorf("in a map, got %s", got)
	}
}

func TestRedactPath(t *testing.T) {
	typ := declare(t, `type T struct{ Hosts map[string]*T; Open any }`)
	for path, want := range map[string]string{
		`$.Hosts.db.Open.ann[2].x`: `$.Hosts.*.Open.*[].*`,
		`$.absent.ann`:             `$.absent.*`,
	} {
		if got := typ.RedactPath(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	if got := (*Type)(nil).RedactPath("$.ann[0]"); got != "$.*[]" {
		t.Errorf("without a type, got %s", got)
	}
}

func TestFitKeepsWrappersOnlyForNulls(t *testing.T) {
	typ := declare(t, `type T struct{ A, B []*T; C map[string][]*T; D [1]*T }`)
	typ.Fit([][]byte{[]byte(`{"A":[{"C":{"k":[null]}}],"B":null,"X":[null]}`)})
	got, _ := mirrorOf(t, typ)
	for _, want := range []string{`"A" protobuf:"1"'`, `"B" protobuf:"2"'`, `"C" protobuf:"3,nullable"`, `"D" protobuf:"4,nullable"`} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
