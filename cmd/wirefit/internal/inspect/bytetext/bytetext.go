// Package bytetext reads bytes that are written as hex or base64, in the forms that logs,
// debuggers and dump tools give them.
package bytetext

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// maxText leaves room for a dump of the largest message.
const maxText = 5 * records.MaxMessageBytes

// Read returns all the text of in, which may be UTF-16, without a byte-order mark and
// with \n at the end of each line.
func Read(in io.Reader) (string, error) {
	text, err := files.ReadText(in, maxText)
	if errors.Is(err, files.ErrTooLong) {
		err = fmt.Errorf("%w; give the bytes themselves", err)
	}
	return text, err
}

// errorAt places a problem at an index of text, as line:column.
func errorAt(text string, index int, format string, args ...any) error {
	before := text[:index]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("line %d, column %d: %s", strings.Count(before, "\n")+1, column+1, fmt.Sprintf(format, args...))
}

// characterAt quotes the character at an index of text.
func characterAt(text string, index int) string {
	_, size := utf8.DecodeRuneInString(text[index:])
	return fmt.Sprintf("%q", text[index:index+size])
}

// A Kind is a kind of text that binary input may turn out to be.
type Kind string

// The kinds.
const (
	HexText    Kind = "hex"
	Base64Text Kind = "base64"
	JSONText   Kind = "JSON"
)

var (
	jsonStart = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*([\[\]{"\d-]|true|false|null))`)
	sentence  = regexp.MustCompile(`\S[ \t]+\S`)
)

// Resembles returns the kind of text of an input that starts with head, or nothing.
func Resembles(head []byte) Kind {
	const enough = 4096
	text, err := Read(bytes.NewReader(head[:min(len(head), enough)]))
	if err != nil || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && !isSpace(r) }) {
		return ""
	}
	if len(head) > enough { // leave out what may be half a line, or half a byte
		if end := strings.LastIndexAny(text, "\n"); end > len(text)/2 {
			text = text[:end]
		} else {
			text = text[:max(strings.LastIndexAny(text, " ,:\\"), len(text)-len(text)%4-8, 0)]
		}
	}
	// A list of small numbers is JSON too, but as input here it is more likely bytes.
	if b, _, err := Hex(text); err == nil && len(b) > 0 {
		return HexText
	}
	if jsonStart.MatchString(text) {
		return JSONText
	}
	if b, err := Base64(text); err == nil && len(b) >= 2 && len(text) >= 4 && !sentence.MatchString(text) {
		return Base64Text
	}
	return ""
}

func isSpace(r rune) bool {
	return r == ' ' || r == '\t' || r == '\n' || r == '\r' || r == '\u00a0' || r == '\ufeff'
}
