package records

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

// A decoder undoes the compression and the text encoding of an input, both of
// which it recognises by content, on the first read.
type decoder struct {
	raw        io.Reader
	binary     bool // undo only the compression
	doubt      bool // what starts like compressed data may not be
	text       io.Reader
	format     string // of the compression, if any
	falseStart string // the format that doubt ruled out
	release    func()
}

func (d *decoder) Read(p []byte) (n int, err error) {
	if d.text == nil {
		d.text, err = d.open()
	}
	if err == nil {
		n, err = d.text.Read(p)
	}
	if d.format != "" && err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the %s data is damaged or cut off: %w", d.format, err)
	}
	return n, err
}

func (d *decoder) close() {
	if d.release != nil {
		d.release()
	}
}

func (d *decoder) open() (text io.Reader, err error) {
	in := bufio.NewReader(d.raw)
	switch d.format, err = compression(in); {
	case d.format == "":
	case d.doubt:
		in, err = d.tryDecompress(in)
	default:
		in, err = d.decompress(in)
	}
	switch {
	case err != nil:
		return nil, err
	case d.binary:
		return in, nil
	}
	return asUTF8(in)
}

// sniff returns the first bytes. It waits for four only if the first is one of
// the given ones, so that a short first message on a slow pipe is not held up.
func sniff(in *bufio.Reader, telling string) (string, error) {
	head, err := in.Peek(1)
	if err == nil && strings.IndexByte(telling, head[0]) >= 0 {
		head, err = in.Peek(4)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(head), err
}

// asUTF8 leaves a byte-order mark in the text, for the Reader to pass over.
// Without one, JSON's first character is ASCII, so a zero byte gives UTF-16 away.
func asUTF8(in *bufio.Reader) (io.Reader, error) {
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
		return nil, errors.New("it is compressed with xz or bzip2; only gzip and zstd are read, so unpack it first")
	case len(head) < 2:
	case head[:2] == "\xff\xfe", head[0] != 0 && head[1] == 0:
		return &utf16Reader{in: in, order: binary.LittleEndian}, nil
	case head[:2] == "\xfe\xff", head[0] == 0 && head[1] != 0:
		return &utf16Reader{in: in, order: binary.BigEndian}, nil
	}
	return in, nil
}

// A utf16Reader converts UTF-16 to UTF-8. It turns damage into an invalid
// byte, which the scanner reports with its place; the usual U+FFFD would
// change the user's data in silence.
type utf16Reader struct {
	in    *bufio.Reader
	order binary.ByteOrder
}

const invalidByte = 0xFF

// Read needs room in p for one character.
func (u *utf16Reader) Read(p []byte) (int, error) {
	out := p[:0]
	for len(p)-len(out) >= utf8.UTFMax && (len(out) == 0 || u.in.Buffered() >= 2) { // what has come does not wait for more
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
