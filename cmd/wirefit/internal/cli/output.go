package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
)

func registerJSON(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON instead of the text")
}

func wantsColour(out io.Writer) bool { return columns(out) > 0 && os.Getenv("NO_COLOR") == "" }

func registerOutput(cmd *cobra.Command, o *bench.Output) {
	commonGroup.declare(cmd, func(flags *pflag.FlagSet) {
		registerJSON(cmd, &o.JSON)
		flags.Var((*outputPath)(&o.HTML), "html", "write one page with charts to this `file` (\"-\" is standard output)")
		flags.Var((*outputPath)(&o.Save), "save", "save the result in this `file`, for report and compare; it quotes changed values")
	})
	outputGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.Full, "full", false, "show every finding and figure")
		flags.BoolVar(&o.ShowValues, "show-values", false, "quote your samples' values in the HTML and Markdown too")
		flags.Var((*outputPath)(&o.Markdown), "markdown", "write Markdown to this `file`")
		flags.Var((*outputPath)(&o.CSV), "csv", "write the figures as CSV to this `file`")
		flags.Var((*outputPath)(&o.Benchstat), "benchstat", "write every round in benchstat's format to this `file`")
	})
}

func (env Env) console() bench.Console {
	return bench.Console{
		Stdin: env.Stdin, Stdout: env.Stdout, Stderr: env.Stderr,
		Colour: wantsColour(env.Stdout), ProgressColumns: columns(env.Stderr),
	}
}

func printDocument(env Env, asJSON bool, doc bench.Document) error {
	return failure(env.console().Print(doc, asJSON))
}

// benchExit gives an error of package bench its exit code.
func benchExit(err error) error {
	if _, ok := errors.AsType[*bench.UsageError](err); ok {
		return err
	}
	if _, ok := errors.AsType[*bench.InputError](err); ok {
		return badInput(err)
	}
	return failure(err)
}
