package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protoinput"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/bridge"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
)

const (
	rootType  = "Message"
	typesFile = "types.go"
	// generatedMessages stand in for samples that a type or a schema came without.
	generatedMessages = 200
)

// inputFlags say how to read the user's messages, and what they decode into.
type inputFlags struct {
	sample    records.Options
	sampleMiB int64
	schema    infer.Options

	protoFlags
	goType  string
	untyped bool
}

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.goType, "type", "", "decode into your own Go `type`, such as ./pkg.Order")
	f.protoFlags.register(cmd)
	flags.BoolVar(&f.untyped, "untyped", false, "decode into any")
	registerReading(flags, &f.sample)
	flags.IntVar(&f.sample.MaxMessages, "sample", records.DefaultMaxMessages, "measure at most `n` messages")
	flags.Int64Var(&f.sampleMiB, "sample-mib", records.DefaultMaxBytes>>20, "measure at most `n` MiB of messages")
	registerForms(flags, &f.schema)
}

func registerReading(flags *pflag.FlagSet, o *records.Options) {
	flags.BoolVar(&o.Whole, "whole", false, "take a top-level array as one message, not as many")
	flags.BoolVar(&o.SkipBad, "skip-bad", false, "leave out and count damaged messages")
}

func registerForms(flags *pflag.FlagSet, o *infer.Options) {
	flags.StringArrayVar(&o.MapPaths, "map", nil, "make the object at `path`, such as $.labels, a map (repeatable)")
	flags.StringArrayVar(&o.StructPaths, "struct", nil, "make the object at `path` a struct (repeatable)")
}

// check returns the paths to read. With none, values are to be generated.
func (f *inputFlags) check(paths []string, stdin io.Reader) ([]string, error) {
	typed, described := f.goType != "", f.protoFile != ""
	switch {
	case f.sample.MaxMessages < 1 || f.sampleMiB < 1 || f.sampleMiB > 1024:
		return nil, errors.New("--sample must be at least 1, and --sample-mib from 1 to 1024")
	case typed && described, f.untyped && (typed || described):
		return nil, errors.New("give only one of --type, --proto and --untyped")
	case f.protoFlags.check() != nil:
		return nil, f.protoFlags.check()
	case (typed || f.untyped) && (f.schema.MapPaths != nil || f.schema.StructPaths != nil):
		return nil, errors.New("--map and --struct steer inferred types, and with --type or --untyped none is inferred")
	case len(paths) > 0 || typed || described:
		return paths, checkStdin(append([]string{f.protoFile}, paths...)...)
	}
	return orStdin(paths, stdin)
}

// An input is the user's messages and their types.
type input struct {
	study.Input
	types    lab.Types
	workload lab.Workload
	inferred *infer.Schema // nil where no type was inferred
	binary   bool          // the samples came as Protobuf
	warnings []string
}

func (f *inputFlags) read(ctx context.Context, paths []string, stdin io.Reader, seed uint64) (*input, error) {
	f.sample.Seed, f.sample.MaxBytes, f.sample.Stdin = seed, f.sampleMiB<<20, stdin
	in := &input{Input: study.Input{Paths: paths, Generated: len(paths) == 0}}
	read := f.readSamples
	if f.goType != "" {
		read = f.readTyped
	} else if f.protoFile != "" {
		read = f.readDescribed
	}
	if _, err := interruptible(ctx, func() (*input, error) { return in, read(ctx, in) }); err != nil {
		return nil, err
	}
	if in.Name == "" {
		in.Name = inputName(paths)
	}
	in.workload.Name = in.Name
	if in.Generated {
		in.warnings = append(in.warnings, "There were no samples, so the values were made up and real data may rank "+
			`the codecs differently. Name a file, or "-" for standard input.`)
	}
	return in, nil
}

