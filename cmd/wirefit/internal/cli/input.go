package cli

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// inputFlags say how to read the user's messages, and what they decode into.
type inputFlags struct {
	options   bench.Input
	proto     protoFlags
	sampleMiB int64
}

func (f *inputFlags) register(cmd *cobra.Command) {
	o := &f.options
	commonGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&o.GoType, "type", "", "decode into your own Go `type`, such as ./pkg.Order")
	})
	inputGroup.declare(cmd, func(flags *pflag.FlagSet) {
		f.proto.register(cmd)
		registerFraming(cmd, &o.Sample.Framing)
		flags.BoolVar(&o.Untyped, "untyped", false, "decode into any")
		registerReading(flags, &o.Sample)
		flags.IntVar(&o.Sample.MaxMessages, "sample", records.DefaultMaxMessages, "measure at most `n` messages")
		flags.Int64Var(&f.sampleMiB, "sample-mib", records.DefaultMaxBytes>>20, "measure at most `n` MiB of messages")
		registerForms(flags, &o.Schema)
	})
}

func registerReading(flags *pflag.FlagSet, o *records.Options) {
	flags.BoolVar(&o.Whole, "whole", false, "take a top-level array as one message, not as many")
	flags.BoolVar(&o.SkipBad, "skip-bad", false, "leave out and count damaged messages")
}

func registerForms(flags *pflag.FlagSet, o *infer.Options) {
	flags.StringArrayVar(&o.MapPaths, "map", nil, "make the object at `path`, such as $.labels, a map (repeatable)")
	flags.StringArrayVar(&o.StructPaths, "struct", nil, "make the object at `path` a struct (repeatable)")
}

// input checks the flags, and returns them with the paths to read.
func (f *inputFlags) input(args []string, stdin io.Reader) (o bench.Input, err error) {
	o = f.options
	o.Paths, o.Sample.MaxBytes = expandPatterns(args), f.sampleMiB<<20
	o.Proto, o.Message = protosource.Source{Path: f.proto.protoFile, ImportPaths: f.proto.importPaths}, f.proto.message
	hasType, hasProto := o.GoType != "", o.Proto.Path != ""
	switch {
	case o.Sample.MaxMessages < 1 || f.sampleMiB < 1 || f.sampleMiB > 1024:
		return o, errors.New("--sample must be at least 1, and --sample-mib from 1 to 1024")
	case hasType && hasProto, o.Untyped && (hasType || hasProto):
		return o, errors.New("give only one of --type, --proto and --untyped")
	case f.proto.check() != nil:
		return o, f.proto.check()
	case o.Sample.Framing != "" && !hasProto && !hasType:
		return o, errors.New("--framing is for binary samples, which need --proto, or --type with a generated message")
	case (hasType || o.Untyped) && (o.Schema.MapPaths != nil || o.Schema.StructPaths != nil):
		return o, errors.New("--map and --struct change inferred types, and with --type or --untyped none is inferred")
	case hasType || hasProto: // without paths, values are generated
	default:
		o.Paths, err = orStdin(o.Paths, stdin)
	}
	return o, cmp.Or(err, checkStdin(append([]string{o.Proto.Path}, o.Paths...)...))
}
