package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/harness/corpus"
	"github.com/wirefit/wirefit/harness/workload"
	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/lab"
	"github.com/wirefit/wirefit/internal/tool/report"
)

// suiteWindow is shorter than benchWindow because the suite has 25 times as many
// windows. Each still runs on to the end of a collection.
const suiteWindow = 30 * time.Millisecond

type suite struct {
	env Env
	measureFlags
	formats []string
}

func suiteCommand(env Env) *cobra.Command {
	s := &suite{env: env}
	cmd := &cobra.Command{
		Use:   "suite [WORKLOAD...]",
		Short: "Score Wirefit's codecs on the standard workloads",
		Long: `Suite measures the standard workloads, or only those named, and scores Wirefit
against the fastest strict peer of each.

Workloads:
  ` + strings.Join(workloadNames(), "\n  "),
		Example:   "  wirefit suite --format json --quick\n  wirefit suite order twitter",
		ValidArgs: workloadNames(),
		RunE:      func(cmd *cobra.Command, names []string) error { return s.run(cmd.Context(), names) },
	}
	s.register(cmd)
	cmd.Flags().Lookup("quick").Usage += ", without the codecs that cannot win"
	cmd.Flags().StringSliceVar(&s.formats, "format", lab.Formats(), "score these `formats`")
	return cmd
}

func (s *suite) run(ctx context.Context, names []string) error {
	plan, err := s.plan(suiteWindow)
	if err != nil {
		return err
	}
	if plan.Codecs, err = s.narrow(plan.Codecs); err != nil {
		return err
	}
	workloads, err := selectWorkloads(names)
	if err != nil {
		return err
	}
	result, err := s.measure(ctx, plan, workloads)
	if err != nil {
		return failure(err)
	}
	doc := report.Suite{Result: result, Warnings: advise.RunWarnings(result.Workloads)}
	for _, format := range lab.Formats() {
		if slices.Contains(s.formats, format) {
			doc.Scores = append(doc.Scores, advise.NewScore(format, result.Workloads))
		}
	}
	return s.print(s.env.Stdout, doc, result)
}

// narrow keeps the codecs of the chosen formats. A quick run saves time on the
// rows that do not enter the score, unless they were asked for by name.
func (s *suite) narrow(codecs []lab.Codec) ([]lab.Codec, error) {
	known := strings.Join(lab.Formats(), ", ")
	for _, format := range s.formats {
		if !slices.Contains(lab.Formats(), format) {
			return nil, fmt.Errorf("unknown format %q; the formats are %s", format, known)
		}
	}
	codecs = slices.DeleteFunc(codecs, func(c lab.Codec) bool {
		return !slices.Contains(s.formats, c.Format) || s.quick && len(s.codecs) == 0 && !c.Strict
	})
	if len(codecs) == 0 {
		return nil, fmt.Errorf("--format leaves no codec to measure; the formats are %s", known)
	}
	return codecs, nil
}

func (s *suite) measure(ctx context.Context, plan lab.Plan, workloads []workload.Workload) (*lab.Result, error) {
	progress := report.NewProgress(s.env.Stderr, columns(s.env.Stderr))
	defer progress.Clear()
	l, err := lab.Open(ctx, s.env.Sources, progress)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	if plan.Types, err = standardTypes(s.env.Sources); err != nil {
		return nil, err
	}
	for i, w := range workloads {
		progress.Progress("generating "+w.Name, i, len(workloads))
		messages, err := corpus.Messages(w, l.GOROOT(), s.seed)
		if err != nil {
			return nil, err
		}
		plan.Workloads = append(plan.Workloads, lab.Workload{Name: w.Name, Type: typeName(w), Messages: messages, Stream: w.Stream})
	}
	return l.Run(ctx, plan)
}

func workloadNames() []string {
	var names []string
	for _, w := range workload.All() {
		names = append(names, w.Name)
	}
	return names
}

func selectWorkloads(names []string) ([]workload.Workload, error) {
	known := workloadNames()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown workload %q; the workloads are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(workload.All(), func(w workload.Workload) bool {
		return len(names) > 0 && !slices.Contains(names, w.Name)
	}), nil
}

// standardTypes returns the types of all workloads, whichever are to run, so that
// every selection finds the same programs in the cache.
func standardTypes(sources fs.FS) (lab.Types, error) {
	types := lab.Types{Files: map[string][]byte{}}
	files, err := fs.Glob(sources, "harness/workload/model/*.go")
	if err != nil {
		return types, err
	}
	for _, file := range files {
		if types.Files[path.Base(file)], err = fs.ReadFile(sources, file); err != nil {
			return types, err
		}
	}
	for _, w := range workload.All() {
		if name := typeName(w); !slices.Contains(types.Roots, name) {
			types.Roots = append(types.Roots, name)
		}
	}
	return types, nil
}

func typeName(w workload.Workload) string {
	if name := reflect.TypeOf(w.New()).Elem().Name(); name != "" {
		return name
	}
	return "any"
}
