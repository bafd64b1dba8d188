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
	last reflect.Type
}

var typeSets sync.Map // from TypeSet to *TypeSet

func (s *TypeSet) types() []reflect.Type {
	if s == nil {
		return nil
	}
	return append(s.rest.types(), s.last)
}

func (s *TypeSet) with(t reflect.Type) *TypeSet {
	if slices.Contains(s.types(), t) {
		return s
	}
	set, _ := typeSets.LoadOrStore(TypeSet{s, t}, &TypeSet{s, t})
	return set.(*TypeSet)
}

// Matches reports whether one of the functions is called for a value of type t.
func (s *TypeSet) Matches(t reflect.Type) bool {
	for ; s != nil; s = s.rest {
		switch pointer := reflect.PointerTo(t); s.last.Kind() {
		case reflect.Interface:
			if pointer.Implements(s.last) {
				return true
			}
		case reflect.Pointer:
			if pointer == s.last {
				return true
			}
		default:
			if t == s.last {
				return true
			}
		}
	}
	return false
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
func RecordFunc[T, List any](list *List) *List {
	record(list, (*TypeSet)(nil).with(reflect.TypeFor[T]()))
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
		for _, t := range set.types() {
			all = all.with(t)
		}
	}
	if list != nil {
		record(list, all)
	}
	return list
}
