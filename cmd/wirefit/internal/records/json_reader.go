package records

import (
	"context"
	"errors"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// A JSONReader streams the JSON messages of one input, holding one at a time.
type JSONReader struct {
	scanner
	name    string
	options Options
	state   state
	stats   Stats
	failed  error
}

// state is the JSONReader's place relative to an array that it splits.
type state uint8

const (
	outsideArray state = iota
	beforeElement
	afterElement
	afterBadElement // a comma may or may not follow
)

// Stats counts what a JSONReader did besides returning documents as they were.
type Stats struct {
	Arrays, Elements int    // top-level arrays split, and the messages from them
	Skipped          int    // bad lines or messages left out
	FirstBad         *Error // the first of those
}

// NewJSONReader returns a JSONReader of in.
func NewJSONReader(ctx context.Context, in *files.Input, o Options) *JSONReader {
	return newJSONReader(ctx, in.Text(), in.Name, o)
}

// newJSONReader reads UTF-8 text, which errors and origins call name.
func newJSONReader(ctx context.Context, in io.Reader, name string, o Options) *JSONReader {
	r := &JSONReader{name: name, options: o}
	r.source = source{ctx: ctx, in: in, line: 1, mark: -1}
	return r
}

// Stats returns the counts so far.
func (r *JSONReader) Stats() Stats { return r.stats }

// Next returns the next message, which is valid until the next call, or
// io.EOF after the last. Input that is not JSON gives an [*Error]. Any error
// ends the stream.
func (r *JSONReader) Next() ([]byte, Origin, error) {
	for r.failed == nil {
		found, bad := r.step()
		switch {
		case found:
			return r.out, Origin{r.name, r.start.line}, nil
		case r.err != nil && !errors.Is(r.err, io.EOF):
			r.failed = r.readError()
		case bad != nil:
			r.reject(bad)
		case r.state == outsideArray && r.peek() == eof && errors.Is(r.err, io.EOF):
			r.failed = io.EOF
		}
	}
	return nil, Origin{}, r.failed
}

func (r *JSONReader) readError() error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	return files.ReadError(r.name, r.err)
}

// step reads one message, or the punctuation before one.
func (r *JSONReader) step() (found bool, bad *Error) {
	switch r.state {
	case outsideArray:
		return r.document()
	case beforeElement:
		return r.element()
	}
	return false, r.betweenElements()
}

func (r *JSONReader) document() (found bool, bad *Error) {
	c := r.skipSeparators()
	if c == eof {
		return false, nil
	}
	r.begin()
	if c == '[' && !r.options.Whole && r.enterArray() {
		return false, nil
	}
	if bad = r.value(); bad == nil && c != '{' && c != '[' {
		bad = r.afterScalar()
	}
	return bad == nil, bad
}

// skipSeparators passes over what may lie between documents: white space,
// byte-order marks (joined files have several), the record separators of
// RFC 7464 and the Ctrl-Z with which DOS tools end a file.
func (r *JSONReader) skipSeparators() int {
	const byteOrderMark = "\uFEFF"
	for {
		switch c := r.skipSpace(); {
		case c == 0x1E, c == 0x1A:
			r.advance()
		case c == int(byteOrderMark[0]) && string(r.ahead(len(byteOrderMark))) == byteOrderMark:
			r.pos += len(byteOrderMark)
			r.lineStart += int64(len(byteOrderMark))
		default:
			return c
		}
	}
}

// afterScalar keeps a line such as 2024-05-01 or "id","name" from passing as
// a message followed by something else.
func (r *JSONReader) afterScalar() *Error {
	spaced := false
	for c := r.peek(); c == ' ' || c == '\t'; c = r.peek() {
		r.advance()
		spaced = true
	}
	c := r.peek()
	if c == eof || isNewline(c) || r.out[0] == '"' && c == '"' {
		return nil
	}
	if next := string(r.ahead(4)); spaced && (c == '"' || c == '-' || isDigit(c) || next == "null" || next == "true" || next == "fals") {
		return nil
	}
	return errorAt(r.start, "this line starts like a JSON value and goes on as something else", r.textCause())
}

// enterArray steps into the array that comes next if its first element is an
// object. The rest is not examined, since the array may have any length.
func (r *JSONReader) enterArray() bool {
	for n := 2; n <= rewindBytes; n++ {
		text := r.ahead(n)
		if len(text) == n && isSpace(int(text[n-1])) {
			continue
		}
		if text[len(text)-1] != '{' {
			break
		}
		r.advance()
		r.state = beforeElement
		r.stats.Arrays++
		return true
	}
	return false
}

func (r *JSONReader) element() (found bool, bad *Error) {
	r.skipSpace()
	r.begin()
	if bad = r.value(); bad != nil {
		return false, bad
	}
	r.state = afterElement
	r.stats.Elements++
	return true, nil
}

func (r *JSONReader) betweenElements() *Error {
	end := r.position()
	c := r.skipSpace()
	r.begin()
	switch {
	case c == ']':
		r.advance()
		r.state = outsideArray
	case c == eof && r.state == afterBadElement: // already counted
		r.state = outsideArray
	case c == eof:
		return arrayCutOff(end)
	case c == ',':
		r.advance()
		switch r.skipSpace() {
		case ']':
			return trailingComma(r.start, ']')
		case eof:
			return arrayCutOff(r.start)
		}
		r.state = beforeElement
	case r.state == afterBadElement:
		r.state = beforeElement
	case c == '{':
		return errorAt(end, "expected a comma after this element of the array", "the comma is missing")
	default:
		r.depth = 1 // for the wording: this is inside the array
		return r.unexpected(wantComma)
	}
	return nil
}

func arrayCutOff(at position) *Error {
	return errorAt(at, "the top-level array is never closed", "the file looks cut off")
}

// reject ends the stream with bad, or counts it and finds the next message.
func (r *JSONReader) reject(bad *Error) {
	bad.File = r.name
	if !r.options.SkipBad {
		r.failed = bad
		return
	}
	// Junk between elements is counted when it fails as an element.
	if c := r.peek(); r.state == afterElement && c != ']' && c != '{' && c != eof {
		r.state = afterBadElement
		return
	}
	r.stats.Skipped++
	if r.stats.FirstBad == nil {
		r.stats.FirstBad = bad
	}
	if r.state == outsideArray || r.state == beforeElement {
		r.skipBadMessage()
	}
	if r.state != outsideArray {
		r.state = afterBadElement
	}
}

// skipBadMessage moves past the message that failed, by its brackets where
// they balance and by indentation where they do not. It starts again from the
// message's first byte, because a line that was cut off may have swallowed the
// good ones after it.
func (r *JSONReader) skipBadMessage() {
	depth, inString := r.depth, false
	if r.rewind() {
		depth = 0
	}
	for c := r.peek(); c != eof; c = r.peek() {
		r.advance()
		switch {
		case isNewline(c):
			if inString = false; depth <= 0 || r.startsMessage(r.skipSpace()) {
				return
			}
		case inString && c == '\\' && (r.peek() == '"' || r.peek() == '\\'):
			r.advance()
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
		if next := r.peek(); r.state != outsideArray && depth <= 0 && !inString && (next == ',' || next == ']') {
			return
		}
	}
}
