package json_test

// This file restates the list in reference.go of what the library may hand to
// encoding/json. It shares no code with the library, so that the list cannot
// grow unnoticed. No type in values.Dynamic is on it.

import (
	"encoding"
	std "encoding/json"
	"iter"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// rareToEncode reports whether encoding v may involve the reference.
func rareToEncode(v any) bool {
	return slices.ContainsFunc(reachable(v), func(t reflect.Type) bool {
		return rareType(t, reflect.TypeFor[encoding.TextMarshaler]()) ||
			t.Kind() == reflect.Interface && hasMethod(t, "MarshalJSON", "MarshalText", "AppendText")
	})
}

// rareToDecode reports whether decoding input into v may involve the reference.
func rareToDecode(v any, input []byte) bool {
	return slices.ContainsFunc(reachable(v), func(t reflect.Type) bool {
		return rareType(t, reflect.TypeFor[encoding.TextUnmarshaler]()) || rareTarget(t) || rareInput(t, input)
	})
}

func rareIndent(indent [2]string) bool { return strings.Trim(indent[0]+indent[1], " \t") != "" }

// reachable returns the type of v and all types within it.
func reachable(v any) []reflect.Type {
	if v == nil {
		return nil
	}
	types := []reflect.Type{reflect.TypeOf(v)}
	add := func(t reflect.Type) {
		if !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	for i := 0; i < len(types); i++ { //nolint:intrange // The list grows as it is read.
		switch t := types[i]; t.Kind() {
		case reflect.Map:
			add(t.Key())
			add(t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			add(t.Elem())
		case reflect.Struct:
			for _, f := range visibleFields(t) {
				add(f.Type)
			}
		}
	}
	return types
}

func visibleFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		return !f.IsExported() && !f.Anonymous || f.Tag.Get("json") == "-"
	})
}

func hasMethod(t reflect.Type, names ...string) bool {
	if t.Kind() != reflect.Interface && t.Kind() != reflect.Pointer {
		t = reflect.PointerTo(t)
	}
	return t.NumMethod() > 0 && slices.ContainsFunc(names, func(name string) bool {
		_, ok := t.MethodByName(name)
		return ok
	})
}

func unmarshals(t reflect.Type) bool { return hasMethod(t, "UnmarshalJSON", "UnmarshalText") }

func isInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr }

// rareType covers both directions. text is the interface that makes a map key.
func rareType(t, text reflect.Type) bool {
	if referenceIsV2 && t != reflect.TypeFor[std.Number]() && t != reflect.TypeFor[*std.Number]() &&
		hasMethod(t, "MarshalJSONTo", "UnmarshalJSONFrom") {
		return true
	}
	switch t.Kind() {
	case reflect.Map:
		key := t.Key()
		return key.Kind() == reflect.Pointer || key.Kind() == reflect.Interface ||
			key.Kind() != reflect.String && !isInteger(key) && !reflect.PointerTo(key).Implements(text)
	case reflect.Struct:
		return slices.ContainsFunc(visibleFields(t), func(f reflect.StructField) bool {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			return referenceIsV2 && rareTag(f) || !f.IsExported() && name != "" && reflect.PointerTo(f.Type).NumMethod() > 0
		})
	}
	return false
}

func rareTag(f reflect.StructField) bool {
	tag := f.Tag.Get("json")
	return strings.ContainsAny(tag, "'\"`\\") || slices.ContainsFunc(optionsOf(f), func(option string) bool {
		return option == "embed" || strings.ContainsFunc(option, func(c rune) bool { return !unicode.IsLetter(c) })
	})
}

func optionsOf(f reflect.StructField) []string { return strings.Split(f.Tag.Get("json"), ",")[1:] }

func isQuoted(f reflect.StructField) bool { return slices.Contains(optionsOf(f), "string") }

func rareTarget(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		return t.Name() != "" && unmarshals(t.Elem())
	case reflect.Map:
		return hasMethod(t.Key(), "UnmarshalJSON") && hasMethod(t.Key(), "UnmarshalText")
	case reflect.Struct:
		return t.Name() == "" && unmarshals(t) || slices.ContainsFunc(visibleFields(t), func(f reflect.StructField) bool {
			base := f.Type
			if base.Kind() == reflect.Pointer {
				base = base.Elem()
			}
			composite := base.Kind() > reflect.Float64 && base != f.Type
			return !f.IsExported() && base != f.Type ||
				isQuoted(f) && (unmarshals(base) || base.Kind() == reflect.String || referenceIsV2 && composite)
		})
	}
	return false
}

var (
	plainLiteral = regexp.MustCompile(`^\s*:\s*(null|"(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)")`)
	date         = regexp.MustCompile(`^\d{4}-\d\d-`)
)

// rareInput looks for spellings that are rare in a t. It looks anywhere in the
// input, and so errs on the side of yes.
func rareInput(t reflect.Type, input []byte) bool {
	var rare func(s inputString) bool
	switch {
	case t == reflect.TypeFor[time.Time]() || t.Kind() == reflect.Interface:
		rare = func(s inputString) bool { return s.escaped && date.MatchString(s.text) }
	case t.Kind() == reflect.Map && isInteger(t.Key()):
		rare = func(s inputString) bool { return s.text == "null" }
	case t.Kind() == reflect.Struct:
		quoted := slices.DeleteFunc(visibleFields(t), func(f reflect.StructField) bool { return !isQuoted(f) })
		if len(quoted) == 0 {
			return false
		}
		rare = func(s inputString) bool {
			return slices.ContainsFunc(quoted, s.names) && !plainLiteral.Match(s.after)
		}
	default:
		return false
	}
	for s := range stringsIn(input) {
		if rare(s) {
			return true
		}
	}
	return false
}

// An inputString is a key or a string value.
type inputString struct {
	text    string
	escaped bool
	after   []byte
}

func (s inputString) names(f reflect.StructField) bool {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return strings.EqualFold(s.text, f.Name) || name != "" && strings.EqualFold(s.text, string([]rune(name)))
}

func stringsIn(input []byte) iter.Seq[inputString] {
	return func(yield func(inputString) bool) {
		start, escaped := -1, false
		for i := 0; i < len(input); i++ {
			switch {
			case input[i] == '\\':
				escaped = true
				i++
			case input[i] == '"' && start < 0:
				start, escaped = i, false
			case input[i] == '"':
				s := inputString{string(input[start+1 : i]), escaped, input[i+1:]}
				if escaped && std.Unmarshal(input[start:i+1], &s.text) != nil || !yield(s) {
					return
				}
				start = -1
			}
		}
	}
}
