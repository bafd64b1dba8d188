package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// CompareOptions are those of wirefit compare.
type CompareOptions struct {
	Old, New string   // saved results of bench
	Codecs   []string // none means all
	// FailOver, if set, is the fraction by which a time or a size may grow. A worse status also fails.
	FailOver *float64
	JSON     bool
}

// Compare shows what changed between two saved results of bench.
func Compare(ctx context.Context, c Console, o CompareOptions) error {
	names := slices.Clone(o.Codecs)
	for i, name := range names { // a result may also have codecs that this version lacks
		if known, err := codecs.Select(codecs.All(), name); err == nil {
			names[i] = known[0].Name
		}
	}
	before, err := openWithCodecs(ctx, c, o.Old, names)
	if err != nil {
		return err
	}
	after, err := openWithCodecs(ctx, c, o.New, names)
	if err != nil {
		return err
	}
	doc := report.Comparison{
		Old: files.DisplayName(o.Old), New: files.DisplayName(o.New),
		Comparison: advise.Compare(before, after, names...), FailOver: o.FailOver,
	}
	if len(doc.Differences)+len(doc.Unchanged) == 0 {
		return &InputError{fmt.Errorf("%s and %s have no codec in common", doc.Old, doc.New)}
	}
	err = c.Print(doc, o.JSON)
	if failures := len(doc.Failures()); err == nil && failures > 0 {
		return fmt.Errorf("changes over the limit of %.6g%%: %d", 100**o.FailOver, failures)
	}
	return err
}

// openWithCodecs opens a result of bench that must have the named codecs.
func openWithCodecs(ctx context.Context, c Console, path string, names []string) (*result.Bench, error) {
	file, err := openSaved(ctx, c, path, result.BenchKind)
	if err != nil {
		return nil, err
	}
	var present []string
	for _, m := range file.Bench.Codecs {
		present = append(present, m.Name)
	}
	for _, name := range names {
		if !slices.Contains(present, name) {
			return nil, &InputError{fmt.Errorf("%s has no codec %q%s", files.DisplayName(path), name, suggest.Hint(name, present))}
		}
	}
	return file.Bench, nil
}
