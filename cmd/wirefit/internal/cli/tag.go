package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/numbering"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/tag"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

type tagFlags struct {
	env      Env
	goType   string
	previous protoFlags
	write    bool
}

func tagCommand(env Env) *cobra.Command {
	t := &tagFlags{env: env}
	cmd := &cobra.Command{
		Use:   "tag --type TYPE",
		Short: "Give your Go type the field numbers that Protobuf needs",
		Long: `Tag numbers the fields of a type and of all that it reaches, and prints the change as
a diff. It keeps comments, other tags and existing numbers. The numbers are those
that schema, bench and convert give the type. If a .proto file is already in use,
give it as --previous.

It exits 1 if the type needs more than numbers, and names each place with its fix.`,
		Example: `  wirefit tag --type ./shop.Order
  wirefit tag --type ./shop.Order --previous order.proto -w`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return t.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&t.goType, "type", "", "your Go `type`, such as ./pkg.Order")
	flags.StringVar(&t.previous.protoFile, "previous", "", "keep the numbers of this .proto `file`, and reuse none of its others")
	flags.StringVar(&t.previous.message, "message", "", "`name` of the message in that file, such as shop.Order")
	registerImportPaths(cmd, &t.previous.importPaths)
	registerWrite(cmd, &t.write)
	return cmd
}

func (t *tagFlags) run(ctx context.Context) error {
	var previous protoreflect.MessageDescriptor
	switch {
	case t.goType == "":
		return errors.New("name a type, as in --type ./shop.Order")
	case t.previous.check() != nil:
		return errors.New("--message and --proto-path need --previous")
	case t.previous.protoFile != "":
		old, err := t.previous.open(ctx, t.env.Stdin)
		if err != nil {
			return badInput(fmt.Errorf("--previous: %w", err))
		}
		previous = old.Message
	}
	result, err := tag.Plan(ctx, ".", t.goType, previous)
	if err != nil {
		return badInput(err)
	}
	if !result.Has(numbering.Conflict) {
		if err := t.deliver(result); err != nil {
			return failure(err)
		}
	}
	for _, p := range result.Problems {
		t.env.sayAt(p.Position.Filename, p.Position.Line, p.String())
	}
	switch {
	case result.Has(numbering.Conflict):
		return failure(errors.New("nothing is numbered until the conflicts above are settled"))
	case result.Refusal != "":
		return failure(fmt.Errorf("%s needs more than numbers: %s", result.Name, result.Refusal))
	case !result.IsComplete():
		return failure(fmt.Errorf("%s needs more than numbers; see above", result.Name))
	}
	return nil
}

func (t *tagFlags) deliver(result *tag.Result) (err error) {
	amount := text.Count(result.Numbered, "field") + " in " + text.Count(len(result.Edits), "file")
	summary := "Numbered " + amount + "."
	switch {
	case len(result.Edits) == 0:
		summary = "Nothing to change."
	case t.write:
		err = files.Apply(result.Edits)
	default:
		summary, err = "This numbers "+amount+". Add -w to write it.", t.env.printDiff(result.Edits)
	}
	if err != nil {
		return err
	}
	for _, line := range append(result.Notes, summary) {
		t.env.say("%s", line)
	}
	return nil
}
