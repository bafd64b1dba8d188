package msgpack

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A field is a struct field as its tags describe it.
type field struct {
	typeinfo.Field
	omitEmpty, omitZero bool
	placeholder         bool // it is hidden, and only keeps its place in an array

	partly *layout // of an embedded struct some of whose fields are shadowed
}

// A layout is how a struct is written, and by what other names it is read.
type layout struct {
	fields  []field
	others  []field // a later one never replaces an earlier, nor any of fields
	asArray bool
}

// layout returns the layout of the struct t. None of its names leads to a field that is not written.
func (c *Codec) layout(t reflect.Type) layout {
	l := c.unfilteredLayout(t)
	if !c.config.Vmihailenco {
		l.others = c.writtenOf(t, l.others)
	}
	return l
}

// unfilteredLayout is layout with every name that a field has had. Its lists must not be changed.
func (c *Codec) unfilteredLayout(t reflect.Type) layout {
	l, ok := c.layouts.Load(t)
	if !ok {
		l, _ = c.layouts.LoadOrStore(t, c.newLayout(t))
	}
	return l.(layout)
}

func (c *Codec) newLayout(t reflect.Type) layout {
	old := c.vmihailencoLayout(t, nil)
	if c.config.Vmihailenco {
		old.asArray = old.asArray || c.config.StructAsArray
		return old
	}
	var l layout
	if old.asArray {
		// The marker comes from vmihailenco, so the positions in the array must match that library's.
		for _, f := range old.fields {
			f.Name, f.placeholder = cmp.Or(ownName(f.Go), f.Go.Name), isHidden(f)
			l.fields = append(l.fields, f)
		}
	} else {
		for _, f := range typeinfo.Fields(t, c.namer(t)) {
			options := optionsOf(f.Go)
			l.fields = append(l.fields, field{
				Field: f, omitEmpty: slices.Contains(options, "omitempty"), omitZero: slices.Contains(options, "omitzero"),
			})
		}
	}
	l.asArray = old.asArray || c.config.StructAsArray
	known := slices.Concat(old.fields, old.others)
	l.others = slices.DeleteFunc(slices.Clone(known), isHidden)
	for _, f := range l.fields {
		byMsgp, _ := splitTag(f.Go, "msg")
		for _, f.Name = range []string{f.Go.Name, cmp.Or(byMsgp, f.Go.Name)} {
			// In old data, a hidden field's name must not lead to another field.
			taken := slices.ContainsFunc(known, func(other field) bool { return other.Name == f.Name })
			if !f.placeholder && !taken && f.Name != "-" {
				l.others = append(l.others, f)
			}
		}
	}
	return l
}

// namer returns the names for the fields of t. An embedded struct with marshaling methods
// is a field with the name of its type if t overrides those, or if it has no fields to
// promote.
func (c *Codec) namer(t reflect.Type) typeinfo.Namer {
	overrides := c.overridesMethods(t)
	return c.conversions.Namer(func(sf reflect.StructField) (name string, hidden bool) {
		name, hidden = nameOf(sf)
		if inner := typeinfo.Indirect(sf.Type); name == "" && sf.Anonymous && inner.Kind() == reflect.Struct &&
			findMethod(inner, marshalMethods) != nil && (overrides || inner.Size() > 0 && !typeinfo.HasData(inner)) {
			name = sf.Name
		}
		return name, hidden
	})
}

var tagKeys = [...]string{"msgpack", "msg", "json"}

// nameOf applies the first tag that names the field or hides it.
func nameOf(sf reflect.StructField) (name string, hidden bool) {
	for _, key := range tagKeys {
		name, _ := splitTag(sf, key)
		if name == "-" && (key != "json" || sf.Tag.Get(key) == "-") {
			return "", true
		}
		if name != "" {
			return name, false
		}
	}
	return "", false
}

func ownName(sf reflect.StructField) string {
	name, _ := nameOf(sf)
	return name
}

func optionsOf(sf reflect.StructField) []string {
	for _, key := range tagKeys {
		if _, ok := sf.Tag.Lookup(key); ok {
			_, options := splitTag(sf, key)
			return options
		}
	}
	return nil
}

