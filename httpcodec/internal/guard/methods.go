package guard

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// UUIDs, decimals, addresses and enums have text methods, and so has a type that masks a
// secret. What tells them apart is whether a value comes back from its JSON: if it does,
// the JSON hides nothing of it, and the type's own checks have passed it.

func hasTextMethod(t reflect.Type) bool {
	return typeinfo.MarshalText.On(t) || typeinfo.AppendText.On(t) || typeinfo.UnmarshalText.On(t)
}

// byMethods is for a type that has JSON, text or binary methods, and none of the format's own.
func (g *Guard) byMethods(n *node, form adapt.Form) {
	t := n.typ
	paired, hasJSON := typeinfo.MarshalText.On(t) && typeinfo.UnmarshalText.On(t), typeinfo.HasJSONMethods(t)
	byKind := form.Way == adapt.ByKind
	switch {
	case isWellBehaved(t):
	case !paired && hasJSON:
		n.unsafe = bypassesJSON
	case !paired && form.Way == adapt.ByBinary:
		n.unsafe = binaryMethod
	case !paired && g.Format == "msgpack" && !typeinfo.AppendText.On(t) && t.Kind() != reflect.Struct && !n.isByte:
		g.byKind(n, form) // it uses the one method that there is, as JSON does
	case !paired, byKind && !isScalar(t), byKind && isDisguise(t):
		n.unsafe = bypassesText
	case byKind && t.Kind() == reflect.String:
		n.checks = [passes]check{g.sameText, g.adoptText, g.adoptText}
	case form.Way == adapt.ByText && !hasJSON && g.Format == "msgpack":
	default:
		n.checks = [passes]check{g.comesBack(t), g.comesBack(t), g.comesBack(t)}
		if isAddress(t) || form.Way == adapt.ByText && !hasJSON {
			n.checks[Outgoing] = nil
		}
	}
	n.zeroIsAbsent = paired
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String || typeinfo.IsBytes(t)
}

// isWellBehaved knows common types whose JSON can say every value, to spare them the test.
// The text of a decimal can also be far longer than its bytes.
func isWellBehaved(t reflect.Type) bool {
	if wraps(t) && !slices.ContainsFunc(marshaling, func(m typeinfo.Method) bool { return m.DeclaredOn(t) }) {
		return isWellBehaved(t.Field(0).Type)
	}
	switch path := strings.TrimSuffix(t.PkgPath(), "/v5"); path {
	case "uuid", "github.com/google/uuid", "github.com/gofrs/uuid":
		return t.Name() == "UUID" || t.Name() == "NullUUID"
	case "github.com/shopspring/decimal", "math/big":
		return true
	}
	return false
}

var marshaling = []typeinfo.Method{
	typeinfo.MarshalJSON, typeinfo.MarshalJSONTo, typeinfo.UnmarshalJSON, typeinfo.UnmarshalJSONFrom,
	typeinfo.MarshalText, typeinfo.AppendText, typeinfo.UnmarshalText, typeinfo.MarshalBinary,
}

// wraps reports whether t is a struct that only embeds another type.
func wraps(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Anonymous && t.Field(0).IsExported()
}

func isAddress(t reflect.Type) bool { return t.PkgPath() == "net" || t.PkgPath() == "net/netip" }

// isDisguise reports whether the text of a string or an integer stands in for its value, as
// with a mask or a scrambled id. An enum has no name for an arbitrary value, or spells that out.
func isDisguise(t reflect.Type) bool {
	const text, number = "sample", 94741925
	sample := reflect.New(t)
	switch v := sample.Elem(); {
	case t.Kind() == reflect.String:
		v.SetString(text)
		got, err := marshalText(sample)
		return err == nil && string(got) != text && !namesNothing(t, got)
	case !typeinfo.IsInteger(t) || t.Size() < 4:
		return false
	case v.CanInt():
		v.SetInt(number)
	default:
		v.SetUint(number)
	}
	got, err := marshalText(sample)
	back := reflect.New(t)
	if err != nil || unmarshalText(back, got) != nil || !back.Elem().Equal(sample.Elem()) {
		return false
	}
	digits := bytes.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, got)
	return !bytes.Contains(digits, []byte(strconv.Itoa(number)[:4]))
}

// namesNothing reports whether text is what an enum of strings writes for a value that it does not know.
func namesNothing(t reflect.Type, text []byte) bool {
	return unmarshalText(reflect.New(t), []byte("sample")) != nil && !bytes.Contains(text, []byte("sample"))
}

