package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/internal/tool/protoinput"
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
	flags.StringArrayVarP(&f.importPaths, "proto-path", "I", nil, "look for the .proto file's imports in this `folder` (repeatable)")
}

func (f *protoFlags) check() error {
	if f.protoFile == "" && (f.message != "" || f.importPaths != nil) {
		return errors.New("--message and --proto-path need --proto")
	}
	return nil
}

func (f *protoFlags) open() (*protoinput.Schema, error) {
	return protoinput.Open(f.protoFile, f.message, f.importPaths)
}
