package protojson

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
)

// An enum holds the names of an enum's values.
type enum struct {
	isNull  bool           // it is google.protobuf.NullValue
	near    []keys.Encoded // in quotes, by number; empty for a number without a name
	far     map[int32]string
	numbers map[string]int32
}

// nearNumbers bounds the table of names, since numbers may be sparse.
const nearNumbers = 256

func compileEnum(ed protoreflect.EnumDescriptor) *enum {
	if known := enums[ed]; known != nil {
		return known
	}
	names := &enum{isNull: ed.FullName() == nullValueName, far: map[int32]string{}, numbers: protomodel.Numbers(ed)}
	for i := range ed.Values().Len() {
		if vd := ed.Values().Get(i); ed.Values().ByNumber(vd.Number()) == vd { // and so not a later alias
			names.add(vd)
		}
	}
	enums[ed] = names
	return names
}

// add prepares the text that is written for a value.
func (names *enum) add(vd protoreflect.EnumValueDescriptor) {
	quoted, _ := quote(protomodel.JSONName(vd))
	if number := int(vd.Number()); number < 0 || number >= nearNumbers {
		names.far[int32(number)] = quoted
	} else {
		names.near = append(names.near, make([]keys.Encoded, max(number+1-len(names.near), 0))...)
		names.near[number] = keys.NewEncoded(quoted)
	}
}

func (e *encoder) enum(names *enum, number int32, n int) int {
	switch {
	case names.isNull:
		return e.write(n, "null")
	case e.options.UseEnumNumbers:
	case uint(number) < uint(len(names.near)):
		if name := &names.near[number]; name.Text != "" {
			return e.prepared(n, name)
		}
	case names.far[number] != "":
		return e.write(n, names.far[number])
	}
	return n + numtext.PutInt(e.space(n), int64(number))
}

// enum sets d.dropped for a name that is unknown and to be discarded.
func (d *decoder) enum(names *enum, target *int32, i int) int {
	if jsonwire.Peek(d.src, i) == '"' {
		name, end := d.text.Unquote(d.src, i)
		number, known := names.numbers[name]
		if !known && !d.discardNames {
			return failed
		}
		*target, d.dropped = number, !known
		return end
	}
	if names.isNull && jsonwire.HasWord(d.src, i, "null") {
		return i + len("null")
	}
	return d.integer(int32Kind, mem.PointerTo(target), i)
}
