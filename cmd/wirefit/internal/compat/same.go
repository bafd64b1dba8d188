package compat

import (
	"math/big"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// This file says whether a value that was read means what was written.

func (t transfer) sameField(field *model.Field, written any, match *model.Field, read any) bool {
	if match == nil {
		return model.IsZero(field.Type, written)
	}
	if written == nil && field.Default != nil {
		// Code that asks an unset field for its value gets the default.
		switch {
		case read == nil && match.Default != nil:
			return t.sameDefault(field, match)
		case match.Type.Kind < model.Struct && !model.IsZero(field.Type.Bare(), field.Default):
			written = field.Default
		}
	}
	return t.same(field.Type, written, match.Type, read)
}

func (t transfer) same(wt *model.Type, w any, rt *model.Type, r any) bool {
	switch {
	case w == nil:
		return model.IsZero(rt, r)
	case r == nil:
		return isMany(wt) && model.IsZero(wt, w)
	case (isMany(wt) || isMany(rt)) && model.IsZero(wt, w) && model.IsZero(rt, r):
		return true
	case wt.Kind == model.Optional:
		return t.same(wt.Elem, w, rt, r)
	case rt.Kind == model.Optional:
		return t.same(wt, w, rt.Elem, r)
	}
	if written, read := entries(wt, w), entries(rt, r); wt.Kind == model.Map || rt.Kind == model.Map || isEntries(w) {
		return written != nil && t.sameItems(written, read)
	}
	if isList(w) || isList(r) {
		return t.sameItems(items(wt, w), items(rt, r))
	}
	if record, ok := w.(model.Record); ok {
		return t.sameRecord(wt.Message, record, rt.Message, r)
	}
	return sameScalar(wt.Enum, w, rt.Enum, r)
}

func isMany(t *model.Type) bool { return t.Kind == model.List || t.Kind == model.Map }

func isList(v any) bool { _, ok := v.([]any); return ok }

func isEntries(v any) bool { _, ok := v.([]model.Entry); return ok }

// A typed is a value with its type.
type typed struct {
	of    *model.Type
	value any
}

func (t transfer) sameItems(written, read []typed) bool {
	return slices.EqualFunc(written, read, func(w, r typed) bool { return t.same(w.of, w.value, r.of, r.value) })
}

// items returns those of a list, or else the value alone.
func items(of *model.Type, v any) (all []typed) {
	list, ok := v.([]any)
	if !ok {
		return []typed{{of, v}}
	}
	if of.Kind != model.Open {
		of = of.Elem
	}
	for _, item := range list {
		all = append(all, typed{of, item})
	}
	return all
}

// entries returns keys and values in turn, of a map or of messages that act as its
// entries. It returns nil for anything else.
func entries(of *model.Type, v any) []typed {
	all := []typed{}
	if list, ok := v.([]model.Entry); ok {
		key, value := of.Key, of.Elem
		if of.Kind == model.Open {
			key, value = of, of
		}
		for _, entry := range list {
			all = append(all, typed{key, entry.Key}, typed{value, entry.Value})
		}
		return all
	}
	for _, item := range items(of, v) {
		record, ok := item.value.(model.Record)
		key, value := entryFields(item.of.Bare().Message)
		if !ok || key == nil {
			return nil
		}
		for f, held := range record {
			if f != key && f != value && !model.IsZero(f.Type, held) {
				return nil
			}
		}
		all = append(all, entryPart(key, record), entryPart(value, record))
	}
	return all
}

// entryPart gives an unset key or value the meaning that it has in a map.
func entryPart(f *model.Field, r model.Record) typed {
	switch {
	case r[f] != nil:
		return typed{f.Type, r[f]}
	case f.Type.Bare().Kind == model.Struct:
		return typed{f.Type, model.Record{}}
	}
	return typed{f.Type, f.Default}
}

func (t transfer) sameRecord(wm *model.Message, w model.Record, rm *model.Message, r any) bool {
	if data, ok := r.([]byte); ok && t.format == model.Proto {
		own, err := wm.Codec.Write(t.format, w)
		return err == nil && string(own) == string(data)
	}
	read, ok := r.(model.Record)
	if !ok || wm != rm && wm.Name != rm.Name && isTime(wm) && isTime(rm) {
		return false
	}
	matches := t.pairing(wm, rm)
	for f, value := range w {
		// What only one message requires is reported there.
		if match := matches[f]; (match != nil || !f.Required) && !t.sameField(f, value, match, read[match]) {
			return false
		}
	}
	return true
}

// isTime recognizes the two messages that have the same fields but different meanings.
func isTime(m *model.Message) bool {
	return m.Builtin && (strings.HasSuffix(m.Name, ".Timestamp") || strings.HasSuffix(m.Name, ".Duration"))
}

func sameScalar(we *model.Enum, w any, re *model.Enum, r any) bool {
	if _, ok := r.(model.Record); ok || isEntries(r) {
		return false
	}
	if re != nil && re.Closed && re.Holding(r) == nil && re != we {
		return false
	}
	var written, read *model.Constant
	if we != nil {
		written = we.Holding(w)
	}
	if re != nil {
		read = re.Holding(r)
	}
	switch {
	case written != nil && re != nil:
		if match := matchOf(written, we, re); match != nil {
			return equal(match.Value, r)
		}
		// The reader has no name for it, unless as an alias.
		return equal(w, r) && (read == nil || we.Named(read.Name) != nil && equal(we.Named(read.Name).Value, w))
	case written != nil && r == written.Name, read != nil && we == nil && w == read.Name:
		return true
	}
	return equal(w, r)
}

// equal compares scalars by their text, or by their numeric value.
func equal(a, b any) bool {
	x, y := number(a), number(b)
	return model.Text(a) == model.Text(b) || x != nil && y != nil && x.Cmp(y) == 0
}

// number returns nil for what is not a finite number or a bool.
func number(v any) *big.Rat {
	switch v := v.(type) {
	case bool:
		if v {
			return big.NewRat(1, 1)
		}
		return new(big.Rat)
	case int64:
		return new(big.Rat).SetInt64(v)
	case uint64:
		return new(big.Rat).SetUint64(v)
	case float32:
		return new(big.Rat).SetFloat64(float64(v))
	case float64:
		return new(big.Rat).SetFloat64(v)
	}
	return nil
}
