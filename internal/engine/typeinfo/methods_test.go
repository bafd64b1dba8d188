package typeinfo

import (
	"encoding"
	"net/url"
	"reflect"
	"sync"
	"testing"
	"time"
)

type (
	alone    struct{ time.Time }
	withLock struct {
		sync.Mutex
		url.URL
	}
	beside struct {
		*url.URL
		Title string
	}
	wrapped   struct{ beside }
	byValue   struct{ beside }
	byPointer struct{ beside }

	genericBeside[T any] struct {
		time.Time
		Value T
	}
	genericByValue[T any]   struct{ genericBeside[T] }
	genericByPointer[T any] struct{ genericBeside[T] }
)

func (byValue) MarshalBinary() ([]byte, error)              { return nil, nil }
func (p *byPointer) MarshalBinary() ([]byte, error)         { return p.beside.MarshalBinary() }
func (genericByValue[T]) MarshalBinary() ([]byte, error)    { return nil, nil }
func (*genericByPointer[T]) MarshalBinary() ([]byte, error) { return nil, nil }

func TestPromotedAndDeclaredMethodsAreDistinguished(t *testing.T) {
	for _, c := range []struct {
		sample           any
		declared, misses bool
	}{
		{time.Time{}, true, false},
		{0, false, false},
		{alone{}, false, false},
		{&withLock{}, false, false},
		{beside{}, false, true},
		{wrapped{}, false, true},
		{byValue{}, true, false},
		{byPointer{}, true, false},
		{genericBeside[int]{}, false, true},
		{genericByValue[int]{}, true, false},
		{genericByValue[*int]{}, true, false},
		{genericByPointer[string]{}, true, false},
		{struct {
			encoding.BinaryMarshaler
			N int
		}{}, false, true},
	} {
		typ := Indirect(reflect.TypeOf(c.sample))
		misses := MarshalBinary.Misses(typ, func(reflect.StructField) bool { return false })
		if declared := MarshalBinary.DeclaredOn(typ); declared != c.declared || misses != c.misses {
			t.Errorf("%v: declared %v and misses fields %v, want %v and %v", typ, declared, misses, c.declared, c.misses)
		}
	}
}
