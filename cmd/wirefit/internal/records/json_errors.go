package records

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// An Error is a place where the input is not JSON, does not fit its schema or
// passes a limit. Options.SkipBad goes on past it.
type Error struct {
	File         string
	Line, Column int    // from 1; columns count characters, and are 0 for a whole message
	Problem      string // what was found
	Cause        string // the likely reason or the remedy; may be empty
}

func (e *Error) Error() string {
	text := Origin{e.File, e.Line}.String()
	if e.Column > 0 {
		text += fmt.Sprintf(":%d", e.Column)
	}
	text += ": " + e.Problem
	if e.Cause != "" {
		text += "; " + e.Cause
	}
	return text
}

func errorAt(at position, problem, cause string) *Error {
	return &Error{Line: at.line, Column: at.column, Problem: problem, Cause: cause}
}

// An expectation is what the grammar allows next, in the words of an error.
type expectation string

const (
	wantValue   expectation = "a JSON value"
	wantKey     expectation = "a key"
	wantColon   expectation = "a colon"
	wantComma   expectation = "a comma or a closing bracket"
	wantDigit   expectation = "a digit"
	wantNoDigit expectation = "the end of the number"
)

// knownMistakes are starts of text that show why it is not JSON.
var knownMistakes = []struct {
	start *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^(//|/\*|#)`), "this looks like a comment, which JSON does not allow"},
	{regexp.MustCompile(`^[“”„‘’]`), "JSON needs straight double quotes, and an editor may have curled these"},
	{regexp.MustCompile(`^'`), "JSON needs double quotes; this may be printed Python or JavaScript"},
	{regexp.MustCompile(`^(NaN|Infinity|nan|inf)\b`), "JSON has no NaN or Infinity; write null or a string"},
	{regexp.MustCompile(`^(True|False|None|TRUE|FALSE|NULL|undefined)\b`), "JSON spells these true, false and null"},
	{regexp.MustCompile("^```"), "this looks like a Markdown code fence"},
	{regexp.MustCompile(`^<`), "this looks like HTML or XML, perhaps a saved error page"},
	{regexp.MustCompile(`^[\p{Zs}\x{200B}\x{FEFF}]`), "this is an invisible character or a special space, often from pasting"},
	{regexp.MustCompile(`^[，：]`), "JSON needs the ASCII comma and colon, not the full-width ones"},
	{regexp.MustCompile(`[\x00-\x08]`), "this looks like binary data"},
}

// unexpected explains why the next token is not what the grammar wants.
func (s *scanner) unexpected(want expectation) *Error {
	c, at := s.peek(), s.position()
	if c == eof || s.depth > 0 && at.line > s.lastEnd.line && s.startsMessage(c) {
		return s.cutOff(s.lastEnd)
	}
	text := s.ahead(24)
	if end := bytes.IndexAny(text, "\r\n"); end > 0 {
		text = text[:end]
	}
	if r, size := utf8.DecodeRune(text); r == utf8.RuneError && size == 1 {
		return s.notUTF8()
	}
	problem := fmt.Sprintf("expected %s, found %q", want, bytes.ToValidUTF8(text, nil))
	for _, t := range knownMistakes {
		if t.start.Match(text) {
			return errorAt(at, problem, t.cause)
		}
	}
	return errorAt(at, problem, s.likelyCause(want, c))
}

func (s *scanner) likelyCause(want expectation, c int) string {
	switch {
	case s.depth == 0 && c == ',':
		return "this is a trailing comma: documents need none between them, or else [ and ] around them"
	case s.depth == 0 && (c == '}' || c == ']'):
		return "this bracket closes nothing"
	case s.depth == 0, s.depth == 1 && string(s.out) == "[":
		return s.textCause()
	case want == wantNoDigit:
		return "a number cannot have a leading zero; write a code as a string"
	case c == ',':
		return "there is a comma too many, or something is missing before it"
	case want == wantKey:
		return "keys need double quotes"
	case want == wantComma:
		return "a comma is missing, or a quote inside a string is not escaped"
	case want == wantValue && c != '}' && c != ']':
		return "text needs double quotes, and a number starts with a digit or a minus"
	}
	return ""
}

// textCause explains a line that does not start with JSON, from the rest of it.
func (s *scanner) textCause() string {
	line, _, _ := bytes.Cut(s.ahead(200), []byte("\n"))
	if bytes.Contains(line, []byte(`{"`)) {
		return "text comes before the JSON, as in a log; cut each line up to its first {"
	}
	return "this looks like a title, a header or other text that is not JSON"
}

// startsMessage reports whether c, the first byte on its line, looks like the
// start of the next message: it opens a value and is indented no further than
// the current one.
func (s *scanner) startsMessage(c int) bool {
	return (c == '{' || c == '[') && s.position().column <= s.start.column
}

func (s *scanner) cutOff(at position) *Error {
	problem := "the message ends too early"
	if at.line != s.start.line {
		problem = fmt.Sprintf("the message that starts on line %d ends too early", s.start.line)
	}
	return errorAt(at, problem, "it looks cut off, or a closing bracket is missing")
}

func trailingComma(at position, closer int) *Error {
	return errorAt(at, fmt.Sprintf("trailing comma before %q", rune(closer)), "JSON allows none there")
}

func (s *scanner) badStringByte(c int) *Error {
	switch {
	case c == eof:
		return s.cutOff(s.position())
	case isNewline(c):
		return errorAt(s.position(), "the line ends inside a string", `it looks cut off, or a line break was not written as \n`)
	}
	return errorAt(s.position(), fmt.Sprintf("control character %U in a string", c), `it must be escaped, as \t is for a tab`)
}

func (s *scanner) notUTF8() *Error {
	return errorAt(s.position(), "the text is not UTF-8", "save the file as UTF-8")
}

func (s *scanner) tooLarge() *Error {
	return errorAt(s.start, fmt.Sprintf("this message is larger than the limit of %d MiB", MaxMessageBytes>>20),
		"write its records one per line, or as a top-level array read without --whole")
}

func (s *scanner) tooDeep() *Error {
	return errorAt(s.position(), fmt.Sprintf("this message nests deeper than the limit of %s levels", text.Thousands(MaxDepth)), "")
}
