package records

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// A shell or an editor that takes binary data for text changes it in one of these ways.
const (
	asUTF16 = "this looks like binary data that was saved as UTF-16 text, as by > in Windows PowerShell, " +
		"which cannot be undone; have the program write the file itself, or redirect in cmd.exe"
	withMark = "this looks like binary data that was saved as UTF-8 text with a byte-order mark, as by Out-File in " +
		"PowerShell; have the program write the file itself"
	withReplacements = "this looks like binary data that was read as UTF-8 text: U+FFFD has replaced some bytes, " +
		"which are lost; export it again as bytes, hex or base64"
	withCRLF = "this looks like binary data that was written in text mode, as on Windows or by git's autocrlf, " +
		"which has put 0x0d before each 0x0a; write it in binary mode"
	fromLatin1 = "this looks like binary data that was converted from Latin-1 or Windows-1252 to UTF-8, " +
		"which iconv -f UTF-8 -t LATIN1 (or -t CP1252) undoes"
)

func hasUTF16Mark(b []byte) bool {
	return bytes.HasPrefix(b, []byte("\xff\xfe")) || bytes.HasPrefix(b, []byte("\xfe\xff"))
}

// startsAsUTF16Text reports whether the input is ASCII text or JSON, in UTF-16 with its mark.
func startsAsUTF16Text(w *window) bool {
	const enough = 4096 // bytes
	if !w.need(2) || !hasUTF16Mark(w.bytes()) {
		return false
	}
	start, _ := io.ReadAll(files.UTF8(io.LimitReader(&peeker{window: w}, enough))) // the window keeps an error
	return startsAsJSON(start) || len(start) > len(utf8Mark) && isASCIIText(start)
}

func isASCIIText(b []byte) bool {
	return !slices.ContainsFunc(bytes.TrimPrefix(b, []byte(utf8Mark)), func(c byte) bool {
		return c > '~' || c < ' ' && c != '\t' && c != '\n' && c != '\r'
	})
}

// reencoding returns how the head of g seems to have been changed as text, or nothing. Such bytes
// may still be valid, with other numbers in them, so it tries whether undoing the change fits as well.
func (k guesser) reencoding(g Guess, complete bool) string {
	head, best := g.Head, g.candidates[0]
	for i := 1; i < utf8.UTFMax && !complete && len(head) > 0 && !utf8.Valid(head); i++ {
		head = head[:len(head)-1]
	}
	fitsAsWell := func(undone []byte) bool {
		if undone == nil {
			return false
		}
		c := k.rankHead(undone, complete).candidates[0]
		return c.valid() && (!best.valid() || c.score > best.score-closeLead)
	}
	const replacement = "\uFFFD"
	switch {
	case hasUTF16Mark(g.Head) && !best.valid() && len(g.Head) > 2:
		return asUTF16
	case !best.valid() && !isASCIIText(head) && !startsAsJSON(head) && fitsAsWell(withoutCR(g.Head)):
		return withCRLF
	case !utf8.Valid(head) || isASCIIText(head) || g.Framing.IsText() && g.Fits() || startsAsJSON(head):
	case bytes.Contains(head, []byte(replacement)):
		if !best.valid() || fitsAsWell(bytes.ReplaceAll(head, []byte(replacement), []byte{0x80})) {
			return withReplacements
		}
	case bytes.HasPrefix(head, []byte(utf8Mark)) && !best.valid():
		return withMark
	case fitsAsWell(toSingleBytes(head)):
		return fromLatin1
	}
	return ""
}

// withoutCR undoes text mode. It returns nil unless b has line feeds, each after a carriage return.
func withoutCR(b []byte) []byte {
	if n := bytes.Count(b, []byte("\n")); n == 0 || n != bytes.Count(b, []byte("\r\n")) {
		return nil
	}
	return bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n"))
}

// windows1252 has the characters of the bytes from 0x80 to 0x9f. All others are those of Latin-1.
var windows1252 = []rune("€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ")

// toSingleBytes converts UTF-8 to Latin-1 or Windows-1252. It returns nil if that is impossible or
// changes nothing.
func toSingleBytes(text []byte) (b []byte) {
	for _, r := range string(text) {
		if r > 0xff {
			i := slices.Index(windows1252, r)
			if i < 0 {
				return nil
			}
			r = 0x80 + rune(i)
		}
		b = append(b, byte(r))
	}
	if len(b) == len(text) {
		return nil
	}
	return b
}

// Explain adds to the error about a message what [Guess.Reencoded] would have said, if the
// framing was given and the start of the input is still in memory.
func (r *FrameReader) Explain(err error, newScorer func(Reading) Scorer) error {
	start, offset := r.Buffered()
	if r.guessFlag != "" || offset > 0 || len(start) == 0 {
		return err
	}
	head := start[:min(len(start), HeadBytes)]
	k := guesser{FrameReader: r, given: r.reading, newScorer: newScorer}
	complete := len(head) == len(start) && r.window.err != nil
	if cause := k.reencoding(k.rankHead(head, complete), complete); cause != "" {
		return fmt.Errorf("%w; %s", err, cause)
	}
	return err
}
