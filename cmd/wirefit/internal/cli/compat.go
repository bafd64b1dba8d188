package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
)

type compatFlags struct {
	env     Env
	sources compat.Sources
	options compat.Options
	formats []string
	json    bool
}

func compatCommand(env Env) *cobra.Command {
	c := &compatFlags{env: env}
	cmd := &cobra.Command{
		Use:   "compat OLD NEW",
		Short: "Show what a change of schema breaks, in each format and direction",
		Long: `Compat compares two Protobuf schemas, or two Go types. A schema is a .proto file, a
folder of them or a descriptor set. For each change it writes messages under one version
and reads them under the other, and shows the first that is not read back correctly. Go
types are built and run with the library, their own methods included.

It exits 1 if anything breaks in one of the formats, which by default are all three.
A rename breaks only JSON and MessagePack, so if you use neither, give --format proto.`,
		Example: `  wirefit compat old/order.proto order.proto
  wirefit compat --format proto <(git show main:order.proto) order.proto
  wirefit compat ../main/proto proto --message shop.Order
  wirefit compat ../main/shop.Order ./shop.Order`,
		RunE: func(cmd *cobra.Command, sides []string) error { return c.run(cmd.Context(), sides) },
	}
	flags := cmd.Flags()
	registerFormats(cmd, &c.formats, "check", codecs.Formats())
	flags.StringArrayVar(&c.options.Messages, "message", nil, "compare only the message of this `name` and what it holds; OLD=NEW if renamed (repeatable)")
	registerImportPaths(cmd, &c.sources.ImportPaths)
	flags.BoolVar(&c.sources.ProtoJSON, "protojson", false, "use Protobuf's canonical JSON mapping")
	registerJSON(cmd, &c.json)
	return cmd
}

func (c *compatFlags) run(ctx context.Context, sides []string) error {
	if err := c.check(sides); err != nil {
		return err
	}
	var result *compat.Report
	err := interrupt.Run(ctx, func() (err error) {
		result, err = compat.Run(ctx, c.sources, c.options)
		return err
	})
	if err != nil {
		return badInput(err)
	}
	if err = printDocument(c.env, c.json, view.Compat{Report: result}); err == nil && result.Breaking() > 0 {
		return failure(fmt.Errorf("breaking changes: %d", result.Breaking()))
	}
	return err
}

// check completes the sources and the options.
func (c *compatFlags) check(sides []string) error {
	if len(sides) != 2 {
		return errors.New("name the old schema and the new: two .proto files, two folders or two Go types")
	}
	c.sources.Old, c.sources.New, c.sources.Stdin = sides[0], sides[1], c.env.Stdin
	for _, format := range model.Formats {
		if slices.Contains(c.formats, format.String()) {
			c.options.Formats = append(c.options.Formats, format)
		}
	}
	if err := c.sources.CheckExist(); err != nil {
		return badInput(err)
	}
	return cmp.Or(c.sources.Check(c.options), checkStdin(sides...))
}
