package schema

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// widenings lists, for each kind, the others whose every value it reads unchanged.
var widenings = map[protoreflect.Kind][]protoreflect.Kind{
	protoreflect.Int32Kind:  {protoreflect.EnumKind},
	protoreflect.Int64Kind:  {protoreflect.EnumKind, protoreflect.Int32Kind, protoreflect.Uint32Kind},
	protoreflect.Uint64Kind: {protoreflect.Uint32Kind},
	protoreflect.Sint64Kind: {protoreflect.Sint32Kind},
}

// ReadsKind reports whether a scalar of the kind now reads every value of the kind old unchanged.
func ReadsKind(now, old protoreflect.Kind) bool {
	return now == old || slices.Contains(widenings[now], old)
}

// sameWire reports whether a field of type now reads all that one of type old wrote, with
// the same meaning. The fields of structs are compared separately. Depth starts at zero.
func sameWire(now, old *Type, depth int) bool {
	const deepest = 100 // only recursive types get this deep
	switch {
	case depth > deepest:
		return true
	case now.isCollection() || old.isCollection():
		return now.Kind == old.Kind && (now.Key == nil || sameValue(now.Key, old.Key, depth)) && sameValue(now.element(), old.element(), depth)
	}
	return sameValue(now.Pointee(), old.Pointee(), depth)
}

func sameValue(now, old *Type, depth int) bool {
	switch {
	case now.Kind >= Pointer || old.Kind >= Pointer:
		return now.Kind == old.Kind && sameWire(now, old, depth+1)
	case now.IsMessage() || old.IsMessage():
		return now.Kind == old.Kind || now.Kind <= Number && old.Kind <= Number
	case (now.Kind == Raw) != (old.Kind == Raw):
		return false
	}
	return now.Kind == Raw || ReadsKind(now.protoKind(), old.protoKind())
}

// describe names the type of a field for the user, whatever its presence.
func (t *Type) describe() string {
	var words []string
	for i, inner := range t.chain() {
		switch {
		case inner.Kind == Pointer && i == 0 && inner.Elem.Kind >= Pointer:
			words = append(words, "a wrapped")
		case inner.Kind == Pointer && (i == 0 || inner.NeverNil):
		case inner.Kind == Scalar || inner.Kind == Bytes:
			words = append(words, inner.protoKind().String())
		default:
			words = append(words, kinds[inner.Kind].description)
		}
	}
	return strings.Join(words, " ")
}

// covers reports whether s has all fields of other, and with the same types except for an added
// pointer.
func (s *Struct) covers(other *Struct, assumed map[[2]*Struct]bool) bool {
	if s == other || assumed[[2]*Struct{s, other}] {
		return true
	}
	assumed[[2]*Struct{s, other}] = true
	return !slices.ContainsFunc(other.Fields, func(f *Field) bool {
		own := s.field(f.Key)
		if own == nil {
			return true
		}
		t, same := own.Type, own.Unset == f.Unset
		if t.Kind == Pointer && f.Unset == Zero {
			t, same = t.Elem, true
		}
		return !same || !slices.EqualFunc(t.chain(), f.Type.chain(), func(a, b *Type) bool {
			return a.Kind == b.Kind && a.Basic == b.Basic && a.Quoted == b.Quoted && (a.Key == nil || *a.Key == *b.Key) &&
				(a.Kind != Record || a.Struct.covers(b.Struct, assumed))
		})
	})
}
