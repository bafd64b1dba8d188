package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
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

	currentFormat string // of the codec that the user says reads the samples today, if any
	typesOnly     bool   // only the inferred types are wanted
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
	captured codecs.Codec  // in whose calls wirefit capture recorded them, if known
	usual    string        // the codec that is taken to be in use today
	warnings []string
}

func (o Input) read(ctx context.Context, stdin io.Reader, seed uint64) (*dataset, error) {
	o.Sample.Seed, o.Sample.Stdin, o.Proto.Stdin = seed, stdin, stdin
	in := &dataset{Input: result.Input{Paths: o.Paths, Generated: len(o.Paths) == 0}, usual: codecs.Baseline}
	if err := interrupt.Run(ctx, func() error { return o.fill(ctx, in) }); err != nil {
		return nil, &InputError{err}
	}
	if in.Name == "" {
		in.Name = files.ShortName(in.Paths)
	}
	in.workload.Name = in.Name
	if in.Generated {
		in.warnings = append(in.warnings, "There were no samples, so the values were generated and real data may rank "+
			`the codecs differently. Name a file, or "-" for standard input.`)
	}
	return in, nil
}

func (o Input) fill(ctx context.Context, in *dataset) error {
	user, err := o.findType(ctx, in)
	switch o.currentFormat = cmp.Or(o.currentFormat, in.captured.Format); {
	case err != nil:
		return err
	case user != nil:
		err = o.readTyped(ctx, in, user)
	case o.Proto.Path != "":
		err = o.readProto(ctx, in)
	default:
		err = o.readSamples(ctx, in)
	}
	if (in.Message != "" || !in.captured.Generated) && slices.Contains(in.types.Filter().Codecs(), in.captured) {
		in.usual = in.captured.Name
	}
	return err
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
	if in.Generated {
		in.Name = in.Message
	}
	if err := o.readMessages(ctx, in, schema.Type); err != nil {
		return err
	}
	in.types.Protos = map[string]build.Proto{rootType: {Files: schema.Files, Message: schema.Message.FullName()}}
	return in.infer(o.Schema)
}

// readMessages takes the samples of a schema, which are binary or what protojson reads.
func (o Input) readMessages(ctx context.Context, in *dataset, schema protocheck.Type) (err error) {
	var set *protosample.Set
	if in.Generated {
		set, err = protosample.Generate(schema, min(generatedMessages, o.Sample.MaxMessages), o.Sample.Seed)
	} else {
		set, err = protosample.Load(ctx, schema, in.Paths, o.Sample)
	}
	if err != nil {
		return err
	}
	in.take(set.Set)
	if in.workload.Wire, in.binary = set.Wire, set.Binary; in.binary {
		in.usual = codecs.ProtobufGo
	}
	return nil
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
	in.types.Samples = in.workload.Messages
	return err
}

// declare gives the messages the type [rootType] of a Go file.
func (in *dataset) declare(source []byte) {
	in.types.Files, in.types.Roots, in.workload.Type = map[string][]byte{typesFile: source}, []string{rootType}, rootType
}
