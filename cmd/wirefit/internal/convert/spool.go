package convert

import "bytes"

// A spool holds the output of a large record until the record is known to be good. The
// output may be any number of times as long: two bytes of Protobuf make an object with
// every key of its message. So a spool gives up at a multiple of the record, which is
// then converted a second time, straight to the writer.
type spool struct {
	pieces      [][]byte
	size, limit int // size counts on after it has given up
}

func (s *spool) reset(recordSize int) {
	const times, least = 6, 4 << 20
	s.pieces, s.size, s.limit = nil, 0, max(times*recordSize, least)
}

func (s *spool) keep(piece []byte) {
	if s.size += len(piece); s.overflowed() {
		s.pieces = nil
	} else {
		s.pieces = append(s.pieces, bytes.Clone(piece))
	}
}

func (s *spool) overflowed() bool { return s.size > s.limit }
