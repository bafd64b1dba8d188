package bridge

import "fmt"

// The members of the message Value, in the order of their numbers.
const (
	boolMember = iota
	stringMember
	doubleMember
	intMember
	uintMember
	numberMember
	bytesMember
	listMember
	objectMember
)

// openScalars lists the Go types that each scalar member stands for. It is read
// into the first.
var openScalars = [...]struct {
	carrier string
	types   []string
}{
	boolMember:   {"bool", []string{"bool"}},
	stringMember: {"string", []string{"string"}},
	doubleMember: {"float64", []string{"float64", "float32"}},
	intMember:    {"int64", []string{"int64", "int", "int32", "int16", "int8"}},
	uintMember:   {"uint64", []string{"uint64", "uint", "uint32", "uint16", "uint8", "uintptr"}},
	numberMember: {"string", []string{"json.Number"}},
	bytesMember:  {"[]byte", []string{"[]byte"}},
}

// member returns the Go type that holds a member of Value, and its one field.
func (b *generatedBridge) member(index int) (typ, field string) {
	f := b.message(b.proto.view.openList.elem, options{}).Fields[index]
	return "carrier." + f.GoIdent.GoName, f.GoName
}

func (b *generatedBridge) setMember(dst string, index int, value string) {
	typ, field := b.member(index)
	b.line("%s.Kind = &%s{%s: %s}", dst, typ, field, value)
}

// caseMember opens a case of a switch on the member v, and returns its value.
func (b *generatedBridge) caseMember(index int) string {
	typ, field := b.member(index)
	b.line("case *%s:", typ)
	return "v." + field
}

// openCollections are the members from listMember on.
func (b *generatedBridge) openCollections() []*node {
	return []*node{b.proto.view.openList, b.proto.view.openMap}
}

func converted(value, typ, want string) string {
	if typ == want {
		return value
	}
	return fmt.Sprintf("%s(%s)", want, value)
}

func (b *generatedBridge) toOpen() {
	b.label = "an open value"
	b.block("switch v := (*src).(type)", func() {
		b.line("case nil:")
		for index, scalar := range openScalars {
			for _, typ := range scalar.types {
				b.line("case %s:", typ)
				b.setMember("dst", index, converted("v", typ, scalar.carrier))
			}
		}
		for i, n := range b.openCollections() {
			b.line("case %s:\nwrapper := new(%s)", identity(n.typ), b.messageType(n, options{}))
			b.toWrapper("wrapper", "v", n, options{})
			b.setMember("dst", listMember+i, "wrapper")
		}
		b.line("default:")
		b.refuse("it holds %T, and may hold only scalars, []byte, []any and map[string]any", "v")
	})
}

func (b *generatedBridge) fromOpen() {
	b.block("switch v := src.Kind.(type)", func() {
		for index, scalar := range openScalars {
			b.assign("*dst", converted(b.caseMember(index), scalar.carrier, scalar.types[0]))
		}
		for i, n := range b.openCollections() {
			wrapper := b.caseMember(listMember + i)
			b.line("var held %s", identity(n.typ))
			b.fromValue("held", wrapper, n, options{})
			b.assign("*dst", "held")
		}
	})
}

func (b *generatedBridge) fromNumber() {
	b.label = "a json.Number"
	b.block("switch v := src.Kind.(type)", func() {
		b.line("case nil:")
		b.line("*dst = json.Number(%s)", b.caseMember(numberMember))
		b.line("*dst = json.Number(strconv.FormatInt(%s, 10))", b.caseMember(intMember))
		b.line("*dst = json.Number(strconv.FormatUint(%s, 10))", b.caseMember(uintMember))
		b.line("text, err := json.Marshal(%s)\n*dst = json.Number(text)\nreturn err", b.caseMember(doubleMember))
		b.line("default:")
		b.refuse("it cannot hold %T", "v")
	})
}
