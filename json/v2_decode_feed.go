//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"io"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// A feed stands between a reader and a walker's Decoder. It keeps a large buffer ahead of the
// Decoder, and gives it spaces for the inside of what is decoded already. Those cost it little,
// and keep its offsets and paths right.
type feed struct {
	in      stream.Window
	decoder *jsontext.Decoder // nil if the reference has made its own
	given   int64             // the offset of what Read returns next

	blankTo int64 // the offset before which that is spaces
	greedy  bool  // Read need not stop after each opening bracket
}

// lookAhead is how much input a walker gets to see, if there is that much. Finding that a value
// does not end within it is slow.
const lookAhead = 256 << 10

// unread returns the input from the Decoder's position on.
func (f *feed) unread() string {
	f.trim()
	for len(f.in.Unread) < lookAhead && f.in.Fill() { //nolint:revive // the condition does the work
	}
	return f.in.Unread[:min(len(f.in.Unread), lookAhead)]
}

// trim drops the input that nobody will look at again.
func (f *feed) trim() {
	done := f.given
	if f.decoder != nil {
		done = f.decoder.InputOffset()
	}
	f.in.Consume(int(done - f.in.Offset))
}

// blank reports whether no value starts in the buffer.
func (f *feed) blank() bool { return jsonwire.SkipSpace(f.in.Unread, 0) == len(f.in.Unread) }

// omit empties the value from start to end in the unread input, if it is an array or an object,
// and the Decoder has seen nothing within it.
func (f *feed) omit(start, end int) {
	if c := f.in.Unread[start]; c != '{' && c != '[' {
		return
	}
	f.decoder.PeekKind() // it takes the bracket
	if inside := f.in.Offset + int64(start) + 1; f.given == inside {
		f.blankTo = inside + int64(end-start-len("[]"))
	}
}

var manySpaces = strings.Repeat(" ", 1<<10)

// maxSearch bounds the search for one kind of bracket, which is repeated for each of the other kind.
const maxSearch = 512

func (f *feed) Read(p []byte) (n int, err error) {
	for f.given < f.blankTo && n < len(p) {
		more := copy(p[n:], manySpaces[:min(f.blankTo-f.given, int64(len(manySpaces)))])
		n, f.given = n+more, f.given+int64(more)
	}
	if f.given == f.in.Offset+int64(len(f.in.Unread)) {
		if f.trim(); !f.in.Fill() {
			return 0, f.in.Err
		}
	}
	text := f.in.Unread[f.given-f.in.Offset:]
	text = text[:min(len(text), len(p)-n)]
	if !f.greedy {
		text = through(through(text[:min(len(text), maxSearch)], '{'), '[')
	}
	f.given += int64(len(text))
	return n + copy(p[n:], text), nil
}

// through returns s up to and including the first c, or all of s.
func through(s string, c byte) string {
	if at := strings.IndexByte(s, c); at >= 0 {
		return s[:at+1]
	}
	return s
}

// end returns the error for what follows the value, unless that is only white space.
func (f *feed) end() error {
	f.trim()
	f.decoder, f.given, f.greedy = nil, f.in.Offset, true
	const standIn = `""` // for the value
	start := f.given
	err := stdv2.UnmarshalRead(io.MultiReader(strings.NewReader(standIn), f), new(string))
	if syntax, ok := err.(*jsontext.SyntacticError); ok { //nolint:errorlint // not one that the reader returned
		syntax.ByteOffset += start - int64(len(standIn))
	}
	return err
}
