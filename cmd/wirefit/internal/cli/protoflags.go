package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protoinput"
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

func (f *protoFlags) check() error {
	if f.protoFile == "" && (f.message != "" || f.importPaths != nil) {
		return errors.New("--message and --proto-path need --proto")
	}
	return nil
}

func (f *protoFlags) open(ctx context.Context, stdin io.Reader) (*protoinput.Schema, error) {
	return protoinput.Source{Path: f.protoFile, ImportPaths: f.importPaths, Stdin: stdin}.Open(ctx, f.message)
}
