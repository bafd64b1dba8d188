package json

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// gRPC and Connect give a Codec generated Protobuf messages, whose JSON at the other end is
// protojson. The rules of encoding/json would lose some of their fields without an error.

const useProtojson = "use package github.com/wirefit/wirefit/protojson"

// A messageCheck says what a Codec refuses for one type of argument.
type messageCheck struct {
	inRPC   error        // for the methods that only a framework calls
	writing error        // for Marshal
	reading *messageKeys // for Unmarshal; nil if no key can be lost
}

var noCheck messageCheck

// messageCheckOf returns the check for v, which may be nil.
func (c *Codec) messageCheckOf(v any) *messageCheck {
	if check := c.messages.Load(mem.Unpack(v).Type); check != nil { // this inlines, and Root does not
		return check
	}
	return c.messages.Root(v, c.compileMessageCheck)
}

func (c *Codec) compileMessageCheck(t reflect.Type) *messageCheck {
	// Package httpcodec has its own rules for messages.
	if t == nil || c.decoders.delegate != nil || !isGenerated(typeinfo.Indirect(t)) {
		return &noCheck
	}
	w := messageWalk{conversions: c.decoders.conversions, exactNames: c.exactNames, seen: map[reflect.Type]*messageKeys{}}
	check, keys := new(messageCheck), w.keys(t)
	refusal := func(reason string) error {
		return &fault.UnsupportedTypeError{Format: "json", Type: t, Reason: reason + ": " + useProtojson}
	}
	if w.unwritable != "" {
		check.writing = refusal(w.unwritable)
	}
	// The JSON of a message from an older generator, as in Kubernetes, is often that of its struct.
	if check.inRPC = check.writing; keys != nil && typeinfo.IsMessage(keys.typ) {
		check.inRPC = refusal("the JSON of a generated message is not that of its Go struct")
	}
	if w.losesKeys {
		check.reading = keys
	}
	return check
}

func isGenerated(t reflect.Type) bool {
	return typeinfo.IsMessage(t) || t.Kind() == reflect.Struct && typeinfo.ProtoMessage.DeclaredOn(t)
}

// messageKeys describes the keys within a struct, a list or a map.
type messageKeys struct {
	typ  reflect.Type
	elem *messageKeys // of a list or map, or nil; the rest is of a struct

	fields  []messageField
	lost    []string // names in protojson that lead to no field, or to the wrong one
	unnamed bool     // it has data whose names in protojson its Go type does not show
	exact   bool     // a key must match in case too
}

type messageField struct {
	name   string
	within *messageKeys
}

// field returns the index of the field that encoding/json takes for a key, or -1.
func (k *messageKeys) field(key string) int {
	if i := slices.IndexFunc(k.fields, func(f messageField) bool { return f.name == key }); i >= 0 || k.exact {
		return i
	}
	return slices.IndexFunc(k.fields, func(f messageField) bool { return strings.EqualFold(f.name, key) })
}

// A messageWalk visits the types within a message.
type messageWalk struct {
	conversions conversion.Set
	exactNames  bool
	seen        map[reflect.Type]*messageKeys
	unwritable  string // why a value may not be written whole
	losesKeys   bool
}

// keys returns nil for a type whose JSON has no keys, or is of its user's own making.
func (w *messageWalk) keys(t reflect.Type) *messageKeys {
	if t = typeinfo.Indirect(t); w.seen[t] != nil || w.conversions.Has(t) || decodesItself(t) && encodesItself(t, true) {
		return w.seen[t]
	}
	k := &messageKeys{typ: t, exact: w.exactNames}
	switch t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		w.seen[t] = k
		k.elem = w.keys(t.Elem())
	case reflect.Struct:
		w.seen[t] = k
		w.fill(k)
	}
	return w.seen[t]
}

func (w *messageWalk) fill(k *messageKeys) {
	if part := unnamedPart(k.typ); part != "" {
		k.unnamed, w.losesKeys = true, true
		if w.unwritable == "" && !encodesItself(k.typ, true) {
			w.unwritable = fmt.Sprintf("%v %s, which the rules of encoding/json cannot carry", k.typ, part)
		}
	}
	fields, _ := structFields(k.typ, w.conversions)
	for _, f := range fields {
		k.fields = append(k.fields, messageField{f.Name, w.keys(f.Go.Type)})
	}
	for i, f := range fields {
		for option := range strings.SplitSeq(f.Go.Tag.Get("protobuf"), ",") {
			if key, name, _ := strings.Cut(option, "="); (key == "name" || key == "json") && k.field(name) != i {
				k.lost, w.losesKeys = append(k.lost, name), true
			}
		}
	}
}

// unnamedPart says what the struct t has that is not in tagged fields, if anything.
func unnamedPart(t reflect.Type) string {
	switch {
	case typeinfo.IsOpaque(t):
		return "has opaque fields"
	case t.Name() == "Any" && isGenerated(t) && hasField(t, "TypeUrl"):
		return "holds a message of any type"
	case hasField(t, "extensionFields") || hasField(t, "XXX_InternalExtensions"):
		return "may have extensions"
	}
	for sf := range t.Fields() {
		if sf.Tag.Get("protobuf_oneof") != "" && !isHidden(sf) {
			return "has a oneof"
		}
	}
	return ""
}

func hasField(t reflect.Type, name string) bool {
	_, ok := t.FieldByName(name)
	return ok
}

// check returns an error for the first key in data whose value would be lost. It leaves
// input that is invalid or past a limit to the decoder.
func (k *messageKeys) check(data []byte, config *Config) error {
	if config.MaxSize > 0 && len(data) > config.MaxSize {
		return nil
	}
	s := keyScan{text: mem.String(data)}
	if end, _ := simd.SkipValue(s.text, 0, config.MaxDepth); end >= 0 {
		s.value(k, simd.SkipSpace(s.text, 0))
	}
	return s.err
}

type keyScan struct {
	text string // starts with a valid value
	err  error
}

// value returns the index after the value at i.
func (s *keyScan) value(k *messageKeys, i int) int {
	if opener := s.text[i]; k == nil || s.err != nil || opener != '{' && (opener != '[' || k.elem == nil) {
		end, _ := simd.SkipValue(s.text, i, fault.MaxDepth)
		return end
	}
	return estimate.Members(s.text, i, func(key string, i int) int {
		if k.elem != nil {
			return s.value(k.elem, i)
		}
		f := k.field(key)
		if s.err == nil && (f < 0 && k.unnamed || slices.Contains(k.lost, key)) {
			s.err = fmt.Errorf("json: the value of key %.64q would be lost, since %v is a generated message: %s", key, k.typ, useProtojson)
		}
		if f < 0 {
			return s.value(nil, i)
		}
		return s.value(k.fields[f].within, i)
	})
}
