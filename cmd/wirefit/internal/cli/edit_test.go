package cli

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// zoo has the types for which package numbering must decide as the library does. The structs
// marked "bare" must stay without numbers, since the library writes them as text.
const zoo = `package p

import (
	"database/sql"
	"encoding/json"
	"net/netip"
	"sync"
	"time"
)

type Money struct{ Cents int } // bare

func (Money) MarshalText() ([]byte, error) { return nil, nil }
func (*Money) UnmarshalText([]byte) error  { return nil }

type Price struct { // bare
	Money
	lock sync.Mutex
}

type Line struct {
	Money
	Count int
}

type Pointing struct{ *Money }

type base struct{ Hidden, Seen bool }

type Stamp struct {
	time.Time
	sql.NullString
	base
}

type Page[T any] struct {
	Items []*T
	Next  *Page[T]
}

type Root struct {
	Price    Price
	Lines    map[netip.Addr]Page[Line]
	Pointing Pointing
	Stamps   [][]Stamp
	Maybe    sql.Null[struct{ X int }]
	ID       [16]byte
	Raw      json.RawMessage
	Open     map[string]any
	Wait     time.Duration
}

type Hook struct{ Call func() }

type Keyed struct{ ByWeight map[float64]string }

type Twice struct {
	A int "protobuf:\"1\""
	B int "protobuf:\"1\""
	C int
}

type Named struct{ Y int }

var _ Named = struct{ Y int }{}
`

func inModule(t *testing.T, source string) {
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "off")
	if err := os.CopyFS(".", fstest.MapFS{
		"go.mod": {Data: []byte("module example.com/m\n\ngo 1.26.0\n")},
		"p/p.go": {Data: []byte(source)},
	}); err != nil {
		t.Fatal(err)
	}
}

func TestTag(t *testing.T) {
	inModule(t, zoo)
	for _, step := range []struct {
		args           string
		code           int
		stdout, stderr string
		written        bool
	}{
		{"tag", exitUsage, "", "name a type", false},
		{"tag --type ./p.Root --previous absent.proto", exitUsage, "", "--previous: ", false},
		{"tag --type ./p.Twice -w", exitFailure, "", "p/p.go:59: p.Twice.B has the same number as p.Twice.A", false},
		{"tag --type ./p.Named -w", exitUsage, "", "with the tags, example.com/m/p would not compile", false},
		{"tag --type ./p.Hook", exitFailure, "--- a/p/p.go\n+++ b/p/p.go\n", "p.Hook.Call holds func()", false},
		{"tag --type ./p.Keyed", exitFailure, `protobuf:"1"`, "Keyed needs more than numbers: proto: ", false},
		{"tag --type ./p.Root -w", exitOK, "", "for a nil within Items.", true},
	} {
		code, stdout, stderr := run(t.Context(), nil, step.args)
		if code != step.code || !strings.Contains(stdout, step.stdout) || step.stdout == "" && stdout != "" ||
			!strings.Contains(stderr, step.stderr) || strings.Contains(stderr, "could not be run") {
			t.Errorf("%s: exit %d\n%s%s", step.args, code, stdout, stderr)
		}
		if source, _ := os.ReadFile("p/p.go"); (string(source) != zoo) != step.written {
			t.Fatalf("after %s the file is:\n%s", step.args, source)
		}
	}
	source, _ := os.ReadFile("p/p.go")
	for _, bare := range []string{"type Money struct{ Cents int }", "\tMoney\n\tlock sync.Mutex\n"} {
		if !strings.Contains(string(source), bare) {
			t.Errorf("%q has changed:\n%s", bare, source)
		}
	}
}

func TestAdoptMistakes(t *testing.T) {
	inModule(t, "package p\n\nimport \"encoding/json\"\n\nvar V = json.Valid\n")
	for args, want := range map[string]string{"adopt ./absent": "absent", "adopt -w --library ./p": "is no clone of Wirefit"} {
		if code, stdout, stderr := run(t.Context(), nil, args); code != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d\n%s%s", args, code, stdout, stderr)
		}
	}
}
