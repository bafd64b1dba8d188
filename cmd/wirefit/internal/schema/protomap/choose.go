package protomap

import (
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
)

// A fit says how well a field suits a value, going by the value's outermost level.
type fit uint8

const (
	noFit      fit = iota
	roundedFit     // a float that would lose digits
	textFit        // as JSON text, or a time as a string
	otherFit       // an integer as a float
	ownFit
)

// maxWrappers bounds the search among wrappers that hold each other directly.
const maxWrappers = 4

// choose returns the field of a wrapper that suits v best. That is nil if setting
// none means v.
func (m *message) choose(v Value, depth int) (best *field, bestFit fit) {
	if first := m.fields[0]; v.Kind == Null && !first.isNullValue() && (m.null != nil || first.unset != marks.Zero) {
		return nil, ownFit
	}
	// Checking a container as JSON text takes a pass over all of it, so it is tried last.
	if v.Kind >= Array {
		if best, bestFit = m.bestField(v, depth, marks.JSON); bestFit > textFit {
			return best, bestFit
		}
	}
	return m.bestField(v, depth, 0)
}

// bestField leaves out the single fields that have one of the given marks.
func (m *message) bestField(v Value, depth int, except marks.Set) (best *field, bestFit fit) {
	best = m.fields[0]
	for _, f := range m.fields {
		var got fit
		switch {
		case f == m.null:
		case f.IsList():
			got = fitIf(v.Kind == Array)
		case f.IsMap():
			got = fitIf(v.Kind == Object)
		case !f.marks.Has(except):
			got = f.fit(v, depth)
		}
		if got > bestFit {
			best, bestFit = f, got
		}
	}
	return best, bestFit
}

// fit rates v as one value of the field.
func (f *field) fit(v Value, depth int) fit {
	switch kind := f.Kind(); {
	case f.marks.Has(marks.JSON):
		if !v.isFinite() {
			return noFit
		}
		return textFit
	case f.isNullValue():
		return fitIf(v.Kind == Null)
	case kind == protoreflect.StringKind && v.Kind == Time:
		return textFit
	case f.marks.Has(marks.Quoted) || kind == protoreflect.StringKind:
		return fitIf(v.Kind == String)
	case f.marks.Has(marks.Nanos):
		return fitIf(v.Kind == Number)
	case f.message != nil:
		return f.message.fit(v, depth)
	case kind == protoreflect.BoolKind:
		return fitIf(v.Kind == Bool)
	case kind == protoreflect.BytesKind:
		return fitIf(v.Kind == Bytes)
	case kind == protoreflect.EnumKind && v.Kind == String:
		return fitIf(f.Enum().Values().ByName(protoreflect.Name(v.Text)) != nil)
	case !v.Kind.isNumber():
		return noFit
	}
	whole := v.Kind == Number && !strings.ContainsAny(v.Text, ".eE") && v.Text != "-0"
	if !isFloat(f.Kind()) {
		_, ok := parseInteger(v.Text, f.Kind())
		return fitIf(ok && whole)
	}
	switch _, same := parseFloat(v.Text, f.Kind()); {
	case !same:
		return roundedFit
	case whole:
		return otherFit
	}
	return ownFit
}

func (m *message) fit(v Value, depth int) fit {
	switch {
	case m.form == asObject:
		return fitIf(v.Kind == Object)
	case m.form != asField:
		return min(fitIf(v.Kind != Null), otherFit)
	case depth == maxWrappers:
		return noFit
	}
	_, got := m.choose(v, depth+1)
	return got
}

func fitIf(suits bool) fit {
	if suits {
		return ownFit
	}
	return noFit
}
