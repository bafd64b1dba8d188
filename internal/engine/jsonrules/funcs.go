package jsonrules

import (
	"reflect"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// A TypeSet holds the type arguments of a list of marshaling or unmarshaling functions. Equal
// lists give the same pointer, so plans outlive the functions. Nil is the empty set.
type TypeSet struct {
	rest *TypeSet
	last function
}

type function struct {
	typ     reflect.Type
	streams bool // it takes a Decoder or an Encoder, and not bytes
}

var typeSets sync.Map // from TypeSet to *TypeSet

func (s *TypeSet) functions() []function {
	if s == nil {
		return nil
	}
	return append(s.rest.functions(), s.last)
}

func (s *TypeSet) with(f function) *TypeSet {
	if slices.Contains(s.functions(), f) {
		return s
	}
	set, _ := typeSets.LoadOrStore(TypeSet{s, f}, &TypeSet{s, f})
	return set.(*TypeSet)
}

// Matches reports whether one of the functions is called for a value of type t.
func (s *TypeSet) Matches(t reflect.Type) bool {
	return slices.ContainsFunc(s.functions(), func(f function) bool { return f.matches(t) })
}

// Streams is Matches for the functions that can ask for their place in the document.
func (s *TypeSet) Streams(t reflect.Type) bool {
	return slices.ContainsFunc(s.functions(), func(f function) bool { return f.streams && f.matches(t) })
}

func (f function) matches(t reflect.Type) bool {
	switch f.typ.Kind() {
	case reflect.Interface:
		return reflect.PointerTo(t).Implements(f.typ)
	case reflect.Pointer:
		return reflect.PointerTo(t) == f.typ
	}
	return t == f.typ
}

// The standard Marshalers and Unmarshalers do not tell their types. So package json/v2
// records those of each list that it makes, for as long as that list lives.
var recorded sync.Map // from a weak pointer to *TypeSet

func record[List any](list *List, set *TypeSet) {
	key := weak.Make(list)
	recorded.Store(key, set)
	runtime.AddCleanup(list, func(key weak.Pointer[List]) { recorded.Delete(key) }, key)
}

// typesOf returns what was recorded for a list, which may be nil.
func typesOf[List any](list *List) (set *TypeSet, known bool) {
	if list == nil {
		return nil, true
	}
	found, known := recorded.Load(weak.Make(list))
	set, _ = found.(*TypeSet)
	return set, known
}

// RecordFunc notes that a list is one function for the type T, and returns the list.
func RecordFunc[T, List any](list *List, streams bool) *List {
	record(list, (*TypeSet)(nil).with(function{reflect.TypeFor[T](), streams}))
	return list
}

// RecordJoin notes that a list was joined from the parts, and returns the list.
func RecordJoin[List any](list *List, parts []*List) *List {
	var all *TypeSet
	for _, part := range parts {
		set, known := typesOf(part)
		if !known {
			return list
		}
		for _, f := range set.functions() {
			all = all.with(f)
		}
	}
	if list != nil {
		record(list, all)
	}
	return list
}
