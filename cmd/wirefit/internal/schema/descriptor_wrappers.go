package schema

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
)

// unwrap returns the type for which wirefit/proto writes the wrapper m, or nil if there
// is none.
func (r *reader) unwrap(m protoreflect.MessageDescriptor, path string) *Type {
	if t := r.open[m.FullName()]; t != nil {
		t.Name = nameOf(m)
		return t
	}
	t := &Type{Kind: Open}
	switch only := wrapped(m); {
	case r.isOpenValue(m):
		// Its own wrappers have names too.
		for _, f := range openFields() {
			if held := m.Fields().ByNumber(protoreflect.FieldNumber(f.Number)).Message(); held != nil {
				r.unwrapped[f.Type.Elem] = nameOf(held)
			}
		}
	case only == nil, !only.HasPresence() && !only.IsList() && !only.IsMap() && path != jsonwalk.Root:
		return nil
	default:
		r.open[m.FullName()] = t
		held := r.fieldType(only, path)
		delete(r.open, m.FullName())
		held.Name = t.Name
		*t = *held
	}
	r.unwrapped[t] = nameOf(m)
	return t
}

// wrapped returns the field of a wrapper around a list, a map or a single value.
func wrapped(m protoreflect.MessageDescriptor) protoreflect.FieldDescriptor {
	only, null := m.Fields().ByNumber(1), m.Fields().ByNumber(nullNumber)
	switch {
	case only == nil || only.Kind() == protoreflect.GroupKind:
		return nil
	case !only.IsList() && !only.IsMap():
		if m.Fields().Len() == 1 {
			return only
		}
	case m.Fields().Len() == 1, m.Fields().Len() == 2 && null != nil && null.Name() == "null" && null.Kind() == protoreflect.BoolKind:
		return only
	}
	return nil
}

func (r *reader) isOpenValue(m protoreflect.MessageDescriptor) bool {
	members := openFields()
	for _, f := range members {
		d, want := m.Fields().ByNumber(protoreflect.FieldNumber(f.Number)), f.Type.Elem
		switch {
		case d == nil || d.ContainingOneof() == nil:
			return false
		case !want.isCollection():
			if d.Kind() != want.protoKind() {
				return false
			}
		case d.Message() == nil || !r.marksOf(d.Message()).Has(marks.Unwrap) || !holds(wrapped(d.Message()), want.Kind, m):
			return false
		}
	}
	return m.Fields().Len() == len(members)
}

// holds reports whether a field is a list of m, or a map of strings to m.
func holds(d protoreflect.FieldDescriptor, kind Kind, m protoreflect.MessageDescriptor) bool {
	if d == nil || d.IsList() != (kind == List) || d.IsMap() != (kind == Map) {
		return false
	}
	if d.IsMap() {
		if d.MapKey().Kind() != protoreflect.StringKind {
			return false
		}
		d = d.MapValue()
	}
	return d.Message() != nil && d.Message().FullName() == m.FullName()
}
