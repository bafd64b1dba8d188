package mapping

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// A Model is the library's schema of a type, with what its JSON adds to that.
type Model struct {
	*schema.Model
	// OwnJSON lists the places whose JSON no mark can describe, such as a UUID.
	OwnJSON []schema.Note
	// Vars has the declaration of each field of a plain struct.
	Vars map[*schema.Field]*types.Var
}

// Model requires [Proto.Message]. It takes the name of the root.
//
// The library writes a named integer that is wider than int32 as an integer. One that looks
// like an enum becomes one if mayBeEnum allows it for its path. Its constants keep their bytes.
func (d *Description) Model(name string, mayBeEnum func(path string) bool) (*Model, error) {
	wire, err := schema.FromMessage(d.Proto.Message)
	if err != nil || d.Proto.Generated {
		return &Model{Model: wire}, err
	}
	b := modeler{
		Model:     &Model{Model: &schema.Model{Name: name}, Vars: map[*schema.Field]*types.Var{}},
		mayBeEnum: mayBeEnum, done: map[any]bool{}, wideEnums: map[*Type]*schema.Enum{}, values: protoprint.Scope{},
	}
	for enums, i := d.Proto.Message.ParentFile().Enums(), 0; i < enums.Len(); i++ {
		for values, j := enums.Get(i).Values(), 0; j < values.Len(); j++ {
			b.values.Claim(string(values.Get(j).Name()))
		}
	}
	b.Root = b.join(wire.Root, d.Root, jsonwalk.Root)
	b.Rename(name)
	return b.Model, nil
}

// A modeler walks the library's schema beside the Go types. It changes no number and no
// wire type.
type modeler struct {
	*Model
	mayBeEnum func(path string) bool
	done      map[any]bool // the structs, the enums and the types that hold themselves
	wideEnums map[*Type]*schema.Enum
	values    protoprint.Scope // of all enums
}

// join returns the type for t, which is what Protobuf has for g.
func (b *modeler) join(t *schema.Type, g *Type, path string) *schema.Type {
	if b.done[t] {
		return t
	}
	if b.done[t] = true; t.Name != "" {
		t.Name = goName(g, t.Name)
	}
	switch isOptional := g.Kind == reflect.Pointer || g.Class == typeserver.Null; {
	case t.Kind == schema.Pointer && !isOptional && t.Elem.IsMessage(): // a struct by value
		return b.join(t.Elem, g, path)
	case t.Kind == schema.Pointer && !isOptional: // bytes with presence
		t.Elem = b.join(t.Elem, g, path)
		return t
	case t.Kind != schema.Pointer && g.Kind == reflect.Pointer:
		delete(b.done, t)
		if t = b.join(t, g.Elem, path); t.IsMessage() && t.Kind != schema.Open { // in a list or a map
			t = &schema.Type{Kind: schema.Pointer, Elem: t, NeverNil: true}
		}
		return t
	}
	if reason := ownJSON(g); reason != "" {
		b.OwnJSON = append(b.OwnJSON, schema.Note{Path: path, Text: reason})
	}
	switch {
	case g.Class == typeserver.Generated:
	case t.Elem != nil:
		t.Elem = b.join(t.Elem, g.Elem, path+map[schema.Kind]string{schema.List: jsonwalk.Element, schema.Map: jsonwalk.AnyKey}[t.Kind])
	case t.Kind == schema.Record:
		b.joinStruct(t.Struct, g, path)
	default:
		return b.joinLeaf(t, g, path)
	}
	return t
}

// goName returns the name of a declared type, and else the fallback.
func goName(g *Type, fallback string) string {
	if named, ok := g.Go.(*types.Named); ok {
		fallback = named.Obj().Name()
	}
	return exported(fallback)
}

func exported(name string) string {
	if naming.CheckExported(name) == nil {
		return name
	}
	return naming.Exported(naming.Words(name), "X")
}

// ownJSON says how the JSON of g differs from what a .proto file can describe.
func ownJSON(g *Type) string {
	switch {
	case g.Class == typeserver.Null:
		return "JSON has " + g.Name + " as an object, and the schema as a value or null"
	case g.Class == typeserver.Generated:
		return "JSON has the Go fields of " + g.Name + ", and the schema its message"
	case g.OwnJSON || g.Methods[typeserver.JSON] && !g.Methods[typeserver.Proto]:
		return g.Name + " has its own JSON, and the schema describes only its bytes in Protobuf"
	case g.Class == typeserver.Bytes && g.Kind == reflect.Array:
		return "JSON has " + g.Name + " as an array of numbers, and the schema as base64"
	}
	return ""
}

