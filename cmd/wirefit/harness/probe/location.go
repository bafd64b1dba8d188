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
	maxSteps     = 24
	maxLocations = 20_000
)

// A location is a place in a type: a field, the target of a pointer, or the elements, keys
// or values of a collection.
type location struct {
	typ     reflect.Type
	steps   []step // from the root
	path    string
	options string // of the JSON tag of the last field on the path
	inlined bool   // embedded, so that it has no key of its own
}

// A step leads from a value of type from to a part of it.
type step struct {
	from  reflect.Type
	field int  // of a struct
	key   bool // to a map's key instead of its value
}

// locationsFor lists the locations in root that can hold the edge. One of each combination
// of type and tag options comes first, then the rest, each in breadth-first order.
func locationsFor(e Edge, root reflect.Type) []location {
	type category struct {
		typ, parent reflect.Type
		options     string
	}
	var first, rest []location
	seen := map[category]bool{}
	queue := []location{{typ: root, path: "$"}}
	for i := 0; i < len(queue); i++ {
		l := queue[i]
		if l.typ == rawType { // codecs pass raw JSON through, and may reformat it
			continue
		}
		if len(queue) < maxLocations && len(l.steps) < maxSteps {
			queue = append(queue, l.children()...)
		}
		if len(e.cases(l.typ)) == 0 || l.inlined && l.typ != timeType {
			continue
		}
		v := category{typ: l.typ, options: l.options}
		if n := len(l.steps); n > 0 && l.steps[n-1].from.Kind() != reflect.Struct {
			v.parent = l.steps[n-1].from
		}
		if seen[v] {
			rest = append(rest, l)
		} else {
			first, seen[v] = append(first, l), true
		}
	}
	all := slices.Concat(first, rest)
	return all[:min(len(all), maxFields)]
}

// children returns the locations one step deeper. A recursive type is entered once.
func (l location) children() []location {
	t := l.typ
	if slices.ContainsFunc(l.steps, func(earlier step) bool { return earlier.from == t }) {
		return nil
	}
	child := func(typ reflect.Type, path string, next step) location {
		next.from = t
		return location{typ: typ, steps: append(slices.Clip(l.steps), next), path: l.path + path, options: l.options}
	}
	var children []location
	switch t.Kind() {
	case reflect.Pointer:
		children = append(children, child(t.Elem(), "", step{}))
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice || t.Len() > 0 {
			children = append(children, child(t.Elem(), "[]", step{}))
		}
	case reflect.Map:
		children = append(children, child(t.Elem(), ".*", step{}))
		if !isAny(t.Key()) && t.Key().Kind() != reflect.Struct && t.Key().Kind() != reflect.Pointer {
			children = append(children, child(t.Key(), ".*", step{key: true}))
		}
	case reflect.Struct:
		for _, f := range fieldsOf(t) {
			c := child(f.typ, keyStep(f.name), step{field: f.index})
			if c.options, c.inlined = f.options, f.inlined; f.inlined {
				c.path = l.path
			}
			children = append(children, c)
		}
	}
	return children
}

// A field is a struct field that encoding/json reads and writes, or an embedded struct
// that may contain such fields.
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

// keyStep formats a key as jsonwalk.KeyStep does. The harness cannot import that, because
// it is built without the command's packages.
func keyStep(key string) string {
	for _, r := range key {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-", r) {
			return "[" + strconv.Quote(key) + "]"
		}
	}
	return "." + key
}
