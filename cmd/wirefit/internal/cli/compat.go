package cli

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/gomodel"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/protomodel"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

type compatChecker struct {
	env      Env
	formats  []string
	messages []string
	proto    protomodel.Options
	json     bool
}

func compatCommand(env Env) *cobra.Command {
	c := &compatChecker{env: env}
	cmd := &cobra.Command{
		Use:   "compat OLD NEW",
		Short: "Show what a change of schema breaks, in each format and direction",
		Long: `Compat compares two .proto files, two folders of them, or two Go types. For each
change it writes messages under one version and reads them under the other, and
shows the first that does not arrive.

It exits 1 if anything breaks in one of the formats, which by default are all three.
A rename breaks only JSON and MessagePack, so if you use neither, give --format proto.`,
		Example: `  wirefit compat old/order.proto order.proto
  wirefit compat --format proto <(git show main:order.proto) order.proto
  wirefit compat ../main/proto proto --message shop.Order
  wirefit compat ../main/shop.Order ./shop.Order`,
		RunE: func(cmd *cobra.Command, sides []string) error { return c.run(cmd.Context(), sides) },
	}
	flags := cmd.Flags()
	registerFormats(cmd, &c.formats, "check")
	flags.StringArrayVar(&c.messages, "message", nil, "compare only the message of this `name` and what it holds; OLD=NEW if renamed (repeatable)")
	registerImportPaths(cmd, &c.proto.ImportPaths)
	flags.BoolVar(&c.proto.ProtoJSON, "protojson", false, "take JSON to be Protobuf's canonical mapping")
	registerJSON(cmd, &c.json)
	return cmd
}

func (c *compatChecker) run(ctx context.Context, sides []string) error {
	options, err := c.check(sides)
	if err != nil {
		return err
	}
	result, err := interruptible(ctx, func() (*compat.Report, error) { return c.compare(ctx, sides, options) })
	if err != nil {
		return badInput(err)
	}
	if err = printDocument(c.env, c.json, view.Compat{Report: result}); err == nil && result.Breaking() > 0 {
		return failure(fmt.Errorf("breaking changes: %d", result.Breaking()))
	}
	return err
}

func (c *compatChecker) check(sides []string) (options compat.Options, err error) {
	if len(sides) != 2 {
		return options, errors.New("name the old schema and the new: two .proto files, two folders or two Go types")
	}
	for _, side := range sides {
		if _, err := os.Stat(side); err != nil && side != standardStream && !namesGoType(side) {
			return options, badInput(fmt.Errorf("cannot read %s: %w", side, errors.Unwrap(err)))
		}
	}
	switch isGo := namesGoType(sides[0]); {
	case isGo != namesGoType(sides[1]):
		return options, errors.New("a Go type can only be compared with another; wirefit schema --type prints its .proto")
	case isGo && (c.messages != nil || c.proto.ImportPaths != nil || c.proto.ProtoJSON):
		return options, errors.New("--message, --proto-path and --protojson are for .proto files")
	}
	for _, format := range model.Formats {
		if slices.Contains(c.formats, format.String()) {
			options.Formats = append(options.Formats, format)
		}
	}
	options.Messages = c.messages
	return options, checkStdin(sides...)
}

// namesGoType reports whether an argument is no path, and ends in an exported name.
func namesGoType(arg string) bool {
	_, err := os.Stat(arg)
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Ext(arg), "."), "[")
	return err != nil && token.IsExported(name) && !strings.EqualFold(name, "proto")
}

func (c *compatChecker) compare(ctx context.Context, sides []string, options compat.Options) (*compat.Report, error) {
	before, err := c.load(ctx, sides[0], sides[1])
	if err != nil {
		return nil, err
	}
	after, err := c.load(ctx, sides[1], sides[0])
	if err != nil {
		return nil, err
	}
	return compat.Compare(before, after, options)
}

func (c *compatChecker) load(ctx context.Context, side, other string) (*model.Schema, error) {
	if side == standardStream || !namesGoType(side) {
		options := c.proto
		options.Beside, options.Stdin = other, c.env.Stdin
		return protomodel.Load(ctx, side, options)
	}
	loaded, err := gotype.Load(ctx, ".", side)
	if err != nil {
		return nil, err
	}
	return gomodel.Describe(side, loaded.Type, loaded.Positions)
}
