package guard

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"net"
	"reflect"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// If a value survives a round trip through JSON, then JSON hides nothing of it, and the
// type's own checks accept it.

var (
	errChanges = errors.New("the value does not survive a round trip through JSON" + convertOrTrust)

	// errUndecided is errChanges for input that may be right, but could be checked only as JSON.
	errUndecided = fmt.Errorf("%w", errChanges)
)

func refuseValue(reflect.Value, *call) error { return errChanges }

// textCost is what a byte of JSON takes of a call's budget. The text of a decimal such as
// 1e10000 is long, and slow to make.
const textCost = 16

// roundTrips returns the round-trip check for t, which the binary format writes by the given strategy.
func (g *Guard) roundTrips(t reflect.Type, strategy adapt.Strategy) check {
	var passed [256]atomic.Bool // for an enum
	return func(v reflect.Value, in *call) error {
		index, small := smallValue(v)
		if small && passed[index].Load() {
			return nil
		}
		return catchPanic(func() error {
			back := reflect.New(t)
			text, err := g.JSONCodec.Append(nil, v.Addr().Interface())
			if err == nil && in.pass != Outgoing {
				err = in.spend(textCost * max(len(text)-64, 0))
			}
			if err == nil {
				err = g.JSONCodec.Unmarshal(text, back.Interface())
			}
			switch {
			case err != nil:
				return err
			case equal(v.Addr(), back) || sameBytes(v.Addr(), back, strategy, in.pass):
				if small {
					passed[index].Store(true)
				}
				return nil
			case strategy == adapt.ByKind:
				return errChanges
			}
			return errUndecided
		})
	}
}

// equal compares what two pointers point to. It uses a Cmp method, by which 12.50 equals
// 12.5, but not Equal, which may compare only an id.
func equal(a, b reflect.Value) bool {
	switch x := a.Interface().(type) {
	case *time.Time:
		return x.Equal(*b.Interface().(*time.Time))
	case *net.IP:
		return x.Equal(*b.Interface().(*net.IP))
	}
	if reflect.DeepEqual(a.Interface(), b.Interface()) {
		return true
	}
	cmp := a.MethodByName("Cmp")
	for _, other := range []reflect.Value{b, b.Elem()} {
		if cmp.IsValid() && cmp.Type().NumIn() == 1 && cmp.Type().NumOut() == 1 && cmp.Type().In(0) == other.Type() {
			return cmp.Call([]reflect.Value{other})[0].Interface() == 0
		}
	}
	return wraps(a.Type().Elem()) && equal(a.Elem().Field(0).Addr(), b.Elem().Field(0).Addr())
}

// sameBytes reports whether the binary format writes the same for two values. For input,
// equal text proves nothing, since it may be a mask.
func sameBytes(a, b reflect.Value, strategy adapt.Strategy, pass Pass) bool {
	write := marshalText
	switch {
	case strategy == adapt.ByBinary && typeinfo.MarshalBinary.On(a.Type().Elem()):
		write = func(p reflect.Value) ([]byte, error) { return p.Interface().(encoding.BinaryMarshaler).MarshalBinary() }
	case strategy == adapt.ByKind || pass != Outgoing:
		return false
	}
	first, err := write(a)
	first = bytes.Clone(first)
	second, otherErr := write(b)
	return err == nil && otherErr == nil && bytes.Equal(first, second)
}

// sameText accepts a string whose JSON is that same string.
func (g *Guard) sameText(v reflect.Value, _ *call) error {
	return catchPanic(func() error {
		var shown string
		text, err := g.JSONCodec.Append(nil, v.Addr().Interface())
		if err == nil && (g.JSONCodec.Unmarshal(text, &shown) != nil || shown != v.String()) {
			return errChanges
		}
		return err
	})
}

// readThroughJSON replaces a string with the value that JSON would have decoded from it.
func (g *Guard) readThroughJSON(v reflect.Value, in *call) error {
	if !utf8.ValidString(v.String()) {
		return errNotUTF8
	}
	return catchPanic(func() error {
		back := reflect.New(v.Type())
		text, err := g.JSONCodec.Append(nil, v.String())
		if err == nil {
			err = g.JSONCodec.Unmarshal(text, back.Interface())
		}
		switch {
		case err != nil || back.Elem().String() == v.String():
			return err
		case !in.mayChange:
			return errUndecided
		}
		v.Set(back.Elem())
		return nil
	})
}

func marshalText(pointer reflect.Value) (text []byte, err error) {
	err = catchPanic(func() (err error) {
		text, err = pointer.Interface().(encoding.TextMarshaler).MarshalText()
		return err
	})
	return text, err
}

func unmarshalText(pointer reflect.Value, text []byte) error {
	return catchPanic(func() error { return pointer.Interface().(encoding.TextUnmarshaler).UnmarshalText(text) })
}

// catchPanic turns a panic into an error. An enum's method often indexes a table with a value
// that, in JSON, only its own checks could set.
func catchPanic(call func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a method panicked: %v", p)
		}
	}()
	return call()
}
