package records

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// These spell each message as a line of text. An empty message is a pair of quotes, since
// blank lines are left out.
const (
	Hex    Framing = "hex"
	Base64 Framing = "base64"
)

var (
	hexSpec = lineSpec(Hex, 4, appendFromHex, func(w io.Writer) io.WriteCloser { return nopCloser{hex.NewEncoder(w)} })

	base64Spec = lineSpec(Base64, 2, appendFromBase64, func(w io.Writer) io.WriteCloser { return base64.NewEncoder(base64.StdEncoding, w) })
)

const (
	emptyLine    = `""`
	maxLineBytes = 3*MaxMessageBytes + 16 // hex with separators
	utf8Mark     = "\uFEFF"
)

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

// A lineDecoder appends the bytes that a line spells.
type lineDecoder func(dst, line []byte) ([]byte, error)

// lineSpec describes a text framing, whose every character is the given number of bits
// likelier than a random byte.
func lineSpec(name Framing, bits float64, decode lineDecoder, encoder func(io.Writer) io.WriteCloser) framingSpec {
	return framingSpec{
		name:   name,
		help:   "one message to a line",
		phrase: "as " + string(name) + ", one message to a line",
		unit:   "message",

		read:    func(r *FrameReader, f *Frame) *FrameError { return readLine(r, f, decode) },
		encoder: encoder,
		footer:  "\n",

		cost: 4,
		score: func(f *Frame) float64 {
			if f.Unreadable || f.Blank || name == Base64 && isHexLine(f.Raw) {
				return 0
			}
			return bits * float64(len(f.Raw))
		},
		rare: true,
	}
}

const (
	hexDigits    = "0123456789abcdefABCDEF"
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789" // of both alphabets
)

// isHexLine reports whether a line has more hex digits, and nothing else, than base64 has by chance.
func isHexLine(line []byte) bool {
	const enough = 8
	line = bytes.TrimSpace(line)
	return len(line) >= enough && len(bytes.TrimLeft(line, hexDigits)) == 0
}

func readLine(r *FrameReader, f *Frame, decode lineDecoder) *FrameError {
	w := &r.window
	size, ended := 0, false
	for !ended && size <= maxLineBytes && w.need(size+1) {
		rest := w.bytes()[size:]
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			rest, ended = rest[:end+1], true
		}
		size += len(rest)
	}
	if size > maxLineBytes {
		return f.tooLarge()
	}
	f.take(w, 0, size)
	line := bytes.TrimSpace(bytes.TrimPrefix(f.Raw, []byte(utf8Mark)))
	if f.Blank = len(line) == 0; f.Blank {
		f.Message, f.Overhead = nil, size
		return nil
	}
	if len(line) >= 2 && (line[0] == '"' || line[0] == '\'') && line[len(line)-1] == line[0] {
		line = line[1 : len(line)-1]
	}
	var err error
	r.decoded, err = decode(r.decoded[:0], line)
	// Nothing but the newline shows that the last line is whole.
	f.Cut = !ended && (r.headOnly || w.failure() != nil)
	switch {
	case err != nil && (!f.Cut || !errors.Is(err, errPartOfByte)):
		return f.unreadable("%v", err)
	case len(r.decoded) > MaxMessageBytes:
		f.Raw = nil
		return f.tooLarge()
	}
	f.Message, f.MessageOffset, f.Overhead = r.decoded, 0, size-len(r.decoded)
	f.Framed, f.Decoded = true, true
	switch {
	case f.Cut:
		return f.cutOff("the input ends within a line")
	case startsCompressed(f.Message):
		if message, method, err := inflate(f.Message); err == nil && len(message) <= MaxMessageBytes {
			f.Message, f.Compressed, f.Compression = message, true, method
		}
	}
	return nil
}

var errPartOfByte = errors.New("the line ends within a byte")

// appendFromHex takes 0a03, 0x0a03 and Postgres's \x0a03, with or without spaces or colons
// between the bytes.
func appendFromHex(dst, line []byte) ([]byte, error) {
	if len(line) >= 2 && (line[0] == '0' || line[0] == '\\') && line[1] == 'x' {
		line = line[2:]
	}
	for {
		word, end := line, bytes.IndexAny(line, " :")
		if end >= 0 {
			word, line = line[:end], line[end+1:]
		}
		var err error
		switch dst, err = hex.AppendDecode(dst, word); {
		case errors.Is(err, hex.ErrLength):
			return dst, fmt.Errorf("%w: it has an odd number of hex digits", errPartOfByte)
		case err != nil:
			return dst, strayCharacter(word, hexDigits, "a hex digit")
		case end < 0:
			return dst, nil
		}
	}
}

// appendFromBase64 takes either alphabet, with or without padding.
func appendFromBase64(dst, line []byte) ([]byte, error) {
	encoding, alphabet := base64.RawStdEncoding, base64Digits+"+/"
	if bytes.IndexByte(line, '-') >= 0 || bytes.IndexByte(line, '_') >= 0 {
		encoding, alphabet = base64.RawURLEncoding, base64Digits+"-_"
	}
	line = bytes.TrimRight(line, "=")
	dst, err := encoding.AppendDecode(dst, line)
	if err != nil || slices.Contains(line, '\r') { // which the decoder passes over
		return dst, strayCharacter(line, alphabet, "base64")
	}
	return dst, nil
}

// strayCharacter explains why a text did not decode.
func strayCharacter(text []byte, alphabet, name string) error {
	i := bytes.IndexFunc(text, func(r rune) bool { return !strings.ContainsRune(alphabet, r) })
	if i < 0 {
		return fmt.Errorf("%w: a character is missing, or one too many", errPartOfByte)
	}
	_, size := utf8.DecodeRune(text[i:])
	return fmt.Errorf("%q is not %s", text[i:i+size], name)
}

// wrapWidths are the lengths at which base64, openssl, xxd -p, od and editors break a line.
var wrapWidths = []int{32, 47, 60, 64, 72, 76, 80}

// unwrap returns the bytes of all lines as one, if they are cut as a wrapped text is.
func unwrap(head []byte, r Reading, anyWidth bool) (joined []byte) {
	frames := newHeadReader(head, true, Reading{r.Format, r.Framing.Separator()}, nil)
	var widths []int
	for f, _ := frames.Salvage(); f != nil; f, _ = frames.Salvage() {
		if line := bytes.TrimSpace(bytes.TrimPrefix(f.Raw, []byte(utf8Mark))); f.HasMessage() {
			widths, joined = append(widths, len(bytes.TrimRight(line, "="))), append(joined, f.Message...)
		}
	}
	if len(widths) < 2 {
		return nil
	}
	full := widths[:len(widths)-1]
	likely := slices.Contains(wrapWidths, full[0]) || anyWidth && full[0] > wrapWidths[0]
	if !likely || slices.Min(full) != slices.Max(widths) {
		return nil
	}
	return joined
}
