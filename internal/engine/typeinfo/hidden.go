package typeinfo

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// HiddenState is the state of a struct that only its methods can see. A codec that writes the
// struct by its fields would lose that, and so refuses a value in which it is not zero.
type HiddenState []hiddenPart

// A hiddenPart is a range of bytes that are all zero while a field is empty.
type hiddenPart struct {
	field        string
	offset, size uintptr
	behind       HiddenState // if the bytes are an embedded pointer, the hidden state of its target
	target       *mem.Type   // of that pointer
}

// A Use says what a codec does with a field.
type Use uint8

// The uses.
const (
	Written  Use = iota
	Inlined      // an embedded struct whose fields are promoted
	Excluded     // by the format's own tag, which says that it holds nothing to keep
	Skipped      // as unexported, or for a json tag of "-"
)

// HiddenStateOf returns the hidden state of the struct t. A skipped field counts if a
// marshaling method of its struct may write it, or if a named struct has no field that is
// written.
func HiddenStateOf(t reflect.Type, use func(reflect.StructField) Use) HiddenState {
	return hiddenStateOf(t, use, t.Name() != "" && !HasData(t), nil)
}

// HiddenStateBeside returns the state of t that a method does not see, if t has that from a field
// that it embeds.
func HiddenStateBeside(t reflect.Type, m Method, use func(reflect.StructField) Use) (u HiddenState) {
	path := m.Path(t)
	if len(path) == 0 {
		return nil
	}
	return hiddenStateOf(t, func(sf reflect.StructField) Use {
		switch i := slices.IndexFunc(path, func(provider reflect.StructField) bool {
			return provider.Anonymous == sf.Anonymous && provider.Type == sf.Type
		}); {
		case i == len(path)-1:
			return Written
		case i >= 0:
			return Inlined
		}
		return use(sf)
	}, true, nil)
}

// hasOnlyHiddenState reports whether t is a struct with methods but no field that is written.
func hasOnlyHiddenState(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && reflect.PointerTo(t).NumMethod() > 0 && !HasData(t) && !isInfrastructure(t)
}

// isInfrastructure is true of locks, contexts, loggers, functions and channels, which are
// not part of a value's data.
func isInfrastructure(t reflect.Type) bool {
	switch t.PkgPath() {
	case "sync":
		return t.Name() != "Map"
	case "context", "log":
		return true
	case "log/slog":
		return t.Name() == "Logger"
	}
	return t.Kind() == reflect.Func || t.Kind() == reflect.Chan
}

func hiddenStateOf(t reflect.Type, use func(reflect.StructField) Use, counts bool, within []reflect.Type) (u HiddenState) {
	if slices.Contains(within, t) || isInfrastructure(t) {
		return nil
	}
	counts = counts || marshalsItself(t) || IsOpaque(t)
	// Tagging a field "-" is the usual way to have a pair of methods write it in another form.
	paired := MarshalJSON.DeclaredOn(t) && UnmarshalJSON.DeclaredOn(t)
	for sf := range t.Fields() {
		switch use(sf) {
		case Inlined:
			inner := hiddenStateOf(Indirect(sf.Type), use, counts || hasOnlyHiddenState(Indirect(sf.Type)), append(within, t))
			if sf.Type.Kind() == reflect.Pointer && inner != nil {
				inner = HiddenState{{behind: inner, target: mem.TypeOf(sf.Type.Elem())}}
			}
			for _, part := range inner {
				part.offset += sf.Offset
				u = append(u, part)
			}
		case Skipped:
			if dashed := sf.Tag.Get("json") == "-"; dashed && paired || !dashed && (counts || sf.Anonymous && (marshalsItself(sf.Type) || hasOnlyHiddenState(sf.Type))) {
				u = u.With(t, sf)
			}
		}
	}
	return u
}

// With returns u with a field of the struct t added.
func (u HiddenState) With(t reflect.Type, sf reflect.StructField) HiddenState {
	return u.add(fmt.Sprint(t, ".", sf.Name), sf, 0)
}

func (u HiddenState) add(name string, sf reflect.StructField, offset uintptr) HiddenState {
	part := hiddenPart{field: name, offset: offset + sf.Offset, size: sf.Type.Size()}
	if sf.Name == "_" || part.size == 0 || isInfrastructure(Indirect(sf.Type)) {
		return u
	}
	switch sf.Type.Kind() {
	case reflect.Struct:
		for inner := range sf.Type.Fields() {
			u = u.add(name, inner, part.offset)
		}
		return u
	case reflect.String, reflect.Slice:
		part.offset, part.size = part.offset+mem.LenOffset, mem.WordSize
	}
	return append(u, part)
}

// NonZeroField returns the name of a field that is not zero in the struct at p, or "". It
// may race with a writer that holds the struct's lock, but either answer is then right.
//
//go:norace
func (u HiddenState) NonZeroField(p mem.Pointer) string {
	for _, part := range u {
		at := p.Add(part.offset)
		if part.behind != nil && !at.HoldsNil() {
			if name := part.behind.NonZeroField(at.Deref(part.target)); name != "" {
				return name
			}
		}
		for i := range part.size {
			if *mem.As[byte](at.Add(i)) != 0 {
				return part.field
			}
		}
	}
	return ""
}
