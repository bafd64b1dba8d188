package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/generate"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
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
bytes. It starts from samples (files, folders or standard input, plain or as .gz
or .zst), from a Go type, or from a .proto file.

The result is checked against every sample, and what it cannot keep goes to
standard error by path. Once messages are stored, give --previous. Without it,
fields are numbered afresh, and -o replaces no file that has other numbers.`,
		Example: `  wirefit schema orders.ndjson --to proto --name Order --package shop.v1 -o order.proto
  wirefit schema orders.ndjson --to go --name Order --package shop
  wirefit schema logs/ --previous order.proto -o order.proto
  wirefit schema --type ./shop.Order --to proto orders.ndjson
  wirefit schema order.proto --to go`,
		RunE: func(cmd *cobra.Command, paths []string) error { return s.run(cmd.Context(), expandPatterns(paths)) },
	}
	flags, r := cmd.Flags(), &s.request
	oneOf("language", "go", "proto").flag(cmd, &s.to, "to", "`language` to write: go or proto (default: by -o, else go for a .proto file, else proto)")
	flags.VarP((*outputPath)(&s.output), "output", "o", "replace this `file` on success; .gz and .zst are compressed")
	flags.StringVar(&r.Name, "name", "", "`name` of the root type, such as Order (default Message)")
	flags.StringVar(&r.Package, "package", "", "`name` of the Go or Protobuf package")
	flags.StringVar(&r.Previous, "previous", "", "keep the numbers and names of this earlier .proto `file`")
	flags.StringVar(&r.GoType, "type", "", "start from your own Go `type`, such as ./pkg.Order")
	s.register(cmd)
	registerReading(flags, &r.Samples.Options)
	registerForms(flags, &r.Forms)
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

// write prints the result, or saves it unless that would destroy the user's own work.
func (s *schemaFlags) write(ctx context.Context, result *generate.Result) error {
	r := &s.request
	switch {
	case s.output == standardStream:
		_, err := s.env.Stdout.Write(result.Text)
		return err
	case result.LeftOut != nil && files.Same(s.output, r.Previous):
		return fmt.Errorf("%s would lose %s; write to another file, and merge the two", s.output, strings.Join(result.LeftOut, ", "))
	case r.Previous == "" && r.Proto == "" && regularFile(s.output, nil) != nil:
		before, _ := protofile.ReadSource(ctx, s.output, nil) // what is no text has no numbers
		if field := result.Renumbers(before); field != "" {
			return fmt.Errorf("%s has the field %s, which the new schema does not keep, so stored messages could be misread; "+
				"give their .proto file as --previous, or remove %[1]s to start anew", s.output, field)
		}
	}
	out, err := openSink(ctx, s.env.Stdout, s.output)
	if err != nil {
		return err
	}
	defer out.discard()
	if _, err := out.Write(result.Text); err != nil {
		return err
	}
	return out.commit(ctx)
}

// check completes the request.
func (s *schemaFlags) check(paths []string) error {
	r := &s.request
	isProto := func(path string) bool { return files.Extension(path) == ".proto" }
	for _, path := range paths {
		switch {
		case !isProto(path):
			r.Samples.Paths = append(r.Samples.Paths, path)
		case s.protoFile != "":
			return errors.New("give one .proto file; it may import others, and an earlier version goes after --previous")
		default:
			s.protoFile = path
		}
	}
	r.Proto, r.Message, r.ImportPaths, r.Samples.Options.Stdin = s.protoFile, s.message, s.importPaths, s.env.Stdin
	typed, described := r.GoType != "", r.Proto != ""
	byOutput := map[string]string{".go": "go", ".proto": "proto"}[files.Extension(s.output)]
	s.to = cmp.Or(s.to, byOutput, map[bool]string{true: "go", false: "proto"}[described])
	r.ToGo = s.to == "go"
	_, isTerminal := terminal(s.env.Stdin)
	switch {
	case byOutput != "" && byOutput != s.to:
		return fmt.Errorf("--to %s does not suit the ending of -o %s", s.to, s.output)
	case typed && described:
		return errors.New("give only one of --type and a .proto file")
	case !described && r.Previous == "" && s.protoFlags.check() != nil:
		return errors.New("--message and --proto-path need a .proto file or --previous")
	case (typed || described) && (r.Forms.MapPaths != nil || r.Forms.StructPaths != nil):
		return errors.New("--map and --struct steer inferred types, and with --type or a .proto file none is inferred")
	case described && r.Previous != "":
		return errors.New("a .proto file has its numbers already; compare it with an earlier one by wirefit compat")
	case described && !r.ToGo && (r.Name != "" || r.Package != ""):
		return errors.New("from .proto to proto the file is only checked, so --name and --package do not apply")
	case typed || described || r.Samples.Paths != nil:
	case isTerminal:
		return errors.New("name a JSON file or folder, a .proto file or a --type, or pipe JSON in")
	default:
		r.Samples.Paths = []string{standardStream}
	}
	return checkStdin(append([]string{r.Proto, r.Previous}, r.Samples.Paths...)...)
}

// checkOutput lets a .proto file replace the one that it follows, and nothing else that is read.
func (s *schemaFlags) checkOutput() error {
	if s.output == standardStream {
		return nil
	}
	inputs := append([]string{s.protoFile}, s.request.Samples.Paths...)
	if s.request.ToGo {
		inputs = append(inputs, s.request.Previous)
	}
	isSample := !slices.Contains([]string{".go", ".proto"}, files.Extension(s.output))
	for _, input := range inputs {
		if input != "" && input != standardStream && (files.Same(s.output, input) || isSample && mayBeSampleIn(input, s.output)) {
			return fmt.Errorf("-o %s would overwrite an input", s.output)
		}
	}
	return files.Check(s.output)
}
