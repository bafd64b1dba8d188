package records

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A scanner checks JSON values and copies them without their white space.
type scanner struct {
	source
	out     []byte   // the message so far
	start   position // where it starts
	lastEnd position // where its latest token ends
	depth   int
	slow    bool // never take the fast path, for the test that compares the two
}

func (s *scanner) begin() {
	s.setMark()
	s.out, s.start, s.lastEnd, s.depth = s.out[:0], s.markAt, s.markAt, 0
}

// take copies the ASCII byte that peek returned.
func (s *scanner) take() {
	s.out = append(s.out, s.buf[s.pos])
	s.pos++
}

// token returns the first byte of the next token.
func (s *scanner) token() int {
	if s.pos < len(s.buf) && s.buf[s.pos] > ' ' {
		return int(s.buf[s.pos])
	}
	s.lastEnd = s.position()
	return s.skipSpace()
}

func (s *scanner) value() *Error {
	var err *Error
	switch c := s.token(); {
	case (c == '{' || c == '[') && s.fastContainer():
	case c == '{':
		err = s.container('}', s.member)
	case c == '[':
		err = s.container(']', s.value)
	case c == '"':
		err = s.string()
	case c == '-' || isDigit(c):
		err = s.number()
	default:
		err = s.literal()
	}
	if err == nil && len(s.out) > MaxMessageBytes {
		return s.tooLarge()
	}
	return err
}

func (s *scanner) container(closer int, item func() *Error) *Error {
	if s.depth == MaxDepth {
		return s.tooDeep()
	}
	s.depth++
	s.take()
	for more := s.token() != closer; more; {
		err := item()
		if err == nil {
			more, err = s.separator(closer)
		}
		if err != nil {
			return err
		}
	}
	s.take()
	s.depth--
	return nil
}

// separator takes the comma after an item, and reports whether there was one.
func (s *scanner) separator(closer int) (more bool, err *Error) {
	switch s.token() {
	case closer:
		return false, nil
	case ',':
		comma := s.position()
		s.take()
		if s.token() == closer {
			return false, trailingComma(comma, closer)
		}
		return true, nil
	}
	return false, s.unexpected(wantComma)
}

func (s *scanner) member() *Error {
	if s.token() != '"' {
		return s.unexpected(wantKey)
	}
	if err := s.string(); err != nil {
		return err
	}
	if s.token() != ':' {
		return s.unexpected(wantColon)
	}
	s.take()
	return s.value()
}

func (s *scanner) literal() *Error {
	for _, word := range [...]string{"null", "true", "false"} {
		if string(s.ahead(len(word))) == word {
			s.out = append(s.out, word...)
			s.pos += len(word)
			return nil
		}
		// Part of the word, and then the end of the line or of the input.
		if text := bytes.TrimRight(s.ahead(len(word)), "\r\n"); len(text) > 0 && strings.HasPrefix(word, string(text)) && s.depth > 0 {
			s.pos += len(text)
			return s.cutOff(s.position())
		}
	}
	return s.unexpected(wantValue)
}

func (s *scanner) number() *Error {
	if s.peek() == '-' {
		s.take()
	}
	if s.peek() == '0' {
		s.take()
		if isDigit(s.peek()) {
			return s.unexpected(wantNoDigit)
		}
	} else if err := s.digits(); err != nil {
		return err
	}
	if s.peek() == '.' {
		s.take()
		if err := s.digits(); err != nil {
			return err
		}
	}
	if c := s.peek(); c != 'e' && c != 'E' {
		return nil
	}
	s.take()
	if c := s.peek(); c == '+' || c == '-' {
		s.take()
	}
	return s.digits()
}

func (s *scanner) digits() *Error {
	if c := s.peek(); c == eof || isNewline(c) {
		return s.cutOff(s.position())
	} else if !isDigit(c) {
		return s.unexpected(wantDigit)
	}
	for isDigit(s.peek()) {
		if s.take(); len(s.out) > MaxMessageBytes {
			return s.tooLarge()
		}
	}
	return nil
}

func (s *scanner) string() *Error {
	s.take()
	for {
		s.takePlain()
		var err *Error
		switch c := s.peek(); {
		case len(s.out) > MaxMessageBytes:
			return s.tooLarge()
		case c == '"':
			s.take()
			return nil
		case c == '\\':
			err = s.escape()
		case c < ' ':
			return s.badStringByte(c)
		case c >= utf8.RuneSelf:
			err = s.character()
		}
		if err != nil {
			return err
		}
	}
}

// takePlain copies the bytes of a string that need no checking.
func (s *scanner) takePlain() {
	run := s.buf[s.pos:]
	for i, b := range run {
		if b < ' ' || b >= utf8.RuneSelf || b == '"' || b == '\\' {
			run = run[:i]
			break
		}
	}
	s.out = append(s.out, run...)
	s.pos += len(run)
}

func (s *scanner) character() *Error {
	text := s.ahead(utf8.UTFMax)
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		if !utf8.FullRune(bytes.TrimRight(text, "\r\n")) {
			return s.cutOff(s.position())
		}
		return s.notUTF8()
	}
	s.out = append(s.out, text[:size]...)
	s.pos += size
	s.lineStart += int64(size - 1)
	return nil
}

func (s *scanner) escape() *Error {
	at := s.position()
	s.take()
	length, allowed := 1, `"\/bfnrt`
	if s.peek() == 'u' {
		s.take()
		length, allowed = 4, "0123456789abcdefABCDEF"
	}
	for range length {
		c := s.peek()
		if c == eof || isNewline(c) {
			return s.cutOff(s.position())
		}
		if strings.IndexByte(allowed, byte(c)) < 0 {
			return errorAt(at, "invalid escape in a string", `a backslash, as in a Windows path, must be written \\`)
		}
		s.take()
	}
	return nil
}
