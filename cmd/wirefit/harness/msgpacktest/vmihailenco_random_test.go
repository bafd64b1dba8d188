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

// randomStruct returns a pointer to a struct without the flaw, whose tags are made by tag.
func randomStruct(r enginetest.Rand, avoid flaw, tag func(enginetest.Rand) reflect.StructTag) reflect.Value {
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

// A flaw reports that a struct's names cannot be read back.
type flaw func(reflect.Type) bool

// in reports whether t has a struct with the flaw.
func (f flaw) in(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return f.in(t.Elem())
	case reflect.Struct:
		return f(t) || slices.ContainsFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool { return f.in(field.Type) })
	}
	return false
}

// shadows is the flaw of a field with the name of one inlined before it, with
// which vmihailenco cannot read its own bytes.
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

// contested is the flaw of a name that vmihailenco gives to one field and the
// default Config to another, which the manual excepts.
func contested(t reflect.Type) bool {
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

// inlined returns the fields that an embedded field brings, at any depth.
func inlined(field reflect.StructField) (fields []reflect.StructField) {
	if field.Anonymous {
		for inner := range typeinfo.Indirect(field.Type).Fields() {
			inner.Index = slices.Concat(field.Index, inner.Index)
			fields = append(append(fields, inner), inlined(inner)...)
		}
	}
	return fields
}

// agrees is like arrives, but takes a nil embedded pointer for one to zero.
func agrees(from, to library, v, want any) error {
	got, err := send(from, to, v)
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

// tags returns a maker of the given tags, in which # is a number used once.
func tags(choices ...string) func(enginetest.Rand) reflect.StructTag {
	n := 0
	return func(r enginetest.Rand) reflect.StructTag {
		n++
		return reflect.StructTag(strings.ReplaceAll(enginetest.Pick(r, choices...), "#", fmt.Sprint(n)))
	}
}

// The referee is what vmihailenco reads back from its own bytes.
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
				want, err := send(peer, peer, v)
				if err == nil {
					err = errors.Join(agrees(peer, codec, v, want), agrees(codec, peer, v, want))
				}
				return within(v, err)
			})
		})
	}
}

func TestDefaultConfigReadsRandomTypes(t *testing.T) {
	enginetest.Run(t, 1200, func(r enginetest.Rand) error {
		v := randomStruct(r, contested, tags("", "", `msgpack:"p#"`, `msgpack:"p#,omitempty"`, `msg:"m#"`, `json:"j#"`, `json:"-"`,
			`msgpack:"-"`, `msgpack:"p#" json:"-"`, `msgpack:",noinline"`)).Interface()
		want, err := send(theirs, theirs, v)
		if err == nil {
			enginetest.Walk(reflect.ValueOf(want).Elem(), dropHidden)
			err = agrees(theirs, ours, v, want)
		}
		return within(v, err)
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

func within(v any, err error) error {
	if err != nil {
		return fmt.Errorf("%w\nin %.1500s", err, reflect.TypeOf(v))
	}
	return nil
}
