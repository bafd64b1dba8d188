package protomap

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/protokind"
)

// A descriptor caches the properties that are needed for each value. Each would otherwise
// take a call through an interface.
type descriptor struct {
	protoreflect.FieldDescriptor
	kind                                     protoreflect.Kind
	cardinality                              protoreflect.Cardinality
	number                                   protowire.Number
	wire                                     protowire.Type
	oneof                                    protoreflect.OneofDescriptor // nil for the synthetic oneof of an optional field
	list, isMap, packed, presence, nullValue bool
}

func describe(f protoreflect.FieldDescriptor) descriptor {
	d := descriptor{
		FieldDescriptor: f, kind: f.Kind(), cardinality: f.Cardinality(), number: f.Number(), wire: protokind.WireType(f.Kind()),
		list: f.IsList(), isMap: f.IsMap(), packed: f.IsPacked(), presence: f.HasPresence(),
		nullValue: f.Enum() != nil && f.Enum().FullName() == "google.protobuf.NullValue",
	}
	if oneof := f.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		d.oneof = oneof
	}
	return d
}

func (d *descriptor) Kind() protoreflect.Kind               { return d.kind }
func (d *descriptor) Cardinality() protoreflect.Cardinality { return d.cardinality }
func (d *descriptor) Number() protowire.Number              { return d.number }
func (d *descriptor) IsList() bool                          { return d.list }
func (d *descriptor) IsMap() bool                           { return d.isMap }
func (d *descriptor) IsPacked() bool                        { return d.packed }
func (d *descriptor) HasPresence() bool                     { return d.presence }
func (d *descriptor) wireType() protowire.Type              { return d.wire }
func (d *descriptor) isNullValue() bool                     { return d.nullValue }
