package mem

import (
	"encoding/binary"
	"unsafe"
)

// maxPadded is the longest input that a View copies.
const maxPadded = 512

// A View lets a hot loop read the input with one check for each value, and by whole
// words: there are always [Slack] bytes after its Limit. Short input is copied, to
// have them. The end of longer input lies past the limit, and is left to code that
// checks each read.
type View struct {
	data   Pointer
	Limit  int
	padded [maxPadded + Slack]byte
}

// Open starts a view of s.
func (v *View) Open(s string) {
	if len(s) > maxPadded {
		v.data, v.Limit = StringData(s), len(s)-Slack
		return
	}
	v.Limit = copy(v.padded[:], s)
	v.Close()
}

// Close drops the reference to the input.
func (v *View) Close() {
	if own := unsafe.Pointer(&v.padded); v.data.p != own {
		v.data.p = own
	}
	if CheckBounds {
		v.data.size = boundOf(uintptr(min(v.Limit, maxPadded) + Slack))
	}
}

// Reader returns the bytes in view. Past the end of the input they are arbitrary.
func (v *View) Reader() Reader { return Reader{v.data} }

// A Reader reads without checks. All that is read must lie before Limit plus [Slack].
type Reader struct{ data Pointer }

// ReaderOf returns a Reader for s itself, which has no slack.
func ReaderOf(s string) Reader { return Reader{StringData(s)} }

// At returns the address of byte i.
func (r Reader) At(i int) Pointer {
	if CheckBounds {
		return r.data.rest(uintptr(i))
	}
	return Pointer{p: unsafe.Add(r.data.p, i)}
}

// Byte returns byte i.
func (r Reader) Byte(i int) byte {
	if CheckBounds {
		r.At(i).check(1)
	}
	return *(*byte)(unsafe.Add(r.data.p, i))
}

// Word returns eight bytes from i on, the first of them lowest.
func (r Reader) Word(i int) uint64 {
	if CheckBounds {
		r.At(i).check(8)
	}
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(r.data.p, i))[:])
}