func (b *modeler) joinLeaf(t *schema.Type, g *Type, path string) *schema.Type {
	switch {
	case g.Class == typeserver.Raw:
		t.Kind = schema.Raw
	case g.Class == typeserver.Number:
		t.Kind = schema.Number
	case t.Kind == schema.Bytes:
		t.Custom = ownJSON(g) != ""
	case g.Class == typeserver.Duration:
		t.Nanos = true
	case t.Kind == schema.Enumerated && g.EnumValues() == nil: // no constant gives it a meaning
		return &schema.Type{Kind: schema.Scalar, Basic: g.Kind}
	case t.Kind == schema.Enumerated:
		if t.Numeric = true; !b.done[t.Enum] {
			b.done[t.Enum], t.Enum.GoName, t.Enum.Name = true, goName(g, t.Enum.Name), ""
		}
	case t.Kind != schema.Scalar || g.Class != typeserver.Plain:
	case t.Encoding == prototag.Default && looksLikeEnum(g) && b.mayBeEnum(path):
		if name := goName(g, ""); b.wideEnums[g] == nil {
			b.wideEnums[g] = &schema.Enum{Declaration: schema.Declaration{GoName: name}, Values: b.values.ClaimValues(name, g.EnumValues())}
		}
		return &schema.Type{Kind: schema.Enumerated, Enum: b.wideEnums[g], Numeric: true}
	default:
		t.Basic = g.Kind
	}
	return t
}

// looksLikeEnum reports whether the constants of g count up as iota does. Those of units and
// of bit masks do not, and such a type holds values that an enum would cut to 32 bits.
func looksLikeEnum(g *Type) bool {
	var numbers []int
	for _, value := range g.EnumValues() {
		numbers = append(numbers, value.Number)
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	return len(numbers) > 1 && numbers[0] >= -1 && numbers[0] <= 1 && numbers[len(numbers)-1]-numbers[0] == len(numbers)-1
}

// joinStruct takes the names away, so that a previous schema can give its own.
func (b *modeler) joinStruct(s *schema.Struct, g *Type, path string) {
	if b.done[s] {
		return
	}
	b.done[s], s.GoName, s.Name = true, goName(g, s.Name), ""
	byNumber := map[int]*schema.Field{}
	for _, f := range s.Fields {
		byNumber[f.Number] = f
	}
	s.Fields = nil
	for _, declared := range g.Fields {
		at := path + jsonwalk.KeyStep(cmp.Or(declared.Keys[typeserver.JSON], declared.GoName()))
		if f := byNumber[declared.Number]; f != nil {
			s.Fields = append(s.Fields, f)
			b.joinField(f, declared, at)
		} else if declared.Keys[typeserver.JSON] != "" {
			b.OwnJSON = append(b.OwnJSON, schema.Note{Path: at, Text: "the key has no field of its own in Protobuf"})
		}
	}
}

func (b *modeler) joinField(f *schema.Field, g *Field, path string) {
	tag, _ := prototag.Parse(g.Tag) // the library has accepted it
	b.Vars[f], f.Name, f.GoName, f.Pinned = g.Var, tag.Name, exported(g.GoName()), true
	f.Type = b.join(f.Type, g.Type, path)
	f.Key, f.Hidden = cmp.Or(g.Keys[typeserver.JSON], g.GoName()), g.Keys[typeserver.JSON] == ""

	options := strings.Split(g.Tag.Get("json"), ",")[1:]
	omitZero := f.Hidden || slices.Contains(options, "omitzero")
	f.OmitEmpty = !omitZero && slices.Contains(options, "omitempty")
	switch kind := g.Type.Kind; {
	case omitZero, f.OmitEmpty && kind != reflect.Struct && kind != reflect.Array:
		f.Unset = schema.Missing
	case kind == reflect.Pointer, kind == reflect.Interface, kind == reflect.Slice, kind == reflect.Map, g.Type.Class == typeserver.Null:
		f.Unset = schema.Null
	default:
		f.Unset = schema.Zero
	}
	if held := f.Type.Pointee(); slices.Contains(options, "string") {
		held.Quoted = held.Kind == schema.Scalar || held.Kind == schema.Enumerated
	}
}
