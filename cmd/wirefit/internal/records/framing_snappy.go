package records

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/klauspost/compress/snappy"
)

// Snappy makes the whole input one snappy block, as the body of a Prometheus remote write is.
// By itself it holds what [Single] does; before a plus sign, another framing. Snappy's stream
// format has a magic number, and is left to package files.
const Snappy Framing = "snappy"

const snappyHelp = "snappy (one snappy block; also around another, as in snappy+delimited)"

// A blockState is how far some bytes are a snappy block.
type blockState int

const (
	notBlock   blockState = iota
	blockStart            // all is valid, and more must follow
	wholeBlock
)

// scanBlock checks the elements of a snappy block without decoding them. A block has no magic
// number, but other data soon copies from before its start or passes the declared size.
func scanBlock(b []byte) blockState {
	size, n := binary.Uvarint(b)
	if n <= 0 || n == len(b) || size > MaxMessageBytes {
		return notBlock
	}
	var made uint64
	for b = b[n:]; len(b) > 0; {
		kind, length := b[0]&3, uint64(b[0]>>2)+1
		extra := [...]int{max(int(length)-60, 0), 1, 2, 4}[kind] // bytes of a length or an offset
		if made == size || made == 0 && kind != 0 {
			return notBlock
		} else if len(b) <= extra {
			return blockStart
		}
		var padded [8]byte
		copy(padded[:], b[1:1+extra])
		operand := binary.LittleEndian.Uint64(padded[:])
		switch {
		case kind == 0 && extra > 0:
			length = operand + 1
		case kind == 1:
			length, operand = 4+uint64(b[0]>>2&7), uint64(b[0]>>5)<<8|operand
		}
		if made+length > size || kind != 0 && (operand == 0 || operand > made) {
			return notBlock
		}
		if made, b = made+length, b[1+extra:]; kind == 0 {
			b, made = b[min(length, uint64(len(b))):], made-(length-min(length, uint64(len(b))))
		}
	}
	if made < size {
		return blockStart
	}
	return wholeBlock
}

// startsWithLongLiteral reports whether the first element of a block has more than 60 bytes.
func startsWithLongLiteral(block []byte) bool {
	_, n := binary.Uvarint(block)
	return block[n] >= 60<<2
}

// startsWithTwoLiterals reports whether a short literal starts the block and another follows,
// which an encoder would have joined.
func startsWithTwoLiterals(block []byte) bool {
	_, n := binary.Uvarint(block)
	next := n + 1 + int(block[n]>>2) + 1
	return !startsWithLongLiteral(block) && next < len(block) && block[next]&3 == 0
}

// decodeBlock decodes a snappy block, and allocates only for one that is whole.
func decodeBlock(b []byte) ([]byte, error) {
	state := scanBlock(b)
	switch size, _ := binary.Uvarint(b); {
	case state == wholeBlock || string(b) == "\x00":
		return snappy.Decode(nil, b)
	case state == blockStart:
		return nil, errors.New("the snappy block is cut off")
	case size > MaxMessageBytes:
		return nil, fmt.Errorf("the snappy block is damaged, or %s", overLimit)
	}
	return nil, errors.New("this is not a snappy block, or a damaged one")
}

// peekBlock decodes all that is left of the input, without consuming it.
func peekBlock(w *window) ([]byte, error) {
	size, _ := binary.Uvarint(w.bytes())
	for size == 0 && len(w.bytes()) < binary.MaxVarintLen32 && w.fill() {
		size, _ = binary.Uvarint(w.bytes())
	}
	if size <= MaxMessageBytes {
		const slack = 32
		w.need(int(size+size/6) + slack + 1) // no encoder writes more
	}
	if err := w.failure(); err != nil {
		return nil, err
	}
	return decodeBlock(w.bytes())
}
