// Package schema is the model of a message's type, from which the command prints both Go
// ([Model.Go]) and a .proto file ([Model.Proto]). The two mean the same bytes and the same JSON.
//
// A Model has the shape of the Go type. The .proto follows from it by the rules of
// wirefit/proto, wrappers included, with marks for what JSON needs to know. Models come from
// samples (package infer), from a Go type (package mapping) and from a .proto file ([FromMessage]).
package schema

import (
	"iter"
	"reflect"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// A Model is the type of one message.
type Model struct {
	Name    string // of the root, if that is not a struct
	Root    *Type
	Others  []*Type // the other declarations of a .proto file
	Package string  // in Protobuf

	Losses []Note // what its source has that a model cannot express
	Hints  []Note

	header       string            // the comments that open the .proto file
	options      []string          // of the .proto file, as they are written
	wrappers     map[string]string // the names that a .proto file gave them, by signature
	earlierNames []string          // those of the previous .proto file, which no new type may take
}

// A Note is a remark on one place in the message.
type Note struct{ Path, Text string }

// A Type belongs to one field, unless it has a Name.
type Type struct {
	Kind      Kind
	Key, Elem *Type
	Struct    *Struct
	Enum      *Enum

	Basic    reflect.Kind // of a Scalar; String for Raw that is a string in Protobuf, and not bytes
	Encoding prototag.Encoding
	Name     string // of a list, map or pointer that holds itself
	GoName   string // of the same; if empty, it follows from Name
	Quoted   bool   // JSON has the scalar within a string
	Nanos    bool   // JSON has the Duration as a number
	Numeric  bool   // JSON has the enum as a number
	Custom   bool   // JSON has the Bytes in a form of their Go type's own
	Hex      bool   // JSON has the Bytes in hex
	NeverNil bool   // a pointer to a message that needs no wrapper in a list or map

	// These keep the user's spelling in a copy of their Go type. Protobuf does not see them.
	ArrayLen *int64 // of Bytes that are an array
	SQLNull  string // of a Pointer that is a type of database/sql, such as NullString
}

// PointerTo returns the type *t.
func PointerTo(t *Type) *Type { return &Type{Kind: Pointer, Elem: t} }

// IsMessage reports whether t is a Protobuf message without a wrapper.
func (t *Type) IsMessage() bool { return t.Kind <= Record }

func (t *Type) isCollection() bool { return t.Kind == List || t.Kind == Map }

// canBeNil reports whether JSON writes t's zero as null.
func (t *Type) canBeNil() bool { return t.Kind == Open || t.Kind >= Bytes }

// Pointee returns what t points to, or t if it is not a pointer.
func (t *Type) Pointee() *Type {
	if t.Kind == Pointer {
		return t.Elem
	}
	return t
}

// Direct is like Pointee, through all pointers. It accepts nil.
func (t *Type) Direct() *Type {
	for _, inner := range t.chain() {
		if inner.Kind != Pointer {
			return inner
		}
	}
	return nil
}

// Member returns the type of a struct's key, or nil.
func (t *Type) Member(key string) *Type {
	if t.Kind == Record {
		if f := t.Struct.field(key); f != nil {
			return f.Type
		}
	}
	return nil
}

// chain returns t, what it holds, and so on to a leaf or until it repeats.
func (t *Type) chain() (chain []*Type) {
	for ; t != nil && !slices.Contains(chain, t); t = t.Elem {
		chain = append(chain, t)
	}
	return chain
}

func (t *Type) leaf() *Type {
	chain := t.chain()
	return chain[len(chain)-1]
}

// step returns what to append to the JSON path of t to get that of its element.
func (t *Type) step() string {
	switch t.Kind {
	case List:
		return jsonwalk.Element
	case Map:
		return jsonwalk.AnyKey
	}
	return ""
}

// steps returns what to append to the JSON path of t to get that of its leaf.
func (t *Type) steps() (path string) {
	for _, inner := range t.chain() {
		path += inner.step()
	}
	return path
}

// A Declaration is what a struct and an enum have in common.
type Declaration struct {
	Name   string // in Protobuf, without the package; with dots if nested
	GoName string // if empty, it follows from Name
	Doc    string

	imported protoreflect.Descriptor // set if another .proto file declares it
	reserved protoprint.Reserved
}

// A Struct is a message with fields.
type Struct struct {
	Declaration
	Fields []*Field

	keepsUnknown bool // it has groups or extensions, which Go holds only as bytes
	customJSON   bool // its JSON is not an object of its fields
}

func (s *Struct) field(key string) *Field {
	if i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.Key == key }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// Unset is what JSON has for a field that Protobuf leaves out.
type Unset uint8

// The meanings of an unset field.
const (
	Zero Unset = iota // its zero, [] or {}
	Missing
	Null
)

func (u Unset) String() string { return [...]string{"zero or empty", "missing", "null"}[u] }

// A Field is a key in JSON and MessagePack, and a number in Protobuf.
type Field struct {
	Key    string
	Name   string // in Protobuf; if empty, it follows from GoName or else Key
	GoName string // if empty, it follows from Name
	Number int
	Type   *Type
	Unset  Unset

	JSONTag string // the whole json tag, in a copy of the user's Go type; if empty, it follows from the rest

	Pinned    bool // a tag gives the number
	OmitEmpty bool // the tag says omitempty in place of omitzero
	Hidden    bool // from JSON and MessagePack
	Unpacked  bool
	Oneof     string

	Doc, Remark string // comments above it and after it
}

// An Enum is a named integer, which JSON has by the names of its values.
type Enum struct {
	Declaration
	Values []protoprint.EnumValue
}

// A place is a type and where it occurs in the message.
type place struct {
	*Type
	path  string
	field *Field // nil at the top
}

// places yields every type, breadth first, but the fields of each struct only once.
func (m *Model) places() iter.Seq[place] {
	return func(yield func(place) bool) {
		queue, seen := []place{{m.Root, jsonwalk.Root, nil}}, map[*Struct]bool{}
		for others := m.Others; len(queue)+len(others) > 0; queue = queue[1:] {
			if len(queue) == 0 {
				queue, others = []place{{others[0], others[0].declaration().Name, nil}}, others[1:]
			}
			at := queue[0]
			for _, at.Type = range at.chain() {
				if !yield(at) {
					return
				}
				at.path += at.step()
			}
			if s := at.Struct; s != nil && !seen[s] {
				seen[s] = true
				for _, f := range s.Fields {
					queue = append(queue, place{f.Type, at.path + jsonwalk.KeyStep(f.Key), f})
				}
			}
		}
	}
}

// HasInteger reports whether m, which may be nil, has an integer that is no enum at a path.
func (m *Model) HasInteger(path string) bool {
	if m != nil {
		for at := range m.places() {
			if at.path == path && at.Kind == Scalar && reflect.Int <= at.Basic && at.Basic <= reflect.Uintptr {
				return true
			}
		}
	}
	return false
}

// declaration returns nil unless t is a struct or an enum.
func (t *Type) declaration() *Declaration {
	switch t.Kind {
	case Record:
		return &t.Struct.Declaration
	case Enumerated:
		return &t.Enum.Declaration
	}
	return nil
}

// declared returns the first place of each struct and enum.
func (m *Model) declared() (first []place) {
	seen := map[*Declaration]bool{}
	for at := range m.places() {
		if d := at.declaration(); d != nil && !seen[d] {
			seen[d], first = true, append(first, at)
		}
	}
	return first
}

func (m *Model) lose(path, text string) { m.Losses = append(m.Losses, Note{path, text}) }
func (m *Model) hint(path, text string) { m.Hints = append(m.Hints, Note{path, text}) }

// doc returns the comment for the declaration that is first used here.
func (at place) doc(name string) string {
	switch {
	case at.Kind != Record || at.declaration().Doc != "" || at.path[0] != jsonwalk.Root[0]:
		return at.declaration().Doc
	case at.path == jsonwalk.Root:
		return name + " is one message."
	}
	return name + " is the object at " + at.path + "."
}
