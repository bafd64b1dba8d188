// Package text prepares text for people: it escapes what a terminal would obey, cuts to
// a width, and writes counts, lists and units.
package text

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Escape spells out whatever a terminal would obey or hide: control codes, line
// breaks, direction marks and bytes that are not UTF-8.
func Escape(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		}
		s = s[size:]
	}
	return b.String()
}

// FileName quotes a file's name only if a terminal would act on part of it.
func FileName(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// Width returns the number of terminal columns that s fills.
func Width(s string) int { return uniseg.StringWidth(s) }

// Fit returns the longest start of s that fits in the given number of columns.
func Fit(s string, columns int) string {
	for g := uniseg.NewGraphemes(s); g.Next(); {
		if columns -= g.Width(); columns < 0 {
			start, _ := g.Positions()
			return s[:start]
		}
	}
	return s
}

// MaxBytesPerColumn bounds what [Clip] reads and returns. Only characters without width,
// such as control codes and piles of combining marks, take more.
const MaxBytesPerColumn = 8

// Clip returns s if it fits in the given number of columns, and otherwise its start and "…".
// It escapes nothing.
func Clip(s string, columns int) string {
	end := min(len(s), max(columns, 0)*MaxBytesPerColumn)
	for end > 0 && end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	if len(Fit(s[:end], columns)) == len(s) {
		return s
	}
	return Fit(s[:end], columns-1) + "…"
}

// Quote escapes s, and clips it to the given number of columns.
func Quote(s string, columns int) string { return Clip(Escape(s), columns) }

// IsPlain reports whether b is UTF-8 that has only printable characters, and at least one.
func IsPlain(b []byte) bool {
	return len(b) > 0 && utf8.Valid(b) && !bytes.ContainsFunc(b, func(r rune) bool { return !unicode.IsGraphic(r) })
}
