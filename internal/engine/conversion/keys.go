package conversion

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// ForKeys returns a rule for t if that is a map whose keys are converted, or nil. Such a
// map is encoded as a copy with wire values for keys, so that each format orders and
// writes them like any others. If the wire type cannot be a key, ForKeys also returns an
// error, and the rule fails with it.
func (s Set) ForKeys(t reflect.Type) (*Rule, error) {
	if t.Kind() != reflect.Map || !s.Has(t.Key()) {
		return nil, nil
	}
	key := s[t.Key()]
	r := &Rule{Type: mem.TypeOf(t), format: key.format, clear: func(p mem.Pointer) { p.SetPointer(mem.Pointer{}) }}
	if c := key.WireType.Reflect; c.Kind() != reflect.String && !typeinfo.IsInteger(c) {
		err := fmt.Errorf("the key of a map must be converted to a string or an integer, and %v is converted to %v", t.Key(), c)
		r.WireType = mem.TypeFor[map[string]any]()
		r.to = func(_, _ mem.Pointer) error { return err }
		r.from = r.to
		return r, err
	}
	r.WireType = mem.TypeOf(reflect.MapOf(key.WireType.Reflect, t.Elem()))
	r.to, r.from = rekey(r.WireType, r.Type, key.to), rekey(r.Type, r.WireType, key.from)
	return r, nil
}

var errSameKey = errors.New("two keys convert to the same one")

// rekey returns the step from one map to another. It adds to a map that is there,
// as decoding does, unless the source is nil.
func rekey(dstType, srcType *mem.Type, convert step) step {
	return func(dst, src mem.Pointer) error {
		source, target := srcType.Value(src), dstType.Value(dst)
		if source.IsNil() {
			target.SetZero()
			return nil
		}
		result := reflect.MakeMapWithSize(dstType.Reflect, source.Len())
		oldKey, newKey := reflect.New(srcType.Reflect.Key()), reflect.New(dstType.Reflect.Key())
		elem := reflect.New(srcType.Reflect.Elem()).Elem()
		for entry := source.MapRange(); entry.Next(); {
			oldKey.Elem().SetIterKey(entry)
			elem.SetIterValue(entry)
			if err := convert(mem.AddressOf(newKey.Elem()), mem.AddressOf(oldKey.Elem())); err != nil {
				return err
			}
			if !newKey.Elem().Comparable() {
				return fmt.Errorf("a key converts to a %v that cannot be hashed", newKey.Type().Elem())
			}
			result.SetMapIndex(newKey.Elem(), elem)
		}
		switch {
		case result.Len() < source.Len():
			return errSameKey
		case target.IsNil():
			target.Set(result)
		default:
			for key, value := range result.Seq2() {
				target.SetMapIndex(key, value)
			}
		}
		return nil
	}
}
