package records

import (
	"context"
	"io"
	"slices"
)

const (
	eof       = -1
	readBytes = 64 << 10
	// rewindBytes bounds how far back a source can go. Past it, a bad message
	// is skipped from the place of the error and not from its start.
	rewindBytes = 4 << 20
)

// A position counts lines and characters from 1.
type position struct{ line, column int }

// A source is a window on UTF-8 text that knows its position and can go back
// to a mark.
type source struct {
	ctx context.Context
	in  io.Reader
	err error // why no more can be read; io.EOF at a clean end

	buf  []byte
	pos  int
	line int
	// lineStart is the index in buf from which columns count. It is negative
	// once the line's start has left the window, and moves right with every
	// byte that takes no column.
	lineStart int64

	mark   int // an index in buf, or -1
	markAt position
}

func (s *source) position() position {
	return position{s.line, int(int64(s.pos)-s.lineStart) + 1}
}

// peek returns the next byte, or eof.
func (s *source) peek() int {
	if s.pos == len(s.buf) && !s.fill() {
		return eof
	}
	return int(s.buf[s.pos])
}

// ahead returns the next n bytes, or all that are left.
func (s *source) ahead(n int) []byte {
	for more := true; more && len(s.buf)-s.pos < n; {
		more = s.fill()
	}
	return s.buf[s.pos:min(s.pos+n, len(s.buf))]
}

// fill reads more text and reports whether there was any.
func (s *source) fill() bool {
	for s.err == nil {
		if s.err = s.ctx.Err(); s.err != nil {
			break
		}
		s.compact()
		var n int
		n, s.err = s.in.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
		if n > 0 {
			return true
		}
	}
	return false
}

func (s *source) compact() {
	if cap(s.buf)-len(s.buf) >= readBytes/2 {
		return
	}
	done := s.pos
	if s.mark >= 0 && s.pos-s.mark <= rewindBytes {
		done, s.mark = s.mark, 0
	} else {
		s.mark = -1
	}
	s.buf = slices.Grow(s.buf[:copy(s.buf, s.buf[done:])], readBytes)
	s.pos -= done
	s.lineStart -= int64(done)
}

func (s *source) setMark() { s.mark, s.markAt = s.pos, s.position() }

// rewind goes back to the mark and reports whether it was still in reach.
func (s *source) rewind() bool {
	if s.mark < 0 {
		return false
	}
	s.pos, s.line, s.lineStart = s.mark, s.markAt.line, int64(s.mark-s.markAt.column+1)
	return true
}

// advance consumes the byte that peek returned.
func (s *source) advance() {
	b := s.buf[s.pos]
	s.pos++
	switch {
	case b == '\n', b == '\r' && s.peek() != '\n':
		s.line++
		s.lineStart = int64(s.pos)
	case b&0xC0 == 0x80:
		s.lineStart++
	}
}

// skipSpace returns the next byte that is not white space, without consuming it.
func (s *source) skipSpace() int {
	for {
		c := s.peek()
		if !isSpace(c) {
			return c
		}
		s.advance()
	}
}

func isSpace(c int) bool   { return c == ' ' || c == '\t' || isNewline(c) }
func isNewline(c int) bool { return c == '\n' || c == '\r' }
func isDigit(c int) bool   { return '0' <= c && c <= '9' }
