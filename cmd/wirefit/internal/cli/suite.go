package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/suite"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// suiteWindow is shorter than benchWindow because the suite has 25 times as many
// windows. Each still runs on to the end of a collection.
const suiteWindow = 30 * time.Millisecond

type suiteFlags struct {
	env Env
	measureFlags
	json     bool
	extra    bool
	standard suite.Suite
	formats  []string
}

// A part is what the suite does for one format.
type part struct {
	format  string
	plan    lab.Plan // lacks its workloads
	rows    []string
	missing []string // rows that were wanted, and whose data is not at hand
}

func suiteCommand(env Env) *cobra.Command {
	s := &suiteFlags{env: env}
	cmd := &cobra.Command{
		Use:   "suite [WORKLOAD...]",
		Short: "Score Wirefit's codecs on the standard workloads",
		Long: `Suite measures the standard workloads, or only those named, and scores Wirefit
against the fastest peer of each, in every format.

Workloads:` + workloadList() + "\n\nUnscored, by name or with --extra:" + extraList(),
		Example:           "  wirefit suite --format json --quick\n  wirefit suite --format proto,msgpack order log\n  wirefit suite --no-simd --live-heap 256MiB order",
		ValidArgsFunction: completeArgs(rowNames(lab.Formats()...)),
		RunE:              func(cmd *cobra.Command, names []string) error { return s.run(cmd.Context(), names) },
	}
	s.register(cmd, lab.Suite(lab.Formats()...))
	flags := cmd.Flags()
	registerJSON(cmd, &s.json)
	flags.BoolVar(&s.extra, "extra", false, "add the rows that enter no score")
	flags.Lookup("quick").Usage += ", without the codecs that cannot win"
	registerFormats(cmd, &s.formats, "score")
	flags.StringVar(&s.standard.Data, "testdata", "", "read Protobuf's payloads from this `folder` (default $"+suite.DataVariable+")")
	return cmd
}

func workloadList() string {
	var list strings.Builder
	for _, name := range suite.Names(lab.Formats()...) {
		list.WriteString("\n  " + name)
		formats := slices.DeleteFunc(lab.Formats(), func(f string) bool { return !slices.Contains(suite.Names(f), name) })
		if len(formats) == 1 {
			list.WriteString(" (" + formats[0] + " only)")
		}
	}
	return list.String()
}

func extraList() string {
	var list strings.Builder
	for _, x := range suite.Extras(lab.Formats()...) {
		fmt.Fprintf(&list, "\n  %-15s %s (%s)", x.Name, x.About, strings.Join(x.Formats, ", "))
	}
	return list.String()
}

// rowNames lists the scored rows of some formats, and then the others.
func rowNames(formats ...string) []string {
	names := suite.Names(formats...)
	for _, x := range suite.Extras(formats...) {
		if !slices.Contains(names, x.Name) {
			names = append(names, x.Name)
		}
	}
	return names
}

func (s *suiteFlags) run(ctx context.Context, names []string) error {
	s.standard.Data = cmp.Or(s.standard.Data, os.Getenv(suite.DataVariable))
	parts, err := s.parts(names)
	if err != nil {
		return err
	}
	for i := range parts {
		if parts[i].plan.Types, err = s.standard.Types(parts[i].format); err != nil {
			return badInput(err)
		}
	}
	result, err := s.measure(ctx, parts)
	if err != nil {
		return failure(err)
	}
	doc := report.Suite{Result: result, Warnings: advise.Warnings(result)}
	for _, p := range parts {
		doc.Scores = append(doc.Scores, p.scores(result)...)
	}
	return show(s.env, s.json, result, doc)
}

// scores leaves out the score of one of Wirefit's codecs if only another was chosen.
func (p part) scores(result *lab.Result) []advise.Score {
	scores := advise.Scores(p.format, result.Workloads)
	for i := range scores {
		scores[i].Missing = p.missing
	}
	chosen := slices.DeleteFunc(slices.Clone(scores), func(s advise.Score) bool {
		return !slices.ContainsFunc(p.plan.Codecs, func(c lab.Codec) bool { return c.Name == s.Codec })
	})
	if len(chosen) == 0 {
		return scores[:1]
	}
	return chosen
}

// parts returns one for each format that the command line leaves a codec and a row.
func (s *suiteFlags) parts(names []string) ([]part, error) {
	codecs, err := s.selectCodecs(s.formats)
	if err != nil {
		return nil, err
	}
	var parts []part
	var formats, rows []string
	for _, format := range lab.Formats() {
		own := slices.DeleteFunc(slices.Clone(codecs), func(c lab.Codec) bool { return c.Format != format })
		if len(own) == 0 {
			continue
		}
		p := s.part(format, own, names)
		if len(names) > 0 && len(p.missing) > 0 {
			return nil, fmt.Errorf("workload %s needs --testdata or %s", p.missing[0], suite.DataVariable)
		}
		if formats, rows = append(formats, format), append(rows, p.rows...); len(p.rows) > 0 {
			parts = append(parts, p)
		}
	}
	for _, name := range names {
		if !slices.Contains(rows, name) {
			return nil, suggest.Unknown("workload", name, rowNames(formats...))
		}
	}
	return parts, nil
}

func (s *suiteFlags) part(format string, codecs []lab.Codec, names []string) part {
	p := part{format: format, plan: s.plan(codecs, suiteWindow)}
	for _, row := range suite.Names(format) {
		switch {
		case len(names) > 0 && !slices.Contains(names, row):
		case slices.Contains(s.standard.Missing(format), row):
			p.missing = append(p.missing, row)
		default:
			p.rows = append(p.rows, row)
		}
	}
	for _, x := range suite.Extras(format) {
		if s.extra || slices.Contains(names, x.Name) {
			p.rows = append(p.rows, x.Name)
		}
	}
	return p
}

// selectCodecs returns the codecs of the chosen formats. A quick run saves time on
// those that do not enter the score, unless they were asked for by name.
func (f *measureFlags) selectCodecs(formats []string) ([]lab.Codec, error) {
	codecs := lab.Suite(formats...)
	if len(f.codecs) > 0 {
		chosen, err := lab.Select(codecs, f.codecs...)
		if err != nil {
			return nil, fmt.Errorf("--codecs: %w", err)
		}
		return chosen, nil
	}
	return slices.DeleteFunc(codecs, func(c lab.Codec) bool { return f.quick && !c.Strict }), nil
}

func (s *suiteFlags) measure(ctx context.Context, parts []part) (*lab.Result, error) {
	progress := report.NewProgress(s.env.Stderr, columns(s.env.Stderr))
	defer progress.Clear()
	l, err := lab.Open(ctx, progress)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	var all *lab.Result
	for _, p := range parts {
		for i, name := range p.rows {
			progress.Progress("generating "+name, i, len(p.rows))
			w, err := s.standard.Workload(p.format, name, l.GOROOT(), s.seed)
			if err != nil {
				return nil, err
			}
			p.plan.Workloads = append(p.plan.Workloads, w)
		}
		result, err := l.Run(ctx, p.plan)
		switch {
		case err != nil:
			return nil, err
		case all == nil:
			all = result
		default:
			all.Add(result)
		}
	}
	return all, nil
}
