package bench

import (
	"context"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

const (
	rootType  = "Message"
	typesFile = "types.go"
	// generatedMessages is how many values are generated for a type or a schema without
	// samples.
	generatedMessages = 200
)

// Input says how to read the user's messages, and what they decode into.
type Input struct {
	Paths  []string // with none, values are generated from the type or the schema
	Sample records.Options
	Schema infer.Options

	// At most one of GoType, Proto and Untyped is given. With none, the types are inferred.
	GoType  string // such as ./pkg.Order
	Proto   protosource.Source
	Message string // in Proto
	Untyped bool
}

// files lists all that is read.
func (o Input) files() []string { return append([]string{o.Proto.Path}, o.Paths...) }

// A dataset is the user's messages and their types.
type dataset struct {
	result.Input
	types    build.Types
	workload run.Workload
	inferred *infer.Schema // nil if no type was inferred
	binary   bool          // the samples came as Protobuf
	warnings []string
}

func (o Input) read(ctx context.Context, stdin io.Reader, seed uint64) (*dataset, error) {
	o.Sample.Seed, o.Sample.Stdin, o.Proto.Stdin = seed, stdin, stdin
	in := &dataset{Input: result.Input{Paths: o.Paths, Generated: len(o.Paths) == 0}}
	read := o.readSamples
	if o.GoType != "" {
		read = o.readTyped
	} else if o.Proto.Path != "" {
		read = o.readProto
	}
	if err := interrupt.Run(ctx, func() error { return read(ctx, in) }); err != nil {
		return nil, &InputError{err}
	}
	if in.Name == "" {
		in.Name = files.ShortName(o.Paths)
	}
	in.workload.Name = in.Name
	if in.Generated {
		in.warnings = append(in.warnings, "There were no samples, so the values were generated and real data may rank "+
			`the codecs differently. Name a file, or "-" for standard input.`)
	}
	return in, nil
}

func (o Input) readSamples(ctx context.Context, in *dataset) error {
	set, err := records.Load(ctx, in.Paths, o.Sample)
	if err != nil {
		return err
	}
	in.take(set)
	if in.Untyped = o.Untyped; o.Untyped {
		in.declare(fmt.Appendf(nil, "package %s\n\ntype %s = any\n", build.TypesPackage, rootType))
		return nil
	}
	return in.infer(o.Schema)
}

func (o Input) readTyped(ctx context.Context, in *dataset) error {
	user, err := gotype.Load(ctx, ".", o.GoType)
	if err != nil {
		return err
	}
	described := bridge.New(user.Type, user.Package, user.Name)
	if described.IsGenerated() {
		return fmt.Errorf("%s is generated Protobuf code; name its .proto file with --proto instead", o.GoType)
	}
	in.Type, in.Numbered = user.Package.Path()+"."+user.Name, described.Numbered()
	in.types, in.workload.Type = build.Types{User: user, Roots: []string{user.Name}}, user.Name
	if in.types.HasMethod("MarshalJSON", "UnmarshalJSON") {
		warning := user.Name + " has its own MarshalJSON or UnmarshalJSON, which the JSON codecs call, so their rows mostly time that code."
		if in.types.HasMethod("MarshalEasyJSON") {
			warning += " To time them without it, run easyjson with -no_std_marshalers."
		}
		in.warnings = append(in.warnings, warning)
	}
	if in.Generated {
		in.Name, in.workload.Generate = user.Package.Name()+"."+user.Name, min(generatedMessages, o.Sample.MaxMessages)
		return nil
	}
	set, err := records.Load(ctx, in.Paths, o.Sample)
	if err == nil {
		in.take(set)
		in.types.Samples = set.Messages
	}
	return err
}

// readProto infers a Go type too, for the formats that take no generated code.
func (o Input) readProto(ctx context.Context, in *dataset) error {
	schema, err := o.Proto.Open(ctx, o.Message)
	if err != nil {
		return err
	}
	if err := schema.CheckGoCode(); err != nil {
		return err
	}
	in.Message, in.Numbered = string(schema.Message.FullName()), true
	var set *protosample.Set
	if in.Generated {
		in.Name = in.Message
		set, err = protosample.Generate(schema.Type, min(generatedMessages, o.Sample.MaxMessages), o.Sample.Seed)
	} else {
		set, err = protosample.Load(ctx, schema.Type, in.Paths, o.Sample)
	}
	if err != nil {
		return err
	}
	in.take(set.Set)
	in.workload.Wire, in.binary = set.Wire, set.Binary
	in.types.Protos = map[string]build.Proto{rootType: {Files: schema.Files, Message: schema.Message.FullName()}}
	return in.infer(o.Schema)
}

func (in *dataset) take(set *records.Set) {
	in.Total, in.Skipped, in.Notes = set.Total, set.Skipped, append(in.Notes, set.Notes...)
	in.workload.Messages = set.Messages
	if !in.Generated {
		in.workload.Locate = func(message int) string { return set.Origins[message].String() }
		in.warnings = append(in.warnings, result.SampleWarnings(set.Messages)...)
	}
}

func (in *dataset) infer(options infer.Options) (err error) {
	options.Name = rootType
	if in.inferred, err = infer.Infer(in.workload.Messages, options); err != nil {
		return err
	}
	source, err := in.inferred.GoForHarness(build.TypesPackage)
	in.declare(source)
	return err
}

// declare gives the messages the type [rootType] of a Go file.
func (in *dataset) declare(source []byte) {
	in.types.Files, in.types.Roots, in.workload.Type = map[string][]byte{typesFile: source}, []string{rootType}, rootType
}
