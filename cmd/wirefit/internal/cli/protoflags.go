package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// protoFlags name one message of a .proto file.
type protoFlags struct {
	protoFile   string
	message     string
	importPaths []string
}

func (f *protoFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.protoFile, "proto", "", "take the messages' schema from this `path`: a .proto file, a folder of them or a descriptor set")
	flags.StringVar(&f.message, "message", "", "`name` of the message in that schema, such as shop.Order")
	registerImportPaths(cmd, &f.importPaths)
}

func registerImportPaths(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVarP(paths, "proto-path", "I", nil, "look for the imports of .proto files in this `folder` (repeatable)")
}

var framings = oneOf("framing", records.Framings()...)

// registerFraming declares --framing for a command that only reads binary messages.
func registerFraming(cmd *cobra.Command, framing *records.Framing) {
	framingFlag(cmd, framing, "framing", "`framing` of binary input, guessed by default: "+records.FramingHelp())
}

// framingFlag declares a flag that takes the name of a framing, or several with plus signs between.
func framingFlag(cmd *cobra.Command, target *records.Framing, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		var layers []records.Framing
		for part := range strings.SplitSeq(text, "+") {
			layer, err := framings.parse(part)
			if err != nil {
				return err
			}
			layers = append(layers, layer)
		}
		*target, err = records.Combine(layers...)
		return err
	})
	completeFlag(cmd, name, cobra.FixedCompletions(framings.texts(), cobra.ShellCompDirectiveNoFileComp))
}

func (f *protoFlags) check() error {
	if f.protoFile == "" && (f.message != "" || f.importPaths != nil) {
		return errors.New("--message and --proto-path need --proto")
	}
	return nil
}

func (f *protoFlags) source(stdin io.Reader) protosource.Source {
	return protosource.Source{Path: f.protoFile, ImportPaths: f.importPaths, Stdin: stdin}
}

func (f *protoFlags) open(ctx context.Context, stdin io.Reader) (*protosource.Schema, error) {
	return f.source(stdin).Open(ctx, f.message)
}
