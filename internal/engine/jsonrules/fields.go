package jsonrules

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A Tag is the options in the json tag of a field.
type Tag struct {
	OmitZero, OmitEmpty, String bool
	IgnoreCase, StrictCase      bool
	embed                       bool
}

// A Field is a struct field that is one member of an object.
type Field struct {
	typeinfo.Field
	Tag
}

// A Struct is how encoding/json/v2 sees a struct type.
type Struct struct {
	Fields []Field // in the order in which they are written

	// Fallback holds the members that no other field does, if it is not nil. Its type is a
	// map with strings for keys, a jsontext.Value, or an unnamed pointer to either.
	Fallback *typeinfo.Field
}

// Types answers what StructOf must know of the types of encoding/json/v2.
type Types struct {
	Value      reflect.Type            // jsontext.Value
	HasMethods func(reflect.Type) bool // of any marshaling interface, in either direction
}

// fallbackName stands for the name of a fallback field, which so competes with others of
// its kind as fields do. No tag can spell it.
const fallbackName = ","

// StructOf returns the fields of the struct type t. It reports false if t is for the
// reference implementation: if that refuses t, if a tag has the format option, or if an
// embedded struct of an unexported type has a name. The fields then lack those at fault.
func (types Types) StructOf(t reflect.Type) (s Struct, ok bool) {
	ok = true
	members := func(t reflect.Type) []member {
		list, valid := types.members(t)
		ok = ok && valid
		return list
	}
	for _, v := range typeinfo.VisibleFields(t, members, func(f taggedField) (string, bool) { return f.name, false }) {
		f := typeinfo.Field{Name: v.Name, Go: v.Field.StructField}
		for _, outer := range v.Within {
			f.Within = append(f.Within, outer.StructField)
		}
		if v.Name == fallbackName {
			s.Fallback = &f
		} else {
			s.Fields = append(s.Fields, Field{f, v.Field.tag})
		}
	}
	return s, ok
}

type taggedField struct {
	reflect.StructField
	name string // in the tag, if any
	tag  Tag
}

type member = typeinfo.Member[reflect.Type, taggedField]

// members returns the fields that t declares, apart from those that are left out.
func (types Types) members(t reflect.Type) (list []member, ok bool) {
	names, anyTag, valid := map[string]bool{}, false, true
	for sf := range t.Fields() {
		text, tagged := sf.Tag.Lookup("json")
		if anyTag = anyTag || tagged; text == "-" || !tagged && !sf.IsExported() && !sf.Anonymous {
			continue
		}
		m, ok := types.member(sf, text)
		if ok && m.Embeds == nil {
			name := m.Field.name
			if name == "" {
				name = sf.Name
			}
			ok = !names[name]
			names[name] = true
		}
		if valid = valid && ok; ok {
			list = append(list, m)
		}
	}
	return list, valid && (len(list) > 0 || anyTag || t.NumField() == 0)
}

func (types Types) member(sf reflect.StructField, text string) (m member, ok bool) {
	name, tag, ok := parseTag(text)
	m = member{Field: taggedField{sf, name, tag}, GoName: sf.Name, Exported: sf.IsExported()}
	inner := typeinfo.Indirect(sf.Type)
	switch {
	case !tag.embed && (name != "" || !sf.Anonymous):
		return m, ok && m.Exported
	case name != "" || tag != Tag{embed: tag.embed} || inner != types.Value && types.HasMethods(inner):
		return m, false
	case inner.Kind() == reflect.Struct:
		m.Embeds = inner
		return m, ok && (m.Exported || sf.Anonymous)
	}
	m.Field.name = fallbackName
	holdsMembers := inner == types.Value ||
		inner.Kind() == reflect.Map && inner.Key().Kind() == reflect.String && !types.HasMethods(inner.Key())
	return m, ok && m.Exported && !sf.Anonymous && holdsMembers
}

// parseTag reports false for a tag that is malformed or has the format option.
func parseTag(text string) (name string, tag Tag, ok bool) {
	parts := strings.Split(text, ",")
	name, options := parts[0], parts[1:]
	ok = utf8.ValidString(name) && !strings.ContainsAny(name, "\\'\"`")
	known := map[string]*bool{
		"omitzero": &tag.OmitZero, "omitempty": &tag.OmitEmpty, "string": &tag.String, "embed": &tag.embed,
		"case:ignore": &tag.IgnoreCase, "case:strict": &tag.StrictCase,
	}
	for i, option := range options {
		if flag := known[option]; flag != nil {
			*flag = true
		} else if !isIgnored(option) {
			ok = false
		}
		ok = ok && !slices.Contains(options[:i], option)
	}
	return name, tag, ok && (!tag.IgnoreCase || !tag.StrictCase)
}

// isIgnored reports whether an option is an identifier that is not mistaken for a known one.
func isIgnored(option string) bool {
	for i, r := range option {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsNumber(r)) {
			return false
		}
	}
	reserved := []string{"case", "embed", "format", "omitempty", "omitzero", "string"}
	return option != "" && !slices.Contains(reserved, strings.ToLower(strings.ReplaceAll(option, "_", "")))
}
