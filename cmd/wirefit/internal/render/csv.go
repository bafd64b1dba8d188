package render

import (
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// CSVText escapes the text of a cell, so that a spreadsheet does not take it for a formula.
func CSVText(s string) string {
	s = text.Escape(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@") == 0 {
		return "'" + s
	}
	return s
}

// Decimal writes a number for a program to read, to a thousandth.
func Decimal(v float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', 3, 64), "0"), ".")
}