func (f *inputFlags) readSamples(ctx context.Context, in *input) error {
	set, err := records.Load(ctx, in.Paths, f.sample)
	if err != nil {
		return err
	}
	in.take(set)
	if in.Untyped = f.untyped; f.untyped {
		in.declare(fmt.Appendf(nil, "package %s\n\ntype %s = any\n", lab.TypesPackage, rootType))
		return nil
	}
	return in.infer(f.schema)
}

func (f *inputFlags) readTyped(ctx context.Context, in *input) error {
	user, err := gotype.Load(ctx, ".", f.goType)
	if err != nil {
		return err
	}
	derived := bridge.New(user.Type, user.Package, user.Name)
	if derived.IsGenerated() {
		return fmt.Errorf("%s is generated Protobuf code; name its .proto file with --proto instead", f.goType)
	}
	in.Type, in.Numbered = user.Package.Path()+"."+user.Name, derived.Numbered()
	in.types, in.workload.Type = lab.Types{User: user, Roots: []string{user.Name}}, user.Name
	if user.Vendored {
		in.Notes = append(in.Notes, "Your module's dependencies came from the module cache, not from vendor/, so changes made there are not measured.")
	}
	if in.types.HasMethod("MarshalJSON", "UnmarshalJSON") {
		warning := user.Name + " has its own MarshalJSON or UnmarshalJSON, which the JSON codecs call, so their rows mostly time that code."
		if in.types.HasMethod("MarshalEasyJSON") {
			warning += " To time them without it, run easyjson with -no_std_marshalers."
		}
		in.warnings = append(in.warnings, warning)
	}
	if in.Generated {
		in.Name, in.workload.Generate = user.Package.Name()+"."+user.Name, min(generatedMessages, f.sample.MaxMessages)
		return nil
	}
	set, err := records.Load(ctx, in.Paths, f.sample)
	if err == nil {
		in.take(set)
		in.types.Samples = set.Messages
	}
	return err
}

// readDescribed infers a Go type too, for the formats that take no generated code.
func (f *inputFlags) readDescribed(ctx context.Context, in *input) error {
	described, err := f.open(ctx, f.sample.Stdin)
	if err != nil {
		return err
	}
	in.Message, in.Numbered = string(described.Message.FullName()), true
	var set *protoinput.Set
	if in.Generated {
		in.Name = in.Message
		set, err = described.Generate(min(generatedMessages, f.sample.MaxMessages), f.sample.Seed)
	} else {
		set, err = described.Load(ctx, in.Paths, f.sample)
	}
	if err != nil {
		return err
	}
	in.take(set.Set)
	in.workload.Wire, in.binary = set.Wire, set.Binary
	in.types.Protos = map[string]lab.Proto{rootType: {Files: described.Files, Message: described.Message.FullName()}}
	return in.infer(f.schema)
}

func (in *input) take(set *records.Set) {
	in.Total, in.Skipped, in.Notes = set.Total, set.Skipped, append(in.Notes, set.Notes...)
	in.workload.Messages = set.Messages
	if !in.Generated {
		in.workload.Locate = func(message int) string { return set.Origins[message].String() }
		in.warnings = append(in.warnings, advise.SampleWarnings(set.Messages)...)
	}
}

func (in *input) infer(options infer.Options) (err error) {
	options.Name = rootType
	if in.inferred, err = infer.Infer(in.workload.Messages, options); err != nil {
		return err
	}
	source, err := in.inferred.Go(lab.TypesPackage)
	in.declare(source)
	return err
}

// declare gives the messages the type [rootType] of a Go file.
func (in *input) declare(source []byte) {
	in.types.Files, in.types.Roots, in.workload.Type = map[string][]byte{typesFile: source}, []string{rootType}, rootType
}

// interruptible abandons work that cannot be cancelled, such as a read from a
// silent pipe, when ctx ends. The process is then about to exit.
func interruptible[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var result *T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func inputName(paths []string) string {
	name := records.DisplayName(filepath.Base(paths[0]))
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", name, len(paths)-1)
	}
	return name
}
