package guard

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// smallValues marks some of the values from 0 to 255 of an integer type.
type smallValues [256]bool

// namedValues returns the small values of t that have a JSON encoding of their own, so
// that their number reveals no more than their name. It returns nil unless there are
// several.
func (g *Guard) namedValues(t reflect.Type) *smallValues {
	if !typeinfo.IsInteger(t) {
		return nil
	}
	byName, sample := map[string][]int{}, reflect.New(t)
	for i := range len(smallValues{}) {
		setInteger(sample.Elem(), i)
		_ = catchPanic(func() error {
			name, err := g.JSONCodec.Append(nil, sample.Interface())
			if err == nil {
				byName[string(name)] = append(byName[string(name)], i)
			}
			return err
		})
	}
	named, count := new(smallValues), 0
	for _, values := range byName {
		if len(values) == 1 {
			named[values[0]], count = true, count+1
		}
	}
	if count < 2 {
		return nil
	}
	return named
}

// or returns a check that passes the marked values, and leaves the rest to another.
func (s *smallValues) or(other check) check {
	if s == nil {
		return other
	}
	return func(v reflect.Value, in *call) error {
		if i, ok := smallValue(v); ok && s[i] {
			return nil
		}
		return other(v, in)
	}
}

func smallValue(v reflect.Value) (value uint8, ok bool) {
	switch {
	case v.CanInt():
		return uint8(v.Int()), uint64(v.Int()) < 256
	case v.CanUint():
		return uint8(v.Uint()), v.Uint() < 256
	}
	return 0, false
}

func setInteger(v reflect.Value, n int) {
	if v.CanInt() {
		v.SetInt(int64(n))
	} else {
		v.SetUint(uint64(n))
	}
}
