package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/generate"
)

type schemaFlags struct {
	env Env
	protoFlags
	request    generate.Request
	to, output string
	allHints   bool
}

func schemaCommand(env Env) *cobra.Command {
	s := &schemaFlags{env: env, output: standardStream}
	cmd := &cobra.Command{
		Use:   "schema [INPUT...]",
		Short: "Write Go types or a .proto file for your messages",
		Long: `Schema prints Go types with tags for JSON, MessagePack and Protobuf, or a .proto
file that keeps the names and the shape of your JSON. Both describe the same
bytes. It starts from samples (files, folders or standard input, plain or
compressed), from a Go type, or from a .proto file. A Go type is built and run
with the library, so its schema describes exactly what wirefit/proto writes.

The result is checked against every sample, and what it cannot keep goes to
standard error by path. Once messages are stored, give --previous. Without it,
fields get new numbers, and -o refuses to replace a file that has other numbers.`,
		Example: `  wirefit schema orders.ndjson --to proto --name Order --package shop.v1 -o order.proto
  wirefit schema orders.ndjson --to go --name Order --package shop
  wirefit schema logs/ --previous order.proto -o order.proto
  wirefit schema --type ./shop.Order --to proto orders.ndjson
  wirefit schema order.proto --to go`,
		RunE: func(cmd *cobra.Command, paths []string) error { return s.run(cmd.Context(), expandPatterns(paths)) },
	}
	flags, r := cmd.Flags(), &s.request
	oneOf("language", "go", "proto").flag(cmd, &s.to, "to", "`language` to write: go or proto (default: from the ending of -o, else go for a .proto file, else proto)")
	flags.VarP((*outputPath)(&s.output), "output", "o", "replace this `file` on success; .gz, .zst and .sz are compressed")
	flags.StringVar(&r.Name, "name", "", "`name` of the root type, such as Order (default Message)")
	flags.StringVar(&r.Package, "package", "", "`name` of the Go or Protobuf package")
	flags.StringVar(&r.Previous, "previous", "", "keep the numbers and names of this earlier .proto `file`")
	flags.StringVar(&r.GoType, "type", "", "start from your own Go `type`, such as ./pkg.Order")
	s.register(cmd)
	registerReading(flags, &r.Samples.Options)
	registerForms(flags, &r.Inference)
	flags.BoolVar(&s.allHints, "full", false, "list every hint, not only the first few")
	return cmd
}

func (s *schemaFlags) run(ctx context.Context, paths []string) error {
	if err := s.check(paths); err != nil {
		return err
	}
	if err := s.checkOutput(); err != nil {
		return badInput(err)
	}
	progress := render.NewProgress(s.env.Stderr, columns(s.env.Stderr))
	if columns(s.env.Stderr) > 0 {
		s.request.Progress = progress.Progress
	}
	result, err := generate.Write(ctx, &s.request)
	if progress.Clear(); err != nil {
		if _, conflict := errors.AsType[*generate.Conflict](err); conflict {
			return failure(err)
		}
		return badInput(err)
	}
	if err := s.write(ctx, result); err != nil {
		return failure(err)
	}
	for _, line := range result.Lines(s.allHints) {
		progress.Notice(line)
	}
	return nil
}

// write prints the result, or saves it.
func (s *schemaFlags) write(ctx context.Context, result *generate.Result) error {
	if s.output != standardStream {
		if err := s.request.CheckOverwrite(ctx, s.output, result); err != nil {
			return err
		}
	}
	out, err := files.OpenOutput(ctx, s.output, s.env.Stdout)
	if err != nil {
		return err
	}
	defer out.Discard()
	if _, err := out.Write(result.Text); err != nil {
		return err
	}
	return out.Commit(ctx)
}

// check completes the request.
func (s *schemaFlags) check(paths []string) error {
	r := &s.request
	r.Proto, r.Message, r.ImportPaths, r.Samples.Options.Stdin = s.protoFile, s.message, s.importPaths, s.env.Stdin
	if err := r.AddInputs(paths); err != nil {
		return err
	}
	if err := r.ChooseLanguage(s.to, s.output); err != nil {
		return err
	}
	if err := r.Check(); err != nil {
		return err
	}
	if !r.HasSource() {
		if _, isTerminal := terminal(s.env.Stdin); isTerminal {
			return errors.New("name a JSON file or folder, a .proto file or a --type, or pipe JSON in")
		}
		r.Samples.Paths = []string{standardStream}
	}
	return checkStdin(append([]string{r.Proto, r.Previous}, r.Samples.Paths...)...)
}

// checkOutput lets a .proto file replace the one given as --previous, but no other input.
func (s *schemaFlags) checkOutput() error {
	if s.output == standardStream {
		return nil
	}
	inputs := append([]string{s.request.Proto}, s.request.Samples.Paths...)
	if s.request.ToGo {
		inputs = append(inputs, s.request.Previous)
	}
	isSample := !slices.Contains([]string{".go", ".proto"}, files.Extension(s.output))
	for _, input := range inputs {
		if input != "" && input != standardStream && (files.Same(s.output, input) || isSample && files.MayBeSampleIn(input, s.output)) {
			return fmt.Errorf("-o %s would overwrite an input", s.output)
		}
	}
	return files.Check(s.output)
}
