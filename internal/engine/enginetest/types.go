package enginetest

import (
	"fmt"
	"reflect"
)

// Scalars are the predeclared types that every codec supports.
var Scalars = TypesOf(false, "", 0, int8(0), int16(0), int32(0), int64(0),
	uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), float64(0))

// TypesOf returns the types of the values.
func TypesOf(values ...any) []reflect.Type {
	types := make([]reflect.Type, len(values))
	for i, v := range values {
		types[i] = reflect.TypeOf(v)
	}
	return types
}

// Types builds random types of pointers, slices, arrays, maps and structs.
type Types struct {
	Leaf func(Rand) reflect.Type      // a type to build on
	Key  func(Rand) reflect.Type      // the key type of a map
	Tag  func(Rand) reflect.StructTag // the tag of a field
}

// Random returns a type that nests at most depth deep above its leaves.
func (g Types) Random(r Rand, depth int) reflect.Type {
	if depth == 0 || r.Chance(40) {
		return g.Leaf(r)
	}
	switch r.IntN(10) {
	case 0, 1:
		return reflect.PointerTo(g.Random(r, depth-1))
	case 2, 3:
		return reflect.SliceOf(g.Random(r, depth-1))
	case 4:
		return reflect.ArrayOf(r.IntN(4), g.Random(r, depth-1))
	case 5, 6:
		return reflect.MapOf(g.Key(r), g.Random(r, depth-1))
	}
	return g.Struct(r, depth)
}

// FieldNames are the names that [Types.Struct] prefers. They are few, so that
// embedded structs conflict, and some are equal under case folding.
var FieldNames = []string{
	"A", "B", "ID", "Id", "Key", "KEY", "Size", "Name", "User_ID", "UserID", "Élan", "Σς", "Twelve_chars",
	"SixteenByteName0", "SixteenByteName1", "AFieldWhoseNameIsLongerThanAVectorRegister",
}

// Struct returns a struct type of the given depth, which must be positive. Some
// of its fields are embedded and some unexported.
func (g Types) Struct(r Rand, depth int) reflect.Type {
	count := r.IntN(7)
	if r.Chance(2) {
		count, depth = 60+r.IntN(10), 1 // around the size of a one-word set of fields
	}
	fields := make([]reflect.StructField, count)
	taken := map[string]bool{}
	for i := range fields {
		name := Pick(r, FieldNames...)
		if taken[name] {
			name = fmt.Sprint("F", i)
		}
		taken[name] = true
		fields[i] = g.field(r, name, depth-1)
	}
	return reflect.StructOf(fields)
}

func (g Types) field(r Rand, name string, depth int) reflect.StructField {
	switch {
	case r.Chance(4):
		return reflect.StructField{Name: "x" + name, PkgPath: "enginetest", Type: g.Leaf(r)}
	case depth > 0 && r.Chance(12):
		field := reflect.StructField{Name: name, Anonymous: true, Type: g.Struct(r, depth)}
		if r.Chance(40) {
			field.Type = reflect.PointerTo(field.Type)
		}
		if r.Chance(20) {
			field.Tag = g.Tag(r)
		}
		return field
	}
	return reflect.StructField{Name: name, Type: g.Random(r, depth), Tag: g.Tag(r)}
}
