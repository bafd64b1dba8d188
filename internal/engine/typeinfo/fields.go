package typeinfo

import (
	"reflect"
	"slices"
)

// A Field is a field of a struct, or one that embedding promotes into it.
type Field struct {
	Name   string // as the format spells it
	Go     reflect.StructField
	Within []reflect.StructField // the embedded fields that lead to it, outermost first

	tagged bool
}

// A Namer applies the tag rules of a format. It returns the name that a tag
// gives the field, if any, and whether the field is left out.
type Namer func(reflect.StructField) (name string, hidden bool)

// Fields returns the fields of the struct type t in the order of their
// declaration. Embedding follows encoding/json: an embedded struct without a
// name in its tag gives up its fields; of several fields with one name the
// shallowest wins, then the tagged one, and a tie hides them all.
func Fields(t reflect.Type, namer Namer) []Field {
	all := candidates(t, namer)
	rivals := make(map[string][]*Field, len(all))
	for i := range all {
		rivals[all[i].Name] = append(rivals[all[i].Name], &all[i])
	}
	var fields []Field
	for _, group := range rivals {
		slices.SortFunc(group, func(a, b *Field) int { return a.rank() - b.rank() })
		if len(group) == 1 || group[0].rank() < group[1].rank() {
			fields = append(fields, *group[0])
		}
	}
	slices.SortFunc(fields, func(a, b Field) int { return slices.Compare(a.Index(), b.Index()) })
	return fields
}

func (f *Field) rank() int {
	if f.tagged {
		return 2 * len(f.Within)
	}
	return 2*len(f.Within) + 1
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

// candidates walks the embedded structs breadth first. A struct that is met
// again offers its own fields again, which makes them tie, but is not descended.
func candidates(root reflect.Type, namer Namer) []Field {
	type visit struct {
		t      reflect.Type
		within []reflect.StructField
	}
	var found []Field
	seen := map[reflect.Type]bool{}
	for queue := []visit{{t: root}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		again := seen[v.t]
		seen[v.t] = true
		for sf := range v.t.Fields() {
			embedsStruct := sf.Anonymous && Indirect(sf.Type).Kind() == reflect.Struct
			if !sf.IsExported() && !embedsStruct {
				continue
			}
			switch name, hidden := namer(sf); {
			case hidden:
			case name != "":
				found = append(found, Field{Name: name, Go: sf, Within: v.within, tagged: true})
			case !embedsStruct:
				found = append(found, Field{Name: sf.Name, Go: sf, Within: v.within})
			case !again:
				queue = append(queue, visit{Indirect(sf.Type), append(slices.Clip(v.within), sf)})
			}
		}
	}
	return found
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
