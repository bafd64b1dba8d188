package bridge

import (
	"cmp"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// generatedMethods are those that easyjson and msgp add. No field may share a
// name with one.
var generatedMethods = []string{
	"MarshalJSON", "UnmarshalJSON", "MarshalEasyJSON", "UnmarshalEasyJSON",
	"MarshalMsg", "UnmarshalMsg", "EncodeMsg", "DecodeMsg", "Msgsize",
}

func (v *view) addJSONFields(n *node) {
	names := naming.NewScope(generatedMethods...)
	n.fields = dominant(jsonCandidates(n, n.typ, nil, nil))
	for _, f := range n.fields {
		f.node = v.node(f.path[len(f.path)-1].Type(), n, f)
		f.name = names.Claim(exported(f.name))
	}
	if len(n.fields) == 0 && hasOnlySecrets(structOf(n.typ)) {
		v.faithful = false
	}
}

// adaptFields makes the changes by which a mirror's fields give the same JSON.
func (v *view) adaptFields(fields []*field) {
	for _, f := range fields {
		if slices.ContainsFunc(f.chain(), (*node).isMarshaled) {
			// It does not apply to a type with methods, and would to what carries it.
			f.jsonOptions = slices.DeleteFunc(f.jsonOptions, func(o string) bool { return o == "string" })
		}
		if f.behindPointer() || f.has("omitzero") && f.kind != timeKind && f.kind != pointerKind && hasMethod(f.typ, "IsZero") {
			v.faithful = false
		}
		if f.behindPointer() && !f.showsAbsence() {
			f.node = &node{kind: liftedKind, typ: f.typ, elem: f.node}
		}
	}
}

func (f *field) has(option string) bool { return slices.Contains(f.jsonOptions, option) }

func (f *field) behindPointer() bool {
	return slices.ContainsFunc(f.path, func(v *types.Var) bool { return v != f.path[len(f.path)-1] && pointee(v.Type()) != nil })
}

// showsAbsence reports whether JSON cannot tell f's zero from a nil embedded
// pointer on the way to it, or f is nil for both.
func (f *field) showsAbsence() bool {
	switch f.kind {
	case pointerKind, openKind:
		return true
	case scalarKind, bytesKind, rawKind, sliceKind, mapKind:
		return f.has("omitempty")
	}
	return false
}

// jsonCandidates returns the fields of a struct and of those that it embeds, in
// the order of their declaration. Within holds the structs that are open.
func jsonCandidates(owner *node, t types.Type, path []*types.Var, within []*types.Struct) (found []*field) {
	s := structOf(t)
	if slices.Contains(within, s) {
		return nil
	}
	for i := range s.NumFields() {
		f := newField(owner, append(slices.Clip(path), s.Field(i)), s.Tag(i))
		tag := f.tags.Get("json")
		inner := cmp.Or(pointee(s.Field(i).Type()), s.Field(i).Type())
		embedsStruct := s.Field(i).Embedded() && structOf(inner) != nil
		if tag == "-" || !s.Field(i).Exported() && !embedsStruct {
			continue
		}
		parts := strings.Split(tag, ",")
		if f.jsonOptions = parts[1:]; isValidKey(parts[0]) {
			f.jsonKey = parts[0]
		}
		if f.jsonKey == "" && embedsStruct {
			found = append(found, jsonCandidates(owner, inner, f.path, append(within, s))...)
		} else {
			found = append(found, f)
		}
	}
	return found
}

func isValidKey(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// dominant keeps, of the fields with one key, the shallowest and then the tagged
// one. A tie hides them all.
func dominant(candidates []*field) []*field {
	ranks, rivals := map[*field]int{}, map[string][]*field{}
	for _, f := range candidates {
		if ranks[f] = 2 * len(f.path); f.jsonKey == "" {
			f.jsonKey = f.name
			ranks[f]++
		}
		rivals[f.jsonKey] = append(rivals[f.jsonKey], f)
	}
	return slices.DeleteFunc(candidates, func(f *field) bool {
		return slices.ContainsFunc(rivals[f.jsonKey], func(other *field) bool { return other != f && ranks[other] <= ranks[f] })
	})
}

// numberFields gives each field of a mirror its tag. It keeps what the user's own
// tag says, as far as that is valid there, and hands out the lowest free numbers.
func numberFields(fields []*field) {
	taken := map[int]bool{}
	for _, f := range fields {
		own, err := parseProtoTag(f.tags)
		if err != nil || own.unknown || taken[own.number] {
			continue
		}
		taken[own.number] = true
		f.proto = protoTag{number: own.number, oneof: own.oneof, options: options{encoding: own.encoding, nullable: own.nullable}}
		if f.proto.check(f.node) != nil {
			f.proto = protoTag{number: own.number}
		}
	}
	next := 1
	for _, f := range fields {
		if f.proto.number != 0 {
			continue
		}
		for taken[next] || !isValidNumber(next) {
			next++
		}
		taken[next] = true
		f.mayBeNull = slices.ContainsFunc(f.chain(), (*node).holdsMessagePointers)
		f.proto = protoTag{number: next, options: options{nullable: f.mayBeNull}}
	}
}

// holdsMessagePointers reports whether n is a collection in which a nil takes the
// option nullable.
func (n *node) holdsMessagePointers() bool {
	return n.isCollection() && n.elem.kind == pointerKind && n.elem.elem.isMessage()
}
