//go:build go1.21

package recorder

import (
	"encoding/json"
	"reflect"
	"runtime/debug"
	"strings"
)

// A Type describes a Go type to another process.
type Type struct {
	Codec   string
	Text    string // as package reflect writes it
	Package string // the import path of a named struct
	Name    string // of a named struct, with the import paths in its type arguments
	// Fields has the name and the tag of each field, which tell apart the types of one name that
	// different functions declare.
	Fields []string
	IsList bool // each record is an array of messages of this type
}

// indirect follows pointers, and interfaces that hold them. It stops after a few, since they may
// form a cycle.
func indirect(v reflect.Value) reflect.Value {
	for i := 0; i < 8; i++ {
		switch {
		case v.Kind() == reflect.Pointer && v.IsNil():
			return reflect.Zero(pointee(v.Type()))
		case v.Kind() == reflect.Pointer, v.Kind() == reflect.Interface && v.Elem().Kind() == reflect.Pointer:
			v = v.Elem()
		}
	}
	return v
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	return t
}

// structOf returns the named struct that t is or is a plain list of, or nil.
func structOf(t reflect.Type) reflect.Type {
	if t.Name() == "" && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) {
		t = pointee(t.Elem())
	}
	if t.Kind() != reflect.Struct || t.Name() == "" {
		return nil
	}
	return t
}

func describe(t reflect.Type, codec string) Type {
	named := structOf(t)
	if named == nil {
		return Type{Codec: codec, Text: t.String()}
	}
	d := Type{Codec: codec, Text: named.String(), Package: named.PkgPath(), Name: named.Name(), IsList: named != t}
	for i := 0; i < named.NumField(); i++ {
		d.Fields = append(d.Fields, named.Field(i).Name+" "+string(named.Field(i).Tag))
	}
	if build, ok := debug.ReadBuildInfo(); ok && d.Package == "main" {
		d.Package = build.Path
	}
	return d
}

// membersOf returns the structs in the open entries or fields of an envelope, such as gin.H, by
// their keys.
func membersOf(v reflect.Value) map[string]reflect.Value {
	if reflect.PointerTo(v.Type()).Implements(reflect.TypeOf((*json.Marshaler)(nil)).Elem()) {
		return nil
	}
	members := map[string]reflect.Value{}
	add := func(key string, open reflect.Value) {
		if held := indirect(open.Elem()); held.IsValid() && structOf(held.Type()) != nil {
			members[key] = held
		}
	}
	switch t := v.Type(); {
	case t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && t.Elem().Kind() == reflect.Interface:
		for entry := v.MapRange(); entry.Next(); {
			add(entry.Key().String(), entry.Value())
		}
	case t.Kind() == reflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			field := t.Field(i)
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if key == "" {
				key = field.Name
			}
			if field.IsExported() && key != "-" && field.Type.Kind() == reflect.Interface {
				add(key, v.Field(i))
			}
		}
	}
	return members
}
