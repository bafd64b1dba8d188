package report

import (
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
)

// typesPackage is the package of the types that bench --types prints.
const typesPackage = "model"

// WriteTypes writes the inferred Go source to out. To notes it writes how the input
// was read, and what inference could not keep or has to suggest.
func WriteTypes(out, notes io.Writer, inferred *infer.Schema, inputNotes []string) error {
	source, err := inferred.GoForUser(typesPackage)
	if err == nil {
		_, err = out.Write(source)
	}
	if err != nil {
		return err
	}
	var lines render.Lines
	for _, n := range inputNotes {
		lines = append(lines, render.Line{Text: n})
	}
	for _, loss := range inferred.UserLosses {
		lines = append(lines, render.Line{Text: loss.String()})
	}
	for _, hint := range inferred.Hints {
		lines = append(lines, render.Line{Text: "Hint at " + hint.Path + ": " + hint.Text})
	}
	return render.Document{Remarks: []render.Block{lines}}.WriteText(notes, false)
}
