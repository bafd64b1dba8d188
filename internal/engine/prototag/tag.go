package proto

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// options are the parts of a tag that reach the values within a field.
type options struct {
	encoding    encoding
	keyEncoding encoding
	nullable    bool
}

type encoding uint8

const (
	varint encoding = iota
	zigzag
	fixed
)

// A tag is what a struct field's protobuf tag says.
type tag struct {
	options
	number  protowire.Number
	oneof   string
	unknown bool

	wire     string // of the long form, which starts with it
	unpacked bool
	presence bool // the long form gives bytes presence, outside proto3 or by oneof
	name     string
}

var encodingsByWire = map[string]encoding{
	"varint": varint, "bytes": varint, "group": varint,
	"zigzag32": zigzag, "zigzag64": zigzag, "fixed32": fixed, "fixed64": fixed,
}

func parseTag(all reflect.StructTag) (tag, error) {
	text := all.Get("protobuf")
	if text == ",unknown" {
		return tag{unknown: true}, nil
	}
	parts := strings.Split(text, ",")
	var t tag
	if _, long := encodingsByWire[parts[0]]; long && len(parts) > 1 {
		t, parts = parseLongForm(all, parts), parts[1:2]
	}
	number, err := strconv.ParseUint(parts[0], 10, 64)
	switch {
	case text == "":
		return t, errors.New(`no field number: tag it protobuf:"1", or protobuf:"-" to leave it out`)
	case err != nil:
		return t, fmt.Errorf("tag %q has no field number", text)
	case number < 1 || number > uint64(protowire.MaxValidNumber):
		return t, fmt.Errorf("number %d is outside 1 to %d", number, protowire.MaxValidNumber)
	case number >= uint64(protowire.FirstReservedNumber) && number <= uint64(protowire.LastReservedNumber):
		return t, fmt.Errorf("number %d is among those that Protobuf reserves, 19000 to 19999", number)
	case t.wire == "group":
		return t, errors.New("only generated messages can have groups")
	}
	t.number = protowire.Number(number)
	for _, option := range parts[1:] {
		name, isOneof := strings.CutPrefix(option, "oneof=")
		switch {
		case option == "zigzag" && t.encoding == varint:
			t.encoding = zigzag
		case option == "fixed" && t.encoding == varint:
			t.encoding = fixed
		case option == "nullable":
			t.nullable = true
		case isOneof && name != "":
			t.oneof = name
		default:
			return t, fmt.Errorf("option %q is not understood: want zigzag or fixed, nullable, oneof=NAME", option)
		}
	}
	return t, nil
}

// parseLongForm reads all but the number of a tag as protoc-gen-go writes it,
// and like protobuf-go passes over the options that it does not know.
func parseLongForm(all reflect.StructTag, parts []string) tag {
	t := tag{wire: parts[0], unpacked: true, presence: true}
	t.encoding = encodingsByWire[t.wire]
	for _, option := range parts[2:] {
		switch name, isName := strings.CutPrefix(option, "name="); {
		case option == "packed":
			t.unpacked = false
		case option == "proto3" || option == "oneof":
			t.presence = option == "oneof"
		case isName:
			t.name = name
		}
	}
	if wire, _, ok := strings.Cut(all.Get("protobuf_key"), ","); ok {
		t.keyEncoding = encodingsByWire[wire]
	}
	if wire, _, ok := strings.Cut(all.Get("protobuf_val"), ","); ok {
		t.encoding = encodingsByWire[wire]
	}
	return t
}

// check reports whether a long form's wire type is the one that the field has.
func (t tag) check(f *field) error {
	if t.wire == "" || f.label == mapped {
		return nil
	}
	wire := map[protowire.Type]string{
		protowire.VarintType: "varint", protowire.BytesType: "bytes",
		protowire.Fixed32Type: "fixed32", protowire.Fixed64Type: "fixed64",
	}[f.value.wireType()]
	if t.encoding == zigzag {
		wire = "zigzag" + strings.TrimPrefix(f.value.kind.String(), "sint")
	}
	if wire != t.wire {
		return fmt.Errorf("the tag says %s, but this type is written as %s", t.wire, wire)
	}
	return nil
}

func hidden(sf reflect.StructField) bool {
	text, tagged := sf.Tag.Lookup("protobuf")
	return text == "-" || !tagged && sf.Tag.Get("json") == "-"
}
