package bench

import (
	"context"
	"errors"
	"fmt"
	"go/types"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// readTyped reads the samples of the user's Go type.
func (o Input) readTyped(ctx context.Context, in *dataset, user *gotype.Loaded) error {
	in.Type, in.Numbered = typeName(user, (*types.Package).Path), true
	in.types = build.UserType(user)
	if in.workload.Type = user.Name; in.Generated {
		in.Name = typeName(user, (*types.Package).Name)
	}
	read := o.readPlain
	if in.types.Kind != build.PlainType {
		read = o.readGenerated
	}
	if err := read(ctx, in); err != nil {
		return err
	}
	if !in.types.OnlyProtobuf && in.types.HasMethod("MarshalJSON", "UnmarshalJSON") {
		warning := user.Name + " has its own MarshalJSON or UnmarshalJSON, which the JSON codecs call, so their rows mostly time that code."
		if in.types.HasMethod("MarshalEasyJSON") {
			warning += " To time them without it, run easyjson with -no_std_marshalers."
		}
		in.warnings = append(in.warnings, warning)
	}
	return nil
}

func typeName(user *gotype.Loaded, qualifier types.Qualifier) string {
	return types.TypeString(user.Type, qualifier)
}

// readPlain also numbers the fields that have no number, as wirefit tag would.
func (o Input) readPlain(ctx context.Context, in *dataset) error {
	if o.Sample.Framing != "" {
		return fmt.Errorf("--framing is for binary samples, which need --proto or a generated message, and %s is a plain type", in.workload.Type)
	}
	if err := o.readJSON(ctx, in); err != nil {
		return err
	}
	err := in.types.Number()
	in.Numbered = len(in.types.Tags) == 0
	return err
}

// readJSON takes the samples that encoding/json reads into the type.
func (o Input) readJSON(ctx context.Context, in *dataset) error {
	if in.Generated {
		in.workload.Generate = min(generatedMessages, o.Sample.MaxMessages)
		return nil
	}
	set, err := records.Load(ctx, in.Paths, o.Sample)
	if err == nil {
		in.take(set)
		in.types.Samples = set.Messages
	}
	return err
}

// readGenerated reads the samples of a generated message: binary, or the JSON that the current
// codec reads. By default that is protojson for protoc-gen-go, and encoding/json for gogo.
func (o Input) readGenerated(ctx context.Context, in *dataset) error {
	schema, err := describeGenerated(ctx, in)
	if err != nil {
		return err
	}
	asStruct := o.currentFormat != "" && !codecs.IsProtobuf(o.currentFormat)
	switch kind := in.types.Kind; {
	case kind == build.GogoMessage:
		return o.readGogo(ctx, in, schema, asStruct)
	case asStruct && kind == build.OpaqueMessage:
		return fmt.Errorf("%s has the opaque API, whose fields only Protobuf and protojson can see; leave out --current, or name one of their codecs", in.workload.Type)
	case asStruct:
		return o.readJSON(ctx, in)
	}
	in.types.FromWire, in.types.OnlyProtobuf = true, true
	const hint = "If your service gives this type to encoding/json, add --current encoding/json."
	err = o.readMessages(ctx, in, *schema)
	if in.usual = codecs.ProtobufGo; !in.Generated && !in.binary {
		in.usual = codecs.ProtoJSON
	}
	if in.types.Kind == build.OpaqueMessage || in.binary || o.currentFormat != "" {
		return err
	}
	if _, misfit := errors.AsType[*records.Error](err); misfit {
		return fmt.Errorf("%w. %s", err, hint)
	}
	in.Notes = append(in.Notes, hint)
	return err
}

// describeGenerated returns the descriptor of a generated message. Some of gogo's have none.
func describeGenerated(ctx context.Context, in *dataset) (*protocheck.Type, error) {
	d, err := in.types.Describe(ctx)
	switch {
	case err != nil:
		return nil, err
	case d.Proto.Message == nil && in.types.Kind == build.GogoMessage:
		in.Message = typeName(in.types.User, (*types.Package).Name)
		return nil, nil
	case d.Proto.Message == nil:
		return nil, fmt.Errorf("%s has no descriptor of its own; give its .proto file with --proto instead", in.workload.Type)
	}
	files, name := protofile.Files{d.Proto.Message.ParentFile()}.WithImports(), d.Proto.Message.FullName()
	if in.Message = string(name); in.types.Kind != build.GogoMessage {
		in.types.Protos = map[string]build.Proto{in.workload.Type: {Files: files, Message: name}}
	}
	registry := new(protoregistry.Files)
	register := func(file protoreflect.FileDescriptor) bool {
		_ = registry.RegisterFile(file) // it only finds what an Any holds, so a conflict is harmless
		return true
	}
	for _, file := range files {
		register(file)
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("google.protobuf", register)
	return &protocheck.Type{Message: d.Proto.Message, Types: dynamicpb.NewTypes(registry)}, nil
}

// readGogo leaves binary samples to the type's own methods, since a descriptor does not show
// what gogo's options make of a field. Schema may be nil.
func (o Input) readGogo(ctx context.Context, in *dataset, schema *protocheck.Type, asStruct bool) error {
	// encoding/json cannot fill a oneof, so the JSON of such a type is that of jsonpb.
	hasOneof := schema != nil && reachesOneof(schema.Message, map[protoreflect.FullName]bool{})
	if in.Generated {
		in.usual = codecs.Gogo
		return o.readJSON(ctx, in)
	}
	fits := func([]byte) error { return nil } // the harness finds out
	set, err := records.LoadSchema(ctx, in.Paths, o.Sample, records.Schema{Name: in.Message, Type: schema, NewScorer: tree.Scorers(schema), CheckJSON: fits, CheckBinary: fits})
	if err != nil {
		return err
	}
	switch in.take(set); {
	case set.Binary:
		in.workload.Wire, in.workload.Messages = set.Messages, nil
	case hasOneof && !asStruct:
		converted, err := protosample.FromJSON(*schema, set)
		if err != nil {
			return err
		}
		in.workload.Wire, in.Notes = converted.Wire, append(in.Notes, converted.Notes...)
	default:
		in.types.Samples = set.Messages
		return nil
	}
	in.usual, in.types.FromWire, in.types.OnlyProtobuf = codecs.Gogo, true, hasOneof
	return nil
}

func reachesOneof(m protoreflect.MessageDescriptor, seen map[protoreflect.FullName]bool) bool {
	if m == nil || seen[m.FullName()] {
		return false
	}
	seen[m.FullName()] = true
	for i := range m.Fields().Len() {
		f := m.Fields().Get(i)
		if oneof := f.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() || reachesOneof(f.Message(), seen) {
			return true
		}
	}
	return false
}
