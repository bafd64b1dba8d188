package typeinfo

import "reflect"

// A Field is a field of a struct, or one that embedding promotes into it.
type Field struct {
	Name   string // as the format spells it
	Go     reflect.StructField
	Within []reflect.StructField // the embedded fields that lead to it, outermost first
}

// A Namer applies the tag rules of a format. It returns the name that a tag
// gives the field, if any, and whether the field is left out.
type Namer func(reflect.StructField) (name string, hidden bool)

// Fields returns the [VisibleFields] of the struct type t.
func Fields(t reflect.Type, namer Namer) (fields []Field) {
	for _, f := range VisibleFields(t, membersOf, namer) {
		fields = append(fields, Field{f.Name, f.Field, f.Within})
	}
	return fields
}

func membersOf(t reflect.Type) (members []Member[reflect.Type, reflect.StructField]) {
	for sf := range t.Fields() {
		m := Member[reflect.Type, reflect.StructField]{Field: sf, GoName: sf.Name, Exported: sf.IsExported()}
		if inner := Indirect(sf.Type); sf.Anonymous && inner.Kind() == reflect.Struct {
			m.Embeds = inner
		}
		members = append(members, m)
	}
	return members
}

// Index returns the path to the field, as [reflect.Value.FieldByIndex] takes it.
func (f *Field) Index() []int {
	if len(f.Within) == 0 {
		return f.Go.Index
	}
	var index []int
	for _, outer := range f.Within {
		index = append(index, outer.Index...)
	}
	return append(index, f.Go.Index...)
}

// A Hop is an embedded pointer on the way to a field.
type Hop struct {
	Offset   uintptr      // of the pointer, from the struct or from the hop before
	Struct   reflect.Type // what it points to
	Exported bool
}

// Route returns the embedded pointers to follow from the start of the struct,
// and the field's offset from the last of them.
func (f *Field) Route() (hops []Hop, offset uintptr) {
	for _, outer := range f.Within {
		offset += outer.Offset
		if outer.Type.Kind() == reflect.Pointer {
			hops = append(hops, Hop{offset, outer.Type.Elem(), outer.IsExported()})
			offset = 0
		}
	}
	return hops, offset + f.Go.Offset
}

// Indirect returns T for the unnamed type *T, and any other type as it is.
func Indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}
