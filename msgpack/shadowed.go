package msgpack

import (
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A field may be read by the name that vmihailenco gives it, and an embedded struct as a
// whole. Neither may lead to a field that another shadows: that is how programs keep input
// from a field of a type that they embed.

// writtenOf returns those of the fields, which lie within root, that root writes. An
// embedded struct of which it writes only a part gets a layout of that part.
func (c *Codec) writtenOf(root reflect.Type, fields []field) (kept []field) {
	written := c.unfilteredLayout(root).fields
	for _, f := range fields {
		if !c.writes(written, f.Index()) {
			var some bool
			if f, some = c.writtenPart(root, written, f); !some {
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}

// writes reports whether the field at a path is one of those written, or is written with one.
func (c *Codec) writes(written []field, path []int) bool {
	return slices.ContainsFunc(written, func(f field) bool {
		index := f.Index()
		if f.placeholder || !startsWith(path, index) {
			return false
		}
		return len(path) == len(index) || c.writes(c.unfilteredLayout(typeinfo.Indirect(f.Go.Type)).fields, path[len(index):])
	})
}

// writtenPart returns f, which is not written itself, if it embeds fields that are.
func (c *Codec) writtenPart(root reflect.Type, written []field, f field) (part field, some bool) {
	t := typeinfo.Indirect(f.Go.Type)
	if !f.Go.Anonymous || t.Kind() != reflect.Struct {
		return f, false
	}
	l, all := c.unfilteredLayout(t), true
	l.fields, l.others = slices.Clone(l.fields), slices.Clone(l.others)
	for _, list := range [][]field{l.fields, l.others} {
		for i := range list {
			list[i].Within = slices.Concat(f.Within, []reflect.StructField{f.Go}, list[i].Within)
		}
	}
	for i, inner := range l.fields {
		ok := inner.placeholder || c.writes(written, inner.Index())
		l.fields[i].placeholder, all, some = inner.placeholder || !ok, all && ok, some || ok
	}
	if all || !some || c.isWhole(t) {
		return f, all
	}
	l.others, f.partly = c.writtenOf(root, l.others), &l
	return f, true
}

func startsWith(path, prefix []int) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