func splitTag(sf reflect.StructField, key string) (name string, options []string) {
	if key != "msgpack" {
		parts := strings.Split(sf.Tag.Get(key), ",")
		return parts[0], parts[1:]
	}
	name, options = vmihailencoTag(sf)
	if first, _, _ := strings.Cut(sf.Tag.Get(key), ","); name == "" && !strings.Contains(first, "alias:") {
		name = strings.TrimSpace(first) // such as dc:title, which to vmihailenco is an option
	}
	return name, options
}

// vmihailencoTag reads a msgpack tag by that library's grammar: spaces around a part do
// not count, a name may be in single quotes, and key:value is an option even in the first
// place.
func vmihailencoTag(sf reflect.StructField) (name string, options []string) {
	tag, quoted := strings.CutPrefix(sf.Tag.Get("msgpack"), "'")
	if quoted {
		name, tag, _ = strings.Cut(tag, "'")
	}
	for part := range strings.SplitSeq(tag, ",") {
		options = append(options, strings.TrimSpace(part))
	}
	if quoted || strings.Contains(options[0], ":") {
		return name, options
	}
	return options[0], options[1:]
}

// hides reports whether the tags exclude a field.
func (c *Codec) hides(sf reflect.StructField) bool {
	if c.config.Vmihailenco {
		name, _ := vmihailencoTag(sf)
		return name == "-"
	}
	_, hidden := nameOf(sf)
	return hidden
}

// isHidden reports whether this package's own rules keep input from a field.
func isHidden(f field) bool {
	hidden := func(sf reflect.StructField) bool {
		_, hidden := nameOf(sf)
		return hidden || !sf.IsExported() && typeinfo.Indirect(sf.Type).Kind() != reflect.Struct
	}
	return hidden(f.Go) || slices.ContainsFunc(f.Within, hidden)
}

// vmihailencoLayout follows that library's rules, for the struct t that the
// embedded fields in within lead to. It goes through the fields once, in order,
// so whether an embedded struct is inlined depends only on those before it.
func (c *Codec) vmihailencoLayout(t reflect.Type, within []reflect.StructField) (l layout) {
	omitAll := false
	for sf := range t.Fields() {
		name, options := vmihailencoTag(sf)
		has := func(option string) bool { return slices.Contains(options, option) }
		if sf.Name == "_msgpack" {
			l.asArray, omitAll = has("as_array") || has("asArray"), has("omitempty")
		}
		if name == "-" || !sf.IsExported() && !sf.Anonymous {
			continue
		}
		f := field{
			Field:     typeinfo.Field{Name: cmp.Or(name, sf.Name), Go: sf, Within: within},
			omitEmpty: omitAll || has("omitempty"), omitZero: has("omitzero"),
		}
		if sf.Anonymous && !has("noinline") && !c.conversions.Embeds(sf) && c.inline(&l, f, has("inline")) {
			l.others = append(l.others, f)
			continue
		}
		// Of two fields with one name both are written, and the later is read.
		l.fields = append(l.fields, f)
		for _, option := range options {
			if alias, ok := strings.CutPrefix(option, "alias:"); ok {
				f.Name = alias
				l.others = append(l.others, f)
			}
		}
	}
	return l
}

// inline adds to l the fields of an embedded struct, unless it has methods or one
// of its names is taken. When forced, it adds those whose names are not.
func (c *Codec) inline(l *layout, embedded field, force bool) bool {
	t := typeinfo.Indirect(embedded.Go.Type)
	recurs := slices.ContainsFunc(embedded.Within, func(sf reflect.StructField) bool { return typeinfo.Indirect(sf.Type) == t })
	if t.Kind() != reflect.Struct || recurs || !force && hasMethods(t) {
		return false
	}
	taken := func(f field) bool {
		sameName := func(other field) bool { return other.Name == f.Name }
		return slices.ContainsFunc(l.fields, sameName) || slices.ContainsFunc(l.others, sameName)
	}
	inner := c.vmihailencoLayout(t, append(slices.Clip(embedded.Within), embedded.Go)).fields
	if !force && slices.ContainsFunc(inner, taken) {
		return false
	}
	l.fields = append(l.fields, slices.DeleteFunc(inner, taken)...)
	return true
}
