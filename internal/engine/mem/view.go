package mem

import (
	"encoding/binary"
	"unsafe"
)

const (
	// Overshoot is how far a [View] may be read past its limit.
	Overshoot = 64

	maxPadded = 512
)

// A View lets a hot loop read the input with one check for each value, and by whole
// words. Short input is copied, to have room after it. The end of longer input lies
// past the limit, and is left to code that checks each read.
type View struct {
	data   unsafe.Pointer
	Limit  int
	padded [maxPadded + Overshoot]byte
}

// Open starts a view of s.
func (v *View) Open(s string) {
	if len(s) > maxPadded {
		v.data, v.Limit = unsafe.Pointer(unsafe.StringData(s)), len(s)-Overshoot
		return
	}
	v.Limit = copy(v.padded[:], s)
	v.Close()
}

// Close lets go of the input.
func (v *View) Close() {
	if own := unsafe.Pointer(&v.padded); v.data != own {
		v.data = own
	}
}

// Reader returns the bytes in view. Past the end of the input they are arbitrary.
func (v *View) Reader() Reader { return Reader{v.data} }

// A Reader reads without checks.
type Reader struct{ data unsafe.Pointer }

// At returns the address of byte i.
func (r Reader) At(i int) unsafe.Pointer { return unsafe.Add(r.data, i) }

// Byte returns byte i.
func (r Reader) Byte(i int) byte { return *(*byte)(unsafe.Add(r.data, i)) }

// Word returns eight bytes from i on, the first of them lowest.
func (r Reader) Word(i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(r.data, i))[:])
}
