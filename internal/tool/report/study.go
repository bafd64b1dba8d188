package report

import (
	"errors"
	"io"

	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/study"
)

// Study is the report of bench: what was found, and what to do about it.
type Study struct {
	Study            *study.Study
	Verdict          *advise.Verdict
	Full, ShowValues bool
}

func (s Study) WriteText(w io.Writer, colour bool) error { return errors.ErrUnsupported }
func (s Study) WriteJSON(w io.Writer) error              { return errors.ErrUnsupported }
func (s Study) WriteHTML(w io.Writer) error              { return errors.ErrUnsupported }
func (s Study) WriteMarkdown(w io.Writer) error          { return errors.ErrUnsupported }
func (s Study) WriteCSV(w io.Writer) error               { return errors.ErrUnsupported }
func (s Study) WriteBenchstat(w io.Writer) error         { return errors.ErrUnsupported }
