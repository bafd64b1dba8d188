package model

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Record is the value of a message. A value within it is nil for unset, a bool,
// int64, uint64, float32, float64, string, []byte or time.Time, a []any for a list,
// an []Entry for a map, or a Record.
type Record map[*Field]any

// An Entry is a key of a map and its value.
type Entry struct{ Key, Value any }

// Only returns a record of just these fields, set or not.
func (r Record) Only(fields ...*Field) Record {
	part := Record{}
	for _, f := range fields {
		part[f] = r[f]
	}
	return part
}

// IsZero reports whether v is what a t holds before anything is read into it.
func IsZero(t *Type, v any) bool {
	if v == nil || t.Kind == Optional || t.Kind == Open {
		return v == nil
	}
	switch v := v.(type) {
	case Record:
		for f, value := range v {
			if !IsZero(f.Type, value) {
				return false
			}
		}
		return true
	case []any:
		return len(v) == 0 || t.Len > 0 && !slices.ContainsFunc(v, func(item any) bool { return !IsZero(t.Elem, item) })
	case []Entry:
		return len(v) == 0
	case []byte:
		return len(v) == 0 || t.Len > 0 && strings.Trim(string(v), "\x00") == ""
	case time.Time:
		return v.IsZero()
	}
	return reflect.ValueOf(v).IsZero()
}

// Show writes a record for people. It leaves out zeros, except in the given fields.
func (m *Message) Show(r Record, always ...*Field) string {
	var parts []string
	for _, f := range m.Fields {
		if v := r[f]; !IsZero(f.Type, v) || slices.Contains(always, f) {
			text := f.Type.Show(v)
			if v == nil && f.Default != nil && !IsZero(f.Type.Bare(), f.Default) {
				text += " (so " + f.Type.Show(f.Default) + ")"
			}
			parts = append(parts, f.Name+": "+text)
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Show writes a value of type t for people.
func (t *Type) Show(v any) string {
	t = t.Bare()
	key, elem := t.Key, t.Elem
	if t.Kind == Open {
		key, elem = t, t
	}
	var parts []string
	switch v := v.(type) {
	case nil:
		return "unset"
	case Record:
		return t.Message.Show(v)
	case []any:
		for _, item := range v {
			parts = append(parts, elem.Show(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case []Entry:
		for _, entry := range v {
			parts = append(parts, key.Show(entry.Key)+": "+elem.Show(entry.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if t.Enum != nil && t.Enum.Holding(v) != nil {
		return t.Enum.Holding(v).Name
	}
	return Literal(v)
}

// Literal is [Text], with quotes around strings and bytes.
func Literal(v any) string {
	switch v.(type) {
	case string, []byte:
		return strconv.Quote(Text(v))
	}
	return Text(v)
}

// Text returns a scalar as text, a float by the fewest digits that identify it.
func Text(v any) string {
	switch v := v.(type) {
	case []byte:
		return string(v)
	case time.Time:
		return v.UTC().Format(time.RFC3339Nano)
	}
	return fmt.Sprint(v)
}
