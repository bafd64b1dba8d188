package msgpacktest

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	vmihailenco "github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
	"github.com/wirefit/wirefit/msgpack"
)

var (
	// vmihailenco cannot write a uintptr.
	leafTypes = slices.Concat(
		slices.DeleteFunc(slices.Clone(enginetest.Scalars), func(t reflect.Type) bool { return t.Kind() == reflect.Uintptr }),
		enginetest.TypesOf("", []byte{}, [3]byte{}, time.Time{}, time.Second, &money{}, packed{}, binary{}, textual{}, Point{}),
		[]reflect.Type{reflect.TypeFor[any]()})
	keyTypes = enginetest.TypesOf("", "", "", 0, int8(0), uint64(0), false, textual{}, [2]int16{})
)

// randomStruct returns a pointer to a value of a random struct type that does not have the
// conflict. Its struct tags come from tag.
func randomStruct(r enginetest.Rand, avoid nameConflict, tag func(enginetest.Rand) reflect.StructTag) reflect.Value {
	types := enginetest.Types{
		Leaf: func(r enginetest.Rand) reflect.Type { return enginetest.Pick(r, leafTypes...) },
		Key:  func(r enginetest.Rand) reflect.Type { return enginetest.Pick(r, keyTypes...) },
		Tag:  tag,
	}
	typ := types.Struct(r, 3)
	for avoid.in(typ) {
		typ = types.Struct(r, 3)
	}
	v := enginetest.Values{Dynamic: dynamic}.New(typ, r.Uint64())
	// vmihailenco writes nil for the fields behind a nil embedded pointer, and
	// panics when it reads that into some types.
	enginetest.FillEmbedded(v.Elem())
	return v
}

// A nameConflict reports whether a struct has field names that prevent a round trip.
type nameConflict func(reflect.Type) bool

// in reports whether t is or contains a struct with the conflict.
func (f nameConflict) in(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return f.in(t.Elem())
	case reflect.Struct:
		return f(t) || slices.ContainsFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool { return f.in(field.Type) })
	}
	return false
}

// shadows reports whether a field has the same name as one that was inlined before it.
// vmihailenco cannot decode its own bytes for such a struct.
func shadows(t reflect.Type) bool {
	var before []reflect.StructField
	for field := range t.Fields() {
		before = append(before, inlined(field)...)
		if slices.ContainsFunc(before, func(other reflect.StructField) bool { return other.Name == field.Name }) {
			return true
		}
	}
	return false
}

// ambiguous reports whether t shadows a field, or has a name that vmihailenco and the
// default Config assign to different fields. msgpack/doc.go documents that exception.
func ambiguous(t reflect.Type) bool {
	fields := inlined(reflect.StructField{Anonymous: true, Type: t})
	untagged := func(f reflect.StructField) bool { return f.Tag == "" || f.Tag == `msgpack:",noinline"` }
	for i, a := range fields {
		for j, b := range fields {
			deeperButFirst := j < i && len(b.Index) > len(a.Index)
			onlyTheirs := deeperButFirst || b.Anonymous || b.Tag != "" && b.Tag.Get("msgpack") == ""
			if a.Name == b.Name && untagged(a) && !a.Anonymous && onlyTheirs {
				return true
			}
		}
	}
	return shadows(t)
}

// inlined returns the fields promoted from an embedded field, at any depth.
func inlined(field reflect.StructField) (fields []reflect.StructField) {
	if field.Anonymous {
		for inner := range typeinfo.Indirect(field.Type).Fields() {
			inner.Index = slices.Concat(field.Index, inner.Index)
			fields = append(append(fields, inner), inlined(inner)...)
		}
	}
	return fields
}

// checkFilledRoundTrip is like checkRoundTrip, but treats a nil embedded pointer as a
// pointer to a zero value.
func checkFilledRoundTrip(from, to library, v, want any) error {
	got, err := roundTrip(from, to, v)
	if err != nil {
		return err
	}
	enginetest.FillEmbedded(reflect.ValueOf(got).Elem())
	enginetest.FillEmbedded(reflect.ValueOf(want).Elem())
	if err := enginetest.Diff(got, want); err != nil {
		return fmt.Errorf("from %s to %s: %w", from.name, to.name, err)
	}
	return nil
}

