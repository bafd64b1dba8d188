// Package goedit changes parts of a user's Go file, and leaves the rest as they wrote it.
package goedit

import (
	"bytes"
	"cmp"
	"go/format"
	"slices"
)

// A Change puts Text in the place of the bytes from the offset From up to To.
type Change struct {
	From, To int
	Text     string // its lines end in "\n"
}

// Splice makes changes that do not overlap.
func Splice(source []byte, changes []Change) []byte {
	var out []byte
	done := 0
	for _, c := range slices.SortedStableFunc(slices.Values(changes), func(a, b Change) int { return cmp.Compare(a.From, b.From) }) {
		out = append(append(out, source[done:c.From]...), c.Text...)
		done = c.To
	}
	return append(out, source[done:]...)
}

var lf, crlf = []byte("\n"), []byte("\r\n")

// Apply is [Splice] for a whole file. The result has the file's line endings, and is
// formatted by gofmt if the file was.
func Apply(source []byte, changes []Change) []byte {
	edited := Splice(source, changes)
	lines := bytes.Count(source, lf)
	if lines == 0 || bytes.Count(source, crlf) < lines {
		return formatLike(source, edited)
	}
	edited = formatLike(bytes.ReplaceAll(source, crlf, lf), bytes.ReplaceAll(edited, crlf, lf))
	return bytes.ReplaceAll(edited, lf, crlf)
}

func formatLike(source, edited []byte) []byte {
	if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
		return edited
	}
	if formatted, err := format.Source(edited); err == nil {
		return formatted
	}
	return edited
}
