package mapping

import (
	"context"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/numbering"
)

// Overlay returns the files, by their absolute paths, with which the user's type can be
// imported and has the edits of package numbering.
func Overlay(user *gotype.Loaded, edits ...[]files.Edit) map[string][]byte {
	edited := map[string][]byte{}
	for _, edit := range slices.Concat(edits...) {
		edited[edit.Path] = edit.New
	}
	return user.OverlayWith(edited)
}

// A Numbered is a Program for a type that has the numbers which wirefit tag would give it, also
// in the files that tag may not write.
type Numbered struct {
	*Program
	*Description
	Numbers *numbering.Result
}

// A Conflict is a tag that contradicts the previous schema.
type Conflict struct{ numbering.Problem }

func (c Conflict) Error() string { return fmt.Sprintf("%s: %s", c.Position, c.Problem) }

// Number builds and describes a type for Protobuf. If the library still refuses it, the error
// is a [Refusal]. The caller must close the result.
func Number(ctx context.Context, user *gotype.Loaded, o numbering.Options) (_ *Numbered, err error) {
	n := new(Numbered)
	if n.Numbers, err = numbering.Assign(user, o); err != nil {
		return nil, err
	}
	for _, problem := range n.Numbers.Problems {
		if problem.Kind == numbering.Conflict && o.Previous != nil {
			return nil, Conflict{problem}
		}
	}
	if n.Program, err = Build(ctx, user, Overlay(user, n.Numbers.Edits, n.Numbers.Locked)); err != nil {
		return nil, err
	}
	if n.Description, err = n.Describe(ctx, ""); err == nil && n.Proto.Refusal != "" {
		err = n.explain(Refusal(n.Proto.Refusal))
	}
	if err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// explain adds the fix for a field that could get no number.
func (n *Numbered) explain(refusal Refusal) error {
	for _, problem := range n.Numbers.Problems {
		if problem.Kind == numbering.Unmapped || problem.Kind == numbering.Conflict {
			return fmt.Errorf("%s: %s (%w)", problem.Position, problem, refusal)
		}
	}
	return refusal
}

// Close accepts nil.
func (n *Numbered) Close() {
	if n != nil {
		n.Program.Close()
	}
}
