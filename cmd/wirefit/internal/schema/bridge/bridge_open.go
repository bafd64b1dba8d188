package bridge

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// This file converts an empty interface or a json.Number to and from the message Value.

// openCollection returns the node for a member of Value that is a list or a map, and nil for a scalar.
func (v *view) openCollection(member prototag.OpenMember) *node {
	switch member.Types[0] {
	case reflect.TypeFor[[]any]():
		return v.openList
	case reflect.TypeFor[map[string]any]():
		return v.openMap
	}
	return nil
}

// generatedScalar returns the Go type in which protoc-gen-go holds a scalar member of Value.
func generatedScalar(member prototag.OpenMember) string {
	if member.Types[0].Kind() == reflect.String {
		return "string"
	}
	return member.Types[0].String()
}

// member returns the Go type that holds a member of Value, and its one field.
func (b *generatedBridge) member(name string) (typ, field string) {
	fields := b.message(b.bound.view.openList.elem, options{}).Fields
	f := fields[slices.IndexFunc(prototag.OpenMembers, func(m prototag.OpenMember) bool { return m.Name == name })]
	return "target." + f.GoIdent.GoName, f.GoName
}

func (b *generatedBridge) setMember(dst, name, value string) {
	typ, field := b.member(name)
	b.Line("%s.Kind = &%s{%s: %s}", dst, typ, field, value)
}

// caseMember opens a case of a switch on the member v, and returns its value.
func (b *generatedBridge) caseMember(name string) string {
	typ, field := b.member(name)
	b.Line("case *%s:", typ)
	return "v." + field
}

func converted(value, typ, want string) string {
	if typ == want {
		return value
	}
	return fmt.Sprintf("%s(%s)", want, value)
}

func (b *generatedBridge) toOpen() {
	b.label = "an open value"
	b.Block("switch v := (*src).(type)", func() {
		b.Line("case nil:")
		for _, member := range prototag.OpenMembers {
			if n := b.bound.view.openCollection(member); n != nil {
				b.Line("case %s:\nwrapper := new(%s)", identity(n.typ), b.messageType(n, options{}))
				b.toWrapper("wrapper", "v", n, options{})
				b.setMember("dst", member.Name, "wrapper")
				continue
			}
			for _, typ := range member.Types {
				b.Line("case %s:", typ)
				b.setMember("dst", member.Name, converted("v", typ.String(), generatedScalar(member)))
			}
		}
		b.Line("default:")
		b.fail("it holds %T, and may hold only scalars, []byte, []any and map[string]any", "v")
	})
}

func (b *generatedBridge) fromOpen() {
	b.Block("switch v := src.Kind.(type)", func() {
		for _, member := range prototag.OpenMembers {
			value := b.caseMember(member.Name)
			if n := b.bound.view.openCollection(member); n != nil {
				b.Line("var held %s", identity(n.typ))
				b.fromValue("held", value, n, options{})
				b.assign("*dst", "held")
			} else {
				b.assign("*dst", converted(value, generatedScalar(member), member.Types[0].String()))
			}
		}
	})
}

func (b *generatedBridge) fromNumber() {
	b.label = "a json.Number"
	b.Block("switch v := src.Kind.(type)", func() {
		b.Line("case nil:")
		b.Line("*dst = json.Number(%s)", b.caseMember("number_value"))
		b.Line("*dst = json.Number(strconv.FormatInt(%s, 10))", b.caseMember("int_value"))
		b.Line("*dst = json.Number(strconv.FormatUint(%s, 10))", b.caseMember("uint_value"))
		b.Line("text, err := json.Marshal(%s)\n*dst = json.Number(text)\nreturn err", b.caseMember("double_value"))
		b.Line("default:")
		b.fail("it cannot hold %T", "v")
	})
}
