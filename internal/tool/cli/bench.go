package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/lab"
	"github.com/wirefit/wirefit/internal/tool/report"
	"github.com/wirefit/wirefit/internal/tool/sample"
	"github.com/wirefit/wirefit/internal/tool/schema"
)

const (
	benchWindow = 90 * time.Millisecond
	rootType    = "Message"
	typesFile   = "types.go"
)

type bench struct {
	env Env
	measureFlags
	sample    sample.Options
	sampleMiB int64
	schema    schema.Options
	typesOnly bool
}

func benchCommand(env Env) *cobra.Command {
	b := &bench{env: env}
	cmd := &cobra.Command{
		Use:   "bench FILE...",
		Short: "Measure every codec on your own JSON",
		Long: `Bench infers Go types from your JSON, checks that each codec gives the data
back intact, and times it. It reads files, folders and standard input ("-"),
plain or as .gz or .zst, with one document or many.`,
		Example: "  wirefit bench orders.ndjson\n  wirefit bench --quick --codecs sonic,wirefit/json logs/",
		RunE:    func(cmd *cobra.Command, paths []string) error { return b.run(cmd.Context(), paths) },
	}
	b.register(cmd, lab.JSON)
	flags := cmd.Flags()
	flags.BoolVar(&b.sample.Whole, "whole", false, "take a top-level array as one message, not as many")
	flags.BoolVar(&b.sample.SkipBad, "skip-bad", false, "leave out and count what is not JSON")
	flags.IntVar(&b.sample.MaxMessages, "sample", sample.DefaultMaxMessages, "measure at most `n` messages")
	flags.Int64Var(&b.sampleMiB, "sample-mib", sample.DefaultMaxBytes>>20, "measure at most `n` MiB of messages")
	flags.StringArrayVar(&b.schema.MapPaths, "map", nil, "make the object at `path`, such as $.labels, a map (repeatable)")
	flags.StringArrayVar(&b.schema.StructPaths, "struct", nil, "make the object at `path` a struct (repeatable)")
	flags.BoolVar(&b.typesOnly, "types", false, "print the inferred Go types, and measure nothing")
	cmd.MarkFlagsMutuallyExclusive("types", "json")
	return cmd
}

func (b *bench) run(ctx context.Context, paths []string) error {
	codecs, err := lab.Select(b.codecs, lab.JSON)
	if err != nil {
		return err
	}
	plan := b.plan(lab.JSON, codecs, benchWindow)
	if b.sample.MaxMessages < 1 || b.sampleMiB < 1 || b.sampleMiB > 1024 {
		return errors.New("--sample must be at least 1, and --sample-mib from 1 to 1024")
	}
	if len(paths) == 0 {
		if _, typed := terminal(b.env.Stdin); typed {
			return errors.New("name a JSON file or folder, or pipe JSON in")
		}
		paths = []string{"-"}
	}
	progress := report.NewProgress(b.env.Stderr, columns(b.env.Stderr))
	defer progress.Clear()
	progress.Progress("reading", 0, 1)
	doc, err := b.read(ctx, paths, &plan)
	if err != nil {
		return badInput(err)
	}
	if b.typesOnly {
		progress.Clear()
		if err := doc.WriteTypes(b.env.Stdout, b.env.Stderr, plan.Types.Files[typesFile]); err != nil {
			return failure(err)
		}
		return nil
	}
	if err := b.measure(ctx, plan, progress, doc); err != nil {
		return failure(err)
	}
	progress.Clear()
	return b.print(b.env.Stdout, doc, doc.Result)
}

// read completes the plan from the user's files, and starts the report.
func (b *bench) read(ctx context.Context, paths []string, plan *lab.Plan) (*report.Bench, error) {
	b.sample.Seed, b.sample.MaxBytes, b.sample.Stdin = b.seed, b.sampleMiB<<20, b.env.Stdin
	set, err := interruptible(ctx, func() (*sample.Set, error) { return sample.Load(ctx, paths, b.sample) })
	if err != nil {
		return nil, err
	}
	b.schema.Name = rootType
	inferred, err := interruptible(ctx, func() (*schema.Schema, error) { return schema.Infer(set.Messages, b.schema) })
	if err != nil {
		return nil, err
	}
	source, err := inferred.Go(lab.TypesPackage)
	if err != nil {
		return nil, err
	}
	plan.Types = lab.Types{Files: map[string][]byte{typesFile: source}, Roots: []string{rootType}}
	plan.Workloads = []lab.Workload{{
		Name: inputName(paths), Type: rootType, Messages: set.Messages,
		Locate: func(message int) string { return set.Origins[message].String() },
	}}
	return &report.Bench{
		Input:    report.Input{Paths: paths, Total: set.Total, Skipped: set.Skipped, Notes: set.Notes},
		Limits:   inferred.Losses,
		Hints:    inferred.Hints,
		Warnings: advise.SampleWarnings(set.Messages),
	}, nil
}

func (b *bench) measure(ctx context.Context, plan lab.Plan, progress *report.Progress, doc *report.Bench) error {
	l, err := lab.Open(ctx, b.env.Sources, progress)
	if err != nil {
		return err
	}
	defer l.Close()
	if doc.Result, err = l.Run(ctx, plan); err != nil {
		return err
	}
	doc.Warnings = append(doc.Warnings, advise.RunWarnings(doc.Result.Workloads)...)
	progress.Progress("compressing", 1, 1)
	doc.Sizes, err = lab.MeasureSizes(ctx, plan.Workloads[0].Messages)
	return err
}

// interruptible abandons work that cannot be cancelled, such as a read from a
// silent pipe, when ctx ends. The process is then about to exit.
func interruptible[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var result *T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func inputName(paths []string) string {
	name := filepath.Base(paths[0])
	if paths[0] == "-" {
		name = "standard input"
	}
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", name, len(paths)-1)
	}
	return name
}
