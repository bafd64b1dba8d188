package probe

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The bounds on the search of a type.
const (
	maxSteps = 24
	maxSites = 20_000
)

// A site is a place in a type: a field, the target of a pointer, or the elements,
// keys or values of a collection.
type site struct {
	typ     reflect.Type
	way     []step // from the root
	path    string
	options string // of the JSON tag of the last field on the way
	inlined bool   // embedded, so that it has no key of its own
}

// A step leads from a value of type from to a part of it.
type step struct {
	from  reflect.Type
	field int  // of a struct
	key   bool // of a map, in place of its value
}

// sitesFor lists the sites of root that can hold the edge: first one of each type and
// tag options, then the rest, the shallow before the deep.
func sitesFor(e Edge, root reflect.Type) []site {
	type variety struct {
		typ, parent reflect.Type
		options     string
	}
	var first, rest []site
	seen := map[variety]bool{}
	queue := []site{{typ: root, path: "$"}}
	for i := 0; i < len(queue); i++ {
		s := queue[i]
		if s.typ == rawType { // text that codecs pass on, and may spell as they like
			continue
		}
		if len(queue) < maxSites && len(s.way) < maxSteps {
			queue = append(queue, s.parts()...)
		}
		if len(e.cases(s.typ)) == 0 || s.inlined && s.typ != timeType {
			continue
		}
		v := variety{typ: s.typ, options: s.options}
		if n := len(s.way); n > 0 && s.way[n-1].from.Kind() != reflect.Struct {
			v.parent = s.way[n-1].from
		}
		if seen[v] {
			rest = append(rest, s)
		} else {
			first, seen[v] = append(first, s), true
		}
	}
	all := slices.Concat(first, rest)
	return all[:min(len(all), maxFields)]
}

// parts returns the sites one step further. A recursive type is entered once.
func (s site) parts() []site {
	t := s.typ
	if slices.ContainsFunc(s.way, func(earlier step) bool { return earlier.from == t }) {
		return nil
	}
	part := func(typ reflect.Type, path string, next step) site {
		next.from = t
		return site{typ: typ, way: append(slices.Clip(s.way), next), path: s.path + path, options: s.options}
	}
	var parts []site
	switch t.Kind() {
	case reflect.Pointer:
		parts = append(parts, part(t.Elem(), "", step{}))
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice || t.Len() > 0 {
			parts = append(parts, part(t.Elem(), "[]", step{}))
		}
	case reflect.Map:
		parts = append(parts, part(t.Elem(), ".*", step{}))
		if !isOpen(t.Key()) && t.Key().Kind() != reflect.Struct && t.Key().Kind() != reflect.Pointer {
			parts = append(parts, part(t.Key(), ".*", step{key: true}))
		}
	case reflect.Struct:
		for _, f := range fieldsOf(t) {
			p := part(f.typ, keyStep(f.name), step{field: f.index})
			if p.options, p.inlined = f.options, f.inlined; f.inlined {
				p.path = s.path
			}
			parts = append(parts, p)
		}
	}
	return parts
}

// A field is one that encoding/json reads and writes, or an embedded struct with such.
type field struct {
	index         int
	typ           reflect.Type
	name, options string
	inlined       bool
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for i := range t.NumField() {
		f := t.Field(i)
		tag := f.Tag.Get("json")
		// The fields of an unexported embedded struct can be set; a pointer to one cannot.
		if tag == "-" || !f.IsExported() && (!f.Anonymous || f.Type.Kind() != reflect.Struct) {
			continue
		}
		name, options, _ := strings.Cut(tag, ",")
		target := f.Type
		if target.Kind() == reflect.Pointer {
			target = target.Elem()
		}
		inlined := f.Anonymous && name == "" && target.Kind() == reflect.Struct
		if name == "" {
			name = f.Name
		}
		fields = append(fields, field{i, f.Type, name, options, inlined})
	}
	return fields
}

// keyStep spells a key as the command's paths do. The harness is built without the
// command's packages.
func keyStep(key string) string {
	for _, r := range key {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-", r) {
			return "[" + strconv.Quote(key) + "]"
		}
	}
	return "." + key
}
