// Package prototag holds the rules that map a Go struct field to a Protobuf field: what its
// tag says, which Protobuf type a scalar gets, and how an empty interface is written.
//
// The library applies them to reflect types and the command to go/types, so that the two
// agree. They are part of the stored format.
package prototag

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/prototag/tagform"
)

// Options are the parts of a tag that apply to the values within a field, at any depth.
type Options struct {
	Encoding    Encoding
	KeyEncoding Encoding // of a map; only the long form can set it
	Nullable    bool     // a message in a list or a map may be nil
}

// A Tag is what a struct field's protobuf tag says. It has a short form, such as
// "4,zigzag", and the long form of protoc-gen-go, such as "zigzag64,4,opt,name=balance".
type Tag struct {
	Options
	Number  protowire.Number
	Oneof   string
	Unknown bool // the field has no number, and keeps the fields that the decoder does not know

	// Only the long form sets these.
	Wire     string // its first word
	Name     string
	Unpacked bool
	Presence bool // empty bytes differ from nil: outside proto3, or in a oneof
}

// Hidden reports whether a field is left out of Protobuf.
func Hidden(all reflect.StructTag) bool {
	text, tagged := all.Lookup("protobuf")
	return text == "-" || !tagged && all.Get("json") == "-"
}

var encodingsByWire = map[string]Encoding{
	"varint": Default, "bytes": Default, "group": Default,
	"zigzag32": Zigzag, "zigzag64": Zigzag, "fixed32": Fixed, "fixed64": Fixed,
}

// Parse reads the tags of a field that is not [Hidden]. With an error it returns what it
// had read until then.
func Parse(all reflect.StructTag) (Tag, error) {
	text := all.Get("protobuf")
	if text == ",unknown" {
		return Tag{Unknown: true}, nil
	}
	parts := strings.Split(text, ",")
	var t Tag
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
	case IsReserved(protowire.Number(number)):
		return t, fmt.Errorf("number %d is among those that Protobuf reserves, 19000 to 19999", number)
	case t.Wire == "group":
		return t, errors.New("only generated messages can have groups")
	}
	t.Number = protowire.Number(number)
	for _, option := range parts[1:] {
		name, isOneof := strings.CutPrefix(option, "oneof=")
		switch {
		case option == "zigzag" && t.Encoding == Default:
			t.Encoding = Zigzag
		case option == "fixed" && t.Encoding == Default:
			t.Encoding = Fixed
		case option == "nullable":
			t.Nullable = true
		case isOneof && name != "":
			t.Oneof = name
		default:
			return t, fmt.Errorf("option %q is not understood: want zigzag or fixed, nullable, oneof=NAME", option)
		}
	}
	return t, nil
}

// parseLongForm reads all but the number. Like protobuf-go, it ignores the options that
// it does not know.
func parseLongForm(all reflect.StructTag, parts []string) Tag {
	t := Tag{Wire: parts[0], Unpacked: true, Presence: true}
	t.Encoding = encodingsByWire[t.Wire]
	for _, option := range parts[2:] {
		switch name, isName := strings.CutPrefix(option, "name="); {
		case option == "packed":
			t.Unpacked = false
		case option == "proto3" || option == "oneof":
			t.Presence = option == "oneof"
		case isName:
			t.Name = name
		}
	}
	if wire, _, ok := tagform.CutLong(all.Get("protobuf_key")); ok {
		t.KeyEncoding = encodingsByWire[wire]
	}
	if wire, _, ok := tagform.CutLong(all.Get("protobuf_val")); ok {
		t.Encoding = encodingsByWire[wire]
	}
	return t
}

// IsReserved reports whether Protobuf keeps a field number for its own use.
func IsReserved(n protowire.Number) bool {
	return protowire.FirstReservedNumber <= n && n <= protowire.LastReservedNumber
}

// CheckWire returns an error if the tag has the long form, and its first word does not
// describe values of the given kind. It does not apply to a map.
func (t Tag) CheckWire(kind protoreflect.Kind) error {
	wire := Wire(kind)
	if t.Encoding == Zigzag {
		wire = zigzagWire(kind)
	}
	if t.Wire != "" && wire != t.Wire {
		return fmt.Errorf("the tag says %s, but this type is written as %s", t.Wire, wire)
	}
	return nil
}

// Short returns the text of the short form, which leaves out what only the long one can say.
func (t Tag) Short() string {
	text := strconv.Itoa(int(t.Number))
	if t.Encoding != Default {
		text += "," + t.Encoding.String()
	}
	if t.Nullable {
		text += ",nullable"
	}
	if t.Oneof != "" {
		text += ",oneof=" + t.Oneof
	}
	return text
}
