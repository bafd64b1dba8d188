package bytetext

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// digits turn characters into bytes, which they append to data.
type digits interface {
	add(data []byte, r rune) ([]byte, error)
	end(data []byte) ([]byte, error)
}

// A stream decodes text as it is read. Its errors name the line and the column.
type stream struct {
	text         *bufio.Reader
	digits       digits
	data         []byte // decoded, and not yet read
	line, column int
	err          error
}

func newStream(text io.Reader, d digits) *stream {
	return &stream{text: bufio.NewReader(text), digits: d, line: 1}
}

func (s *stream) Read(p []byte) (int, error) {
	for len(s.data) < len(p) && s.err == nil {
		s.err = s.next()
	}
	n := copy(p, s.data)
	if s.data = s.data[:copy(s.data, s.data[n:])]; len(s.data) > 0 {
		return n, nil
	}
	return n, s.err
}

func (s *stream) next() error {
	r, _, err := s.text.ReadRune()
	if err == io.EOF { //nolint:errorlint // a Reader's end is never wrapped
		if s.data, err = s.digits.end(s.data); err == nil {
			err = io.EOF
		}
	}
	if err != nil {
		return err
	}
	s.column++
	if s.data, err = s.digits.add(s.data, r); err != nil {
		return fmt.Errorf("line %d, column %d: %w", s.line, s.column, err)
	}
	if r == '\n' {
		s.line, s.column = s.line+1, 0
	}
	return nil
}

// IsPlainHex reports whether the start of a text has only hex digits and white space, and is no
// dump with offsets.
func IsPlainHex(start string) bool {
	return !isDump(start) && !strings.ContainsFunc(start, func(r rune) bool { return !isSpace(r) && (r > 'f' || !isHexDigit(byte(r))) })
}

// NewHexReader decodes UTF-8 text of which [IsPlainHex] holds, without holding it.
func NewHexReader(text io.Reader) io.Reader { return newStream(text, new(hexDigits)) }

// hexDigits has the first half of a byte, if it is odd.
type hexDigits struct {
	high byte
	odd  bool
}

var errOddDigits = errors.New("an odd number of hex digits; each byte takes two")

func (d *hexDigits) add(data []byte, r rune) ([]byte, error) {
	switch {
	case r == '\n' || r == '\r':
		return data, nil
	case isSpace(r):
		return d.end(data)
	case r > 'f' || !isHexDigit(byte(r)):
		return data, fmt.Errorf("%q is not a hex digit", string(r))
	}
	value := byte(r) & 0x0f
	if r > '9' {
		value += 9
	}
	if d.odd = !d.odd; d.odd {
		d.high = value << 4
		return data, nil
	}
	return append(data, d.high|value), nil
}

func (d *hexDigits) end(data []byte) ([]byte, error) {
	if d.odd {
		return data, errOddDigits
	}
	return data, nil
}
