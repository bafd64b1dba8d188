// Package estimate tells how much memory input will take, for the values that a codec
// hands to another decoder and so cannot count as it goes.
package estimate

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/prototag/tagform"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A Shape is what a type holds, as far as memory goes.
type Shape struct {
	Elem     Slot            // of a list, or the value of a map
	IsMap    bool            // each key of an object makes an Elem
	ByName   map[string]Slot // the fields of a struct, by [Fold] of their names
	ByNumber map[int32]Slot  // those of a Protobuf message

	v2      namesV2
	inOrder []Slot // all the fields of a struct
	wraps   bool   // its methods may decode the whole value into one of those, as an Optional[T] does
}

// Element returns the place for an element of an array.
func (s *Shape) Element(index int) Slot {
	return s.find(func(s *Shape) Slot {
		if index < len(s.inOrder) && !s.wraps {
			return s.inOrder[index]
		}
		return s.Elem
	})
}

// Member returns the place for the value of a key.
func (s *Shape) Member(key string) Slot {
	return s.find(func(s *Shape) Slot {
		if s.IsMap {
			return s.Elem
		}
		if slot, ok := s.v2.exact[key]; ok || s.ByName == nil {
			return slot
		}
		slot, ok := s.ByName[key]
		if !ok {
			slot = s.ByName[Fold(key)]
		}
		return s.v2.inexact(key, slot)
	})
}

// find returns the place in s or, if s wraps its fields, the largest in any of those.
func (s *Shape) find(place func(*Shape) Slot) Slot {
	slot := place(s)
	if !s.wraps || slot != (Slot{}) {
		return slot
	}
	for _, field := range s.inOrder {
		if field.Shape != nil {
			if inner := place(field.Shape); slot.Shape == nil && inner.Size >= slot.Size || inner.Size > slot.Size {
				slot = inner
			}
		}
	}
	return slot
}

// Opening returns what an object, or else an array, takes before its members.
func (s *Shape) Opening(object bool) uint64 {
	if object && s.IsMap {
		return 4 * s.Elem.Size // a map starts with a whole group of slots
	}
	return 0
}

// A Slot is a place for a value.
type Slot struct {
	Size   uint64 // what is allocated for each value that arrives there
	Shape  *Shape // nil for a scalar
	Packed bool   // in Protobuf, it is a list of numbers
	Width  int    // of each of those on the wire, or zero for varints

	field *typeinfo.Field // if it is one of a struct
}

// Fold returns the same for all names that differ only in case.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// Worthwhile reports whether input of the given size could exceed a memory limit, unless
// its elements take tens of kilobytes each. Smaller input needs no estimate.
func Worthwhile(size, limit int) bool { return limit > 0 && size > limit>>14 }

// Any is a place for any JSON value, as an empty interface is.
var Any = func() Slot {
	s := &Shape{IsMap: true}
	s.Elem = Slot{Size: 32, Shape: s}
	return Slot{Size: 16, Shape: s}
}()

var byType sync.Map // reflect.Type to *Shape

// OfType returns the Shape of a Go type, by its json tags and the protobuf tags of generated code.
func OfType(t reflect.Type) *Shape {
	known, ok := byType.Load(t)
	if !ok {
		known, _ = byType.LoadOrStore(t, shapes{}.slot(t).Shape)
	}
	return known.(*Shape)
}

type shapes map[reflect.Type]*Shape

// slot returns the Slot for a variable of type t. The size of the variable itself is
// counted with the value that contains it.
func (all shapes) slot(t reflect.Type) (slot Slot) {
	for hops := 0; t.Kind() == reflect.Pointer && hops < 8; hops++ {
		t = t.Elem()
		slot.Size += uint64(t.Size())
	}
	if t.Kind() == reflect.Interface {
		return Any
	}
	if slot.Shape = all[t]; slot.Shape != nil {
		return slot
	}
	s := new(Shape)
	all[t], slot.Shape = s, s
	switch t.Kind() {
	case reflect.Array:
		s.Elem = all.slot(t.Elem())
	case reflect.Slice:
		s.Elem = all.slot(t.Elem())
		s.Elem.Size += uint64(t.Elem().Size())
	case reflect.Map:
		s.Elem, s.IsMap = all.slot(t.Elem()), true
		s.Elem.Size += mem.MapCost(t.Key().Size(), t.Elem().Size(), 1, false)
	case reflect.Struct:
		all.fields(s, t)
	}
	return slot
}

func (all shapes) fields(s *Shape, t reflect.Type) {
	s.ByName, s.ByNumber = map[string]Slot{}, map[int32]Slot{}
	for _, f := range typeinfo.Fields(t, func(sf reflect.StructField) (string, bool) {
		name, _, _ := strings.Cut(sf.Tag.Get("json"), ",")
		return name, sf.Tag.Get("json") == "-"
	}) {
		slot := all.field(f)
		byMsgpack, _, _ := strings.Cut(f.Go.Tag.Get("msgpack"), ",")
		s.ByName[Fold(f.Name)], s.ByName[Fold(cmp.Or(byMsgpack, f.Name))] = slot, slot
	}
	s.v2 = all.namesV2(t)
	s.wraps = typeinfo.HasJSONMethods(t) || typeinfo.MarshalMsgpack.On(t)
	for sf := range t.Fields() {
		if s.wraps || sf.IsExported() {
			s.inOrder = append(s.inOrder, all.slot(sf.Type))
		}
		if wire, digits, ok := tagform.CutLong(sf.Tag.Get("protobuf")); ok {
			number, _ := strconv.ParseInt(digits, 10, 32)
			s.ByNumber[int32(number)] = all.numbered(sf.Type, wire)
		}
	}
}

// field returns the place for a field, with its share of the embedded pointers before it.
func (all shapes) field(f typeinfo.Field) Slot {
	slot := all.slot(f.Go.Type)
	slot.field = &f
	hops, _ := f.Route()
	for _, hop := range hops {
		slot.Size += uint64(hop.Struct.Size()) / uint64(hop.Struct.NumField())
	}
	return slot
}

// numbered returns the place for one occurrence of a Protobuf field.
func (all shapes) numbered(t reflect.Type, wire string) Slot {
	switch {
	case t.Kind() == reflect.Map:
		entry := &Shape{ByNumber: map[int32]Slot{2: all.slot(t.Elem())}}
		return Slot{Size: mem.MapCost(t.Key().Size(), t.Elem().Size(), 1, false), Shape: entry}
	case t.Kind() == reflect.Slice && !typeinfo.IsBytes(t):
		slot := all.slot(t.Elem())
		slot.Size, slot.Packed = slot.Size+uint64(t.Elem().Size()), wire != "bytes" && wire != "group"
		slot.Width = map[string]int{"fixed32": 4, "fixed64": 8}[wire]
		return slot
	}
	return all.slot(t)
}
