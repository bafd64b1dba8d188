package infer

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// maxNesting bounds the messages, so that a recursive type can be unrolled.
const maxNesting = 6

var leaves = map[string]any{
	"bool": new(bool), "string": new(string), "int64": new(int64), "uint64": new(uint64), "float64": new(float64),
	"any": new(any), "time.Time": new(time.Time), "json.RawMessage": new(json.RawMessage),
}

// declared holds the types of a Go file by name. Building them with reflect takes
// microseconds, where compiling the file takes a second.
type declared map[string]ast.Expr

func parseTypes(t *testing.T, src []byte) declared {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, 0)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, src)
	}
	d := declared{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			if d[spec.Name.Name] != nil {
				t.Fatalf("%s is declared twice in:\n%s", spec.Name, src)
			}
			d[spec.Name.Name] = spec.Type
		}
	}
	return d
}

func (d declared) build(expr ast.Expr, depth int) reflect.Type {
	if depth > maxNesting {
		return reflect.TypeFor[any]()
	}
	switch e := expr.(type) {
	case *ast.StarExpr:
		return reflect.PointerTo(d.build(e.X, depth))
	case *ast.ArrayType:
		return reflect.SliceOf(d.build(e.Elt, depth+1))
	case *ast.MapType:
		return reflect.MapOf(d.build(e.Key, 0), d.build(e.Value, depth+1))
	case *ast.StructType:
		var fields []reflect.StructField
		for _, f := range e.Fields.List {
			tag, _ := strconv.Unquote(f.Tag.Value)
			fields = append(fields, reflect.StructField{Name: f.Names[0].Name, Type: d.build(f.Type, depth+1), Tag: reflect.StructTag(tag)})
		}
		return reflect.StructOf(fields) // which panics on a name that is repeated, invalid or unexported
	}
	name := types.ExprString(expr)
	if d[name] != nil {
		return d.build(d[name], depth)
	}
	return reflect.TypeOf(leaves[name]).Elem()
}

func nesting(message string) (deepest int) {
	depth := 0
	for _, c := range message {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

// FuzzInfer checks that every message survives a round trip through the Go type and
// encoding/json, except for the losses that are listed.
func FuzzInfer(f *testing.F) {
	for _, c := range shapes {
		f.Add(c[0])
	}
	f.Add(`{"":"\ud800"}`)
	f.Add("\xb2\x00\x82\x05\x00\x01\xb1\x00\x13\xb2\x00\x80\x01\x00")
	f.Fuzz(func(t *testing.T, text string) {
		messages := slices.DeleteFunc(enginetest.Messages(text), func(m string) bool { return nesting(m) > maxNesting })
		if len(messages) == 0 {
			return
		}
		s := infer(t, strings.Join(messages, "\n"), Options{})
		src, err := s.GoForHarness("p")
		if err != nil {
			t.Fatal(err)
		}
		typ := parseTypes(t, src).build(ast.NewIdent("Message"), 0)
		for _, message := range messages {
			before, value := []byte(message), reflect.New(typ).Interface()
			if err := json.Unmarshal(before, value); err != nil {
				t.Fatalf("%s: %v, with:\n%s", before, err, src)
			}
			after, err := json.Marshal(value)
			if err != nil {
				t.Fatalf("%s: %v, with:\n%s", before, err, src)
			}
			changes, err := jsondiff.Compare(before, after)
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range changes {
				if !slices.ContainsFunc(s.Losses, func(l Loss) bool { return covers(l.Path, c.Path) }) {
					t.Fatalf("%s came back as %s, and the losses are %v, with:\n%s", before, after, s.Losses, src)
				}
			}
		}
	})
}

// covers reports whether a change is at the path of a loss, or below it.
func covers(lost, change string) bool {
	pattern, _ := jsonwalk.SplitPath(lost)
	steps, _ := jsonwalk.SplitPath(change)
	return len(steps) >= len(pattern) && slices.EqualFunc(pattern, steps[:len(pattern)], jsonwalk.StepMatches)
}
