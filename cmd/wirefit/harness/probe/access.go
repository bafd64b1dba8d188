package probe

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// put stores value at the end of the way from v, and makes what is missing on it. It
// copies all that it passes, so nothing that v shares is changed. The way leads through
// the first element of a slice. A map is left with one entry.
func put(v reflect.Value, way []step, value reflect.Value) {
	t := v.Type()
	if len(way) == 0 {
		v.Set(value.Convert(t))
		return
	}
	next, rest := way[0], way[1:]
	switch v.Kind() {
	case reflect.Struct:
		put(v.Field(next.field), rest, value)
	case reflect.Pointer:
		target := reflect.New(t.Elem())
		if !v.IsNil() {
			target.Elem().Set(v.Elem())
		}
		v.Set(target)
		put(v.Elem(), rest, value)
	case reflect.Slice:
		n := max(v.Len(), 1)
		elements := reflect.MakeSlice(t, n, n)
		reflect.Copy(elements, v)
		v.Set(elements)
		put(v.Index(0), rest, value)
	case reflect.Array:
		put(v.Index(0), rest, value)
	case reflect.Map:
		key, element := ordinary(t.Key(), 0), empty(t.Elem())
		if v.Len() > 0 {
			k, e := firstEntry(v)
			key.Set(k)
			element.Set(e)
		} else if next.key {
			element = ordinary(t.Elem(), 1)
		}
		if next.key {
			put(key, rest, value)
		} else {
			put(element, rest, value)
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

// follow goes along the way from v as far as it exists, and counts the steps taken.
func follow(v reflect.Value, way []step) (end reflect.Value, steps int) {
	for i, next := range way {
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
	return v, len(way)
}

const null = "null"

// showIn shows the site's value in root, or nothing if the way there is broken.
func (s site) showIn(root reflect.Value, zoned bool) string {
	end, steps := follow(root, s.way)
	if slices.ContainsFunc(s.way[steps:], func(left step) bool { return left.from.Kind() != reflect.Pointer }) {
		return ""
	}
	return show(end, zoned)
}

// show gives two values the same text if an edge has survived from one to the other.
// So a number's type does not show, nor what a struct or a collection holds, nor a
// time's zone unless zoned is set.
func show(v reflect.Value, zoned bool) string {
	switch kind := v.Kind(); {
	case v.Type() == timeType:
		t := v.Interface().(time.Time)
		if !zoned {
			t = t.UTC()
		}
		return strconv.Quote(t.Format(time.RFC3339Nano))
	case v.Type() == numberType:
		return clip(v.String())
	case kind == reflect.String:
		return clip(strings.NewReplacer(`\xed\xa0\x80`, `\ud800`, "\uFFFD", `\ufffd`).Replace(strconv.Quote(v.String())))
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
		return show(v.Elem(), zoned)
	case kind == reflect.Slice:
		return showCollection(v, "[", "]")
	case kind == reflect.Map:
		return showCollection(v, "{", "}")
	case kind == reflect.Array:
		return "[…]"
	}
	return "{…}"
}

func showCollection(v reflect.Value, left, right string) string {
	switch {
	case v.IsNil():
		return null
	case v.Len() == 0:
		return left + right
	}
	return left + "…" + right
}

// clip bounds a text, as some codecs quote their whole input in an error.
func clip(text string) string {
	const limit = 300
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
