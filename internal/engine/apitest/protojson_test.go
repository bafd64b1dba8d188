package apitest

import (
	"go/token"
	"go/types"
	"testing"
)

// TestProtojsonHasTheWholeAPIOfProtobufGo requires each name, field and method of the
// linked version, with an identical type, so that changing the import is enough.
func TestProtojsonHasTheWholeAPIOfProtobufGo(t *testing.T) {
	const ourPath, theirPath = module + "/protojson", "google.golang.org/protobuf/encoding/protojson"
	from := newImporter(t, ourPath, theirPath)
	ours, theirs := must(from.Import(ourPath)), must(from.Import(theirPath))
	compared := 0
	compare := func(name string, got, want types.Object) {
		if compared++; got == nil {
			t.Errorf("%s is missing", name)
		} else if !types.Identical(got.Type(), want.Type()) {
			t.Errorf("%s is %v, want %v", name, got.Type(), want.Type())
		}
	}
	for _, name := range theirs.Scope().Names() {
		got, want := ours.Scope().Lookup(name), theirs.Scope().Lookup(name)
		if !token.IsExported(name) {
			continue
		}
		if _, isType := want.(*types.TypeName); !isType || got == nil {
			compare(name, got, want)
			continue
		}
		for _, member := range membersOf(want.Type().(*types.Named)) {
			found, _, _ := types.LookupFieldOrMethod(got.Type(), false, nil, member.Name())
			compare(name+"."+member.Name(), found, member)
		}
	}
	if compared < 19 {
		t.Errorf("compared only %d names", compared)
	}
}

// membersOf returns the exported methods and fields of a struct type. It leaves out the
// embedded field, of an internal type, that only forbids literals without keys.
func membersOf(t *types.Named) (members []types.Object) {
	for method := range t.Methods() {
		if method.Exported() {
			members = append(members, method)
		}
	}
	for field := range t.Underlying().(*types.Struct).Fields() {
		if field.Exported() && field.Name() != "NoUnkeyedLiterals" {
			members = append(members, field)
		}
	}
	return members
}
