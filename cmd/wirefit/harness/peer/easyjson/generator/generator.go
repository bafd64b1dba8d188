// Package generator runs easyjson's code generator.
package generator

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/mailru/easyjson/gen"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// Main generates code for the listed types, into the file that the program's first
// argument names. The easyjson command does the same with a temporary program.
func Main(types runner.Types) {
	g := gen.NewGenerator("generated.go")
	// Without generated MarshalJSON and UnmarshalJSON methods, encoding/json remains an
	// independent reference implementation for this copy of the types.
	g.NoStdMarshalers()
	declared := false
	for _, name := range slices.Sorted(maps.Keys(types)) {
		v := types[name].New()
		t := reflect.TypeOf(v).Elem()
		// A type of the standard library, such as time.Time, cannot be given methods.
		composite := t.Kind() == reflect.Struct || t.Kind() == reflect.Slice || t.Kind() == reflect.Map
		if !composite || !strings.Contains(t.PkgPath(), ".") {
			continue
		}
		g.SetPkg(path.Base(t.PkgPath()), t.PkgPath())
		g.Add(v)
		declared = true
	}
	if !declared {
		fail("it takes only messages that are objects or arrays of one type")
	}
	file, err := os.Create(os.Args[1])
	if err != nil {
		fail(err.Error())
	}
	os.Stdout = file // where the generator prints its header
	if err := errors.Join(g.Run(file), file.Close()); err != nil {
		fail(err.Error())
	}
}

func fail(reason string) {
	fmt.Fprintln(os.Stderr, reason)
	os.Exit(1)
}