// tags returns a function that picks one of the given tags, with # replaced by a unique
// number.
func tags(choices ...string) func(enginetest.Rand) reflect.StructTag {
	n := 0
	return func(r enginetest.Rand) reflect.StructTag {
		n++
		return reflect.StructTag(strings.ReplaceAll(enginetest.Pick(r, choices...), "#", fmt.Sprint(n)))
	}
}

// The expected value is what vmihailenco decodes from its own bytes.
func TestCompatibleConfigOnRandomTypes(t *testing.T) {
	theirArrays := library{theirs.name, func(v any) ([]byte, error) {
		var out bytes.Buffer
		enc := vmihailenco.NewEncoder(&out)
		enc.UseArrayEncodedStructs(true)
		err := enc.Encode(v)
		return out.Bytes(), err
	}, theirs.unmarshal}
	ourArrays := newLibrary("Config.StructAsArray", msgpack.Config{Vmihailenco: true, StructAsArray: true})
	for name, sides := range map[string][2]library{"maps": {theirs, compatible}, "arrays": {theirArrays, ourArrays}} {
		t.Run(name, func(t *testing.T) {
			peer, codec := sides[0], sides[1]
			enginetest.Run(t, 700, func(r enginetest.Rand) error {
				v := randomStruct(r, shadows, tags("", "", `msgpack:"p#"`, `msg:"m#"`, `json:"j#,omitempty"`, `json:"-"`, `msg:"-"`,
					`msgpack:"-"`, `msgpack:"p#" json:"-"`, `msgpack:",noinline"`, `msgpack:"p#,alias:a#"`)).Interface()
				want, err := roundTrip(peer, peer, v)
				if err == nil {
					err = errors.Join(checkFilledRoundTrip(peer, codec, v, want), checkFilledRoundTrip(codec, peer, v, want))
				}
				return withType(v, err)
			})
		})
	}
}

func TestDefaultConfigReadsRandomTypes(t *testing.T) {
	enginetest.Run(t, 1200, func(r enginetest.Rand) error {
		v := randomStruct(r, ambiguous, tags("", "", `msgpack:"p#"`, `msgpack:"p#,omitempty"`, `msg:"m#"`, `json:"j#"`, `json:"-"`,
			`msgpack:"-"`, `msgpack:"p#" json:"-"`, `msgpack:",noinline"`)).Interface()
		want, err := roundTrip(theirs, theirs, v)
		if err == nil {
			enginetest.Walk(reflect.ValueOf(want).Elem(), dropHidden)
			err = checkFilledRoundTrip(theirs, ours, v, want)
		}
		return withType(v, err)
	})
}

// dropHidden clears the fields that are hidden by their tag, or shadowed by another.
func dropHidden(v reflect.Value) {
	if v.Kind() != reflect.Struct {
		return
	}
	visible := typeinfo.Fields(v.Type(), defaultName)
	for _, field := range inlined(reflect.StructField{Anonymous: true, Type: v.Type()}) {
		onPath := func(f typeinfo.Field) bool {
			n := min(len(f.Index()), len(field.Index))
			return slices.Equal(f.Index()[:n], field.Index[:n])
		}
		if value, err := v.FieldByIndexErr(field.Index); err == nil && value.CanSet() && !slices.ContainsFunc(visible, onPath) {
			value.SetZero()
		}
	}
}

func defaultName(field reflect.StructField) (name string, hidden bool) {
	for _, key := range []string{"msgpack", "msg", "json"} {
		if name, _, _ = strings.Cut(field.Tag.Get(key), ","); name != "" {
			break
		}
	}
	return name, name == "-"
}

func withType(v any, err error) error {
	if err != nil {
		return fmt.Errorf("%w\nin %.1500s", err, reflect.TypeOf(v))
	}
	return nil
}
