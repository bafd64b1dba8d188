package mem

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

// Ownership says what memory decoded values share.
type Ownership uint8

// The kinds of Ownership. The codecs document them.
const (
	Shared Ownership = iota
	Separate
	Aliased
)

// Copying returns the ownership for input that will be overwritten.
func (o Ownership) Copying() Ownership {
	if o == Aliased {
		return Shared
	}
	return o
}

const (
	// blockSize bounds what the values of one call share. It leaves room for
	// the header that the runtime puts before a batch with pointers.
	blockSize = 4096
	batchSize = blockSize - 8

	// A longer string that does not fit in the open block gets its own memory,
	// so that little of a block is ever wasted.
	maxSharedString = blockSize / 8

	// budgetPerByte bounds what a call allocates on the word of its input.
	budgetPerByte = 64

	// maxListBytes bounds the spare lists that an Arena keeps between calls.
	maxListBytes = 8 << 20
)

// An Arena supplies the memory of one call at a time. Nothing that it hands
// out is ever used again or shared with another call. The zero Arena is ready
// for [Arena.Begin].
type Arena struct {
	block []byte
	used  int

	ownership Ownership
	density   *Density
	carved    int // string bytes in the closed blocks of this call
	calls     uint
	budget    uint64 // bytes that Trust may still grant

	supplies  []*supply // by Type.index
	active    *supply   // those that this call has drawn on
	listBytes uintptr
}

// A Density remembers how much of the input for one type ends up in strings,
// so that a small message gets one block of about the right size: with the
// collector on, a wasted byte costs more than a copied one.
type Density struct{ per256 atomic.Int32 }

// Begin starts a call whose input has the given length.
func (a *Arena) Begin(ownership Ownership, density *Density, input int) {
	a.ownership, a.density, a.budget = ownership, density, budgetPerByte*uint64(input)+blockSize
}

// End lets go of all that the call was given. It consumed so many bytes of input.
func (a *Arena) End(input int) {
	// Learning from few calls keeps the cores from fighting over the figure.
	if a.calls++; a.calls%16 == 1 && input > 0 && a.ownership == Shared {
		seen := int32(min(int64(a.carved+a.used)*256/int64(input), 256)) + 1
		if known := a.density.per256.Load(); known != 0 {
			seen = (3*known + seen + 2) / 4
		}
		a.density.per256.Store(seen)
	}
	a.block, a.used, a.carved = nil, 0, 0
	a.Release()
}

// Release is all of End that a call needs if it only borrowed lists.
func (a *Arena) Release() {
	for s := a.active; s != nil; s = s.nextActive {
		s.batch, s.taken, s.expected = Slice{}, 0, 0
	}
	a.active = nil
	if a.listBytes > maxListBytes {
		a.supplies, a.listBytes = nil, 0
	}
}

// String returns input[start:end] as a string that the caller may keep.
func (a *Arena) String(input string, start, end int) string {
	n := end - start
	if n <= 32 && n > 0 && start+32 <= len(input) && a.used+32 <= len(a.block) {
		// Two moves and no branch on the length. The next string overwrites the excess.
		to := unsafe.Add(unsafe.Pointer(unsafe.SliceData(a.block)), a.used)
		from := unsafe.Add(unsafe.Pointer(unsafe.StringData(input)), start)
		*(*[16]byte)(to) = *(*[16]byte)(from)
		*(*[16]byte)(unsafe.Add(to, 16)) = *(*[16]byte)(unsafe.Add(from, 16))
		a.used += n
		return unsafe.String((*byte)(to), n)
	}
	if a.ownership == Aliased && n > 0 {
		return input[start:end]
	}
	return String(a.Copy(input[start:end], len(input)-end))
}

// Bytes returns input[start:end] as bytes that the caller may keep, never nil.
func (a *Arena) Bytes(input string, start, end int) []byte {
	if a.ownership == Aliased && end > start {
		return Bytes(input[start:end])
	}
	return a.Copy(input[start:end], len(input)-end)
}

// Carve returns the address of n > 0 bytes in the open block, for the caller
// to fill, or nil if they do not fit.
func (a *Arena) Carve(n int) unsafe.Pointer {
	if uint(n-1) >= uint(len(a.block)-a.used) {
		return nil
	}
	a.used += n
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(a.block)), a.used-n)
}

// Copy returns a copy of s, never nil and without spare capacity. Rest is the
// length of the input still to be decoded.
func (a *Arena) Copy(s string, rest int) []byte {
	n := len(s)
	if n == 0 {
		return []byte{}
	}
	if n > len(a.block)-a.used {
		if n > maxSharedString || a.ownership != Shared {
			own := make([]byte, n)
			copy(own, s)
			return own
		}
		a.openBlock(n, rest)
	}
	b := a.block[a.used:][:n:n]
	a.used += n
	copy(b, s)
	return b
}

func (a *Arena) openBlock(n, rest int) {
	per256 := int(a.density.per256.Load())
	if per256 == 0 {
		per256 = 128
	}
	expected := min(rest, 256*blockSize) * per256 / 256
	a.carved += a.used
	a.block = slices.Grow([]byte(nil), min(n+expected+expected/8, blockSize))
	a.block, a.used = a.block[:cap(a.block)], 0
}
