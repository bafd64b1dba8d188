package files

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrTooLong is the error of [ReadText] for a text past its limit.
var ErrTooLong = errors.New("the text is larger than the limit")

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText returns all the text of in, which may be UTF-16, as UTF-8 without a byte-order
// mark and with \n at the end of each line. The limit is in bytes, and a whole number of MiB.
// Damaged UTF-16 is an error.
func ReadText(in io.Reader, limit int64) (string, error) {
	in, err := decodeText(bufio.NewReader(in))
	if err != nil {
		return "", err
	}
	var all strings.Builder
	n, err := io.Copy(&all, io.LimitReader(bufio.NewReader(in), limit+1)) // the buffer has space for a character
	if n > limit {
		return "", fmt.Errorf("%w of %d MiB", ErrTooLong, limit>>20)
	}
	text := lineEnds.Replace(strings.TrimPrefix(all.String(), "\ufeff"))
	if _, isUTF16 := in.(*utf16Reader); isUTF16 && err == nil {
		if before, _, damaged := strings.Cut(text, string([]byte{invalidByte})); damaged {
			return "", fmt.Errorf("line %d: the UTF-16 text is damaged; save it as UTF-8", 1+strings.Count(before, "\n"))
		}
	}
	return text, err
}

// UTF8 returns a reader that converts in to UTF-8 if it is UTF-16. A byte-order mark stays
// in the text, and damaged UTF-16 becomes a byte that is invalid in UTF-8, so that the caller
// can report its position. Each Read needs space for one character.
func UTF8(in io.Reader) io.Reader {
	var text io.Reader
	return readerFunc(func(p []byte) (n int, err error) {
		if text == nil {
			if text, err = decodeText(bufio.NewReader(in)); err != nil {
				return 0, err
			}
		}
		return text.Read(p)
	})
}

// decodeText recognises UTF-16 by its byte-order mark or, since the first character is
// ASCII in every format that is read, by a zero byte.
func decodeText(in *bufio.Reader) (io.Reader, error) {
	head, err := sniff(in, "\x00\xff\xfdPB")
	if len(head) == 1 && err == nil {
		var two []byte
		if two, err = in.Peek(2); errors.Is(err, io.EOF) {
			err = nil
		}
		head = string(two)
	}
	switch {
	case err != nil:
		return nil, err
	case head == "\xff\xfe\x00\x00", head == "\x00\x00\xfe\xff":
		return nil, errors.New("it is UTF-32 text; save it as UTF-8")
	case head == "PK\x03\x04":
		return nil, errors.New("it is a zip archive or a spreadsheet; unpack it or export JSON")
	case head == "\xfd7zX", strings.HasPrefix(head, "BZh"):
		return nil, errors.New("it is compressed with xz or bzip2; only gzip, zstd and snappy are read, so unpack it first")
	case len(head) < 2:
	case head[:2] == "\xff\xfe", head[0] != 0 && head[1] == 0:
		return &utf16Reader{in: in, order: binary.LittleEndian}, nil
	case head[:2] == "\xfe\xff", head[0] == 0 && head[1] != 0:
		return &utf16Reader{in: in, order: binary.BigEndian}, nil
	}
	return in, nil
}

// A utf16Reader converts UTF-16 to UTF-8. It turns damage into an invalid byte. The
// decoders of unicode/utf16 and golang.org/x/text write U+FFFD instead, which would change
// the user's data silently.
type utf16Reader struct {
	in    *bufio.Reader
	order binary.ByteOrder
}

const invalidByte = 0xFF

// Read needs space in p for one character.
func (u *utf16Reader) Read(p []byte) (int, error) {
	out := p[:0]
	for len(p)-len(out) >= utf8.UTFMax && (len(out) == 0 || u.in.Buffered() >= 2) { // return what has arrived without waiting for more
		units, err := u.in.Peek(2)
		if err == nil && utf16.IsSurrogate(rune(u.order.Uint16(units))) {
			units, err = u.in.Peek(4)
		}
		if len(units) == 0 || err != nil && !errors.Is(err, io.EOF) {
			return len(out), err
		}
		r, size := u.decode(units)
		if utf8.ValidRune(r) {
			out = utf8.AppendRune(out, r)
		} else {
			out = append(out, invalidByte)
		}
		_, _ = u.in.Discard(size) // peeked above
	}
	return len(out), nil
}

func (u *utf16Reader) decode(units []byte) (r rune, size int) {
	if len(units) < 2 {
		return -1, len(units)
	}
	r = rune(u.order.Uint16(units))
	if len(units) == 4 {
		if pair := utf16.DecodeRune(r, rune(u.order.Uint16(units[2:]))); pair != utf8.RuneError {
			return pair, 4
		}
	}
	return r, 2
}