var errChanges = errors.New("the value does not come back from its JSON, so the format would show or take what JSON does not" + convertOrTrust)

// comesBack returns the test for the values of t.
func (g *Guard) comesBack(t reflect.Type) check {
	var passed [256]atomic.Bool // for an enum
	return func(v reflect.Value, _ bool) error {
		index := uint64(len(passed))
		if v.CanInt() {
			index = uint64(v.Int())
		} else if v.CanUint() {
			index = v.Uint()
		}
		if index < uint64(len(passed)) && passed[index].Load() {
			return nil
		}
		err := attempt(func() error {
			back := reflect.New(t)
			text, err := g.JSONCodec.Append(nil, v.Addr().Interface())
			if err == nil {
				err = g.JSONCodec.Unmarshal(text, back.Interface())
			}
			if err == nil && !g.same(v.Addr(), back) {
				err = errChanges
			}
			return err
		})
		if err == nil && index < uint64(len(passed)) {
			passed[index].Store(true)
		}
		return err
	}
}

// same compares what two pointers point to, as far as the binary format tells them apart.
func (g *Guard) same(a, b reflect.Value) bool {
	if reflect.DeepEqual(a.Interface(), b.Interface()) || equalByMethod(a, b) {
		return true
	}
	var write func(reflect.Value) ([]byte, error)
	switch way := g.Binary.Form(a.Type().Elem()).Way; {
	case way == adapt.ByBinary && typeinfo.MarshalBinary.On(a.Type().Elem()):
		write = func(p reflect.Value) ([]byte, error) { return p.Interface().(encoding.BinaryMarshaler).MarshalBinary() }
	case way == adapt.ByBinary || way == adapt.ByText:
		write = marshalText
	default:
		return false
	}
	first, err := write(a)
	first = bytes.Clone(first)
	second, otherErr := write(b)
	return err == nil && otherErr == nil && bytes.Equal(first, second)
}

// equalByMethod asks Equal or Cmp, to which 12.50 is 12.5.
func equalByMethod(a, b reflect.Value) bool {
	for _, method := range []reflect.Value{a.MethodByName("Equal"), a.MethodByName("Cmp")} {
		for _, other := range []reflect.Value{b, b.Elem()} {
			if method.IsValid() && method.Type().NumIn() == 1 && method.Type().NumOut() == 1 && method.Type().In(0) == other.Type() {
				result := method.Call([]reflect.Value{other})[0].Interface()
				return result == true || result == 0
			}
		}
	}
	return wraps(a.Type().Elem()) && equalByMethod(a.Elem().Field(0).Addr(), b.Elem().Field(0).Addr())
}

// sameText passes a string that is its own JSON.
func (g *Guard) sameText(v reflect.Value, _ bool) error {
	return attempt(func() error {
		var shown string
		text, err := g.JSONCodec.Append(nil, v.Addr().Interface())
		if err == nil && (g.JSONCodec.Unmarshal(text, &shown) != nil || shown != v.String()) {
			return errChanges
		}
		return err
	})
}

// adoptText has a string read as JSON would have read it.
func (g *Guard) adoptText(v reflect.Value, mayChange bool) error {
	return attempt(func() error {
		back := reflect.New(v.Type())
		text, err := g.JSONCodec.Append(nil, v.String())
		switch {
		case err != nil:
			return err
		case !utf8.ValidString(v.String()):
			return errNotUTF8
		}
		if err := g.JSONCodec.Unmarshal(text, back.Interface()); err != nil || back.Elem().String() == v.String() {
			return err
		}
		if !mayChange {
			return errChanges
		}
		v.Set(back.Elem())
		return nil
	})
}

func marshalText(pointer reflect.Value) (text []byte, err error) {
	err = attempt(func() (err error) {
		text, err = pointer.Interface().(encoding.TextMarshaler).MarshalText()
		return err
	})
	return text, err
}

func unmarshalText(pointer reflect.Value, text []byte) error {
	return attempt(func() error { return pointer.Interface().(encoding.TextUnmarshaler).UnmarshalText(text) })
}

// attempt turns a panic into an error. An enum's method often indexes a table with a value
// that, until now, only its own checks could set.
func attempt(call func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a method panicked: %v", p)
		}
	}()
	return call()
}
