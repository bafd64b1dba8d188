package probe

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// setAt stores value at the location that steps lead to from v, creating any missing
// pointers, elements and entries. It copies every container on the path, so values that
// share memory with v do not change. In a slice it uses the first element, and a map is
// reduced to one entry.
func setAt(v reflect.Value, steps []step, value reflect.Value) {
	t := v.Type()
	if len(steps) == 0 {
		v.Set(value.Convert(t))
		return
	}
	next, rest := steps[0], steps[1:]
	switch v.Kind() {
	case reflect.Struct:
		setAt(v.Field(next.field), rest, value)
	case reflect.Pointer:
		target := reflect.New(t.Elem())
		if !v.IsNil() {
			target.Elem().Set(v.Elem())
		}
		v.Set(target)
		setAt(v.Elem(), rest, value)
	case reflect.Slice:
		n := max(v.Len(), 1)
		elements := reflect.MakeSlice(t, n, n)
		reflect.Copy(elements, v)
		v.Set(elements)
		setAt(v.Index(0), rest, value)
	case reflect.Array:
		setAt(v.Index(0), rest, value)
	case reflect.Map:
		key, element := typical(t.Key(), 0), empty(t.Elem())
		if v.Len() > 0 {
			k, e := firstEntry(v)
			key.Set(k)
			element.Set(e)
		} else if next.key {
			element = typical(t.Elem(), 1)
		}
		if next.key {
			setAt(key, rest, value)
		} else {
			setAt(element, rest, value)
		}
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, element)
	}
}

// firstEntry returns the same entry of a map on every run.
func firstEntry(m reflect.Value) (key, element reflect.Value) {
	first := sortedEntries(m)[0]
	return first.key, first.element
}

type entry struct {
	key, element reflect.Value
	text         string // of the key
}

func sortedEntries(m reflect.Value) []entry {
	entries := make([]entry, 0, m.Len())
	for key, element := range m.Seq2() {
		entries = append(entries, entry{key, element, fmt.Sprint(key)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	return entries
}

// copyOf returns a shallow copy that can be set.
func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// follow takes as many of the steps from v as exist, and returns where it ended and how
// many it took.
func follow(v reflect.Value, steps []step) (end reflect.Value, taken int) {
	for i, next := range steps {
		switch kind := v.Kind(); {
		case kind == reflect.Struct:
			v = v.Field(next.field)
		case kind == reflect.Pointer && !v.IsNil():
			v = v.Elem()
		case kind == reflect.Pointer, v.Len() == 0:
			return v, i
		case kind == reflect.Map && next.key:
			v, _ = firstEntry(v)
		case kind == reflect.Map:
			_, v = firstEntry(v)
		default:
			v = v.Index(0)
		}
	}
	return v, len(steps)
}

const null = "null"

// formatIn formats the value at this location in root. It returns "" if an element or a
// map entry on the path is missing.
func (l location) formatIn(root reflect.Value, withZone bool) string {
	end, taken := follow(root, l.steps)
	if slices.ContainsFunc(l.steps[taken:], func(left step) bool { return left.from.Kind() != reflect.Pointer }) {
		return ""
	}
	return formatValue(end, withZone)
}

// formatValue returns the text by which a value is compared before and after a round trip.
// The text leaves out what an edge value does not test: a number's type, the contents of a
// struct or a collection, and a time's zone unless withZone is set.
func formatValue(v reflect.Value, withZone bool) string {
	switch kind := v.Kind(); {
	case v.Type() == timeType:
		t := v.Interface().(time.Time)
		if !withZone {
			t = t.UTC()
		}
		return strconv.Quote(t.Format(time.RFC3339Nano))
	case v.Type() == numberType:
		return fmt.Sprintf("%.*s", maxTextLength, v.String())
	case kind == reflect.String:
		quoted := strings.NewReplacer(`\xed\xa0\x80`, `\ud800`, "\uFFFD", `\ufffd`).Replace(strconv.Quote(v.String()))
		return fmt.Sprintf("%.*s", maxTextLength, quoted)
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	case kind == reflect.Pointer, kind == reflect.Interface:
		if v.IsNil() {
			return null
		}
		return formatValue(v.Elem(), withZone)
	case kind == reflect.Slice:
		return formatCollection(v, "[", "]")
	case kind == reflect.Map:
		return formatCollection(v, "{", "}")
	case kind == reflect.Array:
		return "[…]"
	}
	return "{…}"
}

func formatCollection(v reflect.Value, left, right string) string {
	switch {
	case v.IsNil():
		return null
	case v.Len() == 0:
		return left + right
	}
	return left + "…" + right
}
