package cli

import (
	"context"
	"errors"
	"io"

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
	flags.StringVar(&f.protoFile, "proto", "", "take the messages' schema from this .proto `file`")
	flags.StringVar(&f.message, "message", "", "`name` of the message in that file, such as shop.Order")
	registerImportPaths(cmd, &f.importPaths)
}

func registerImportPaths(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVarP(paths, "proto-path", "I", nil, "look for the imports of .proto files in this `folder` (repeatable)")
}

var framings = oneOf("framing", records.Framings()...)

// registerFraming declares --framing for a command that only reads binary messages.
func registerFraming(cmd *cobra.Command, framing *records.Framing) {
	framings.flag(cmd, framing, "framing", "`framing` of binary input, guessed by default: "+records.FramingHelp())
}

func (f *protoFlags) check() error {
	if f.protoFile == "" && (f.message != "" || f.importPaths != nil) {
		return errors.New("--message and --proto-path need --proto")
	}
	return nil
}

func (f *protoFlags) open(ctx context.Context, stdin io.Reader) (*protosource.Schema, error) {
	return protosource.Source{Path: f.protoFile, ImportPaths: f.importPaths, Stdin: stdin}.Open(ctx, f.message)
}
