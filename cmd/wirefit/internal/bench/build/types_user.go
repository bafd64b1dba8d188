package build

import (
	"context"
	"go/types"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/numbering"
)

// A Kind says what wrote a user's type.
type Kind int

// The kinds.
const (
	PlainType     Kind = iota
	ProtocMessage      // protoc-gen-go, with the open or the hybrid API
	OpaqueMessage
	GogoMessage // gogo/protobuf, or the protoc-gen-go of before 2020
)

// UserType returns the Types for a type of the user's, as it is.
func UserType(user *gotype.Loaded) Types {
	return Types{User: user, Roots: []string{user.Name}, Overlay: user.Overlay, Kind: kindOf(user.Type)}
}

func kindOf(t types.Type) Kind {
	switch s, _ := t.Underlying().(*types.Struct); {
	case !gotype.IsAnyGenerated(t):
		return PlainType
	case !gotype.IsGenerated(t):
		return GogoMessage
	case s.NumFields() > 0 && reflect.StructTag(s.Tag(0)).Get("protogen") == "opaque.v1":
		return OpaqueMessage
	}
	return ProtocMessage
}

// Number has the harness build the user's type with the numbers that wirefit tag would give
// it. Set Samples first, since they decide which fields are nullable.
func (t *Types) Number() error {
	nullable := bridge.New(t.User.Type, t.User.Package, t.User.Name).HoldsNull(t.Samples)
	numbers, err := numbering.Assign(t.User, numbering.Options{Nullable: nullable})
	if err == nil {
		t.Tags, t.Overlay = numbers.Tags, mapping.Overlay(t.User, numbers.Edits, numbers.Locked)
	}
	return err
}

// Describe runs the library on the user's type, with the tags that the harness has.
func (t Types) Describe(ctx context.Context) (*mapping.Description, error) {
	program, err := mapping.Build(ctx, t.User, t.Overlay)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	return program.Describe(ctx, protoPackage(t.User.Name))
}

// Filter selects the codecs that can take the types.
func (t Types) Filter() codecs.Filter {
	return codecs.Filter{Generated: t.Protos != nil || t.Kind != PlainType, Gogo: t.Kind == GogoMessage, OnlyProtobuf: t.OnlyProtobuf}
}

// Reference is [codecs.Reference] for the types.
func (t Types) Reference(format string) codecs.Entry {
	if format == codecs.Protobuf && t.Kind == GogoMessage {
		return codecs.EntryOf(codecs.Codec{Name: codecs.Gogo})
	}
	return codecs.Reference(format)
}

// HasMethod reports whether the user's type has one of the methods.
func (t Types) HasMethod(names ...string) bool {
	return t.User != nil && slices.ContainsFunc(names, func(name string) bool { return gotype.HasMethod(t.User.Type, name) })
}

// declares reports whether the user's type has a generator's method, and not just from a
// struct that it embeds, which would leave out its other fields.
func (t Types) declares(method string) bool {
	if !t.HasMethod(method) {
		return false
	}
	_, path, _ := types.LookupFieldOrMethod(t.User.Type, true, nil, method)
	return len(path) == 1
}
