package mapping

import (
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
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
