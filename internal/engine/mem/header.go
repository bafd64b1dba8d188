package mem

import (
	"unsafe"

	"github.com/wirefit/wirefit/ownership"
)

// A Protobuf message with the opaque API holds each string by a *string that it never gives
// out. What that points to is called a header here. The headers of the text in one block lie
// in one array, so that array keeps alive only the block that the text already does.

// maxHeaders makes that array no larger than a block.
const maxHeaders = blockSize / 16

// HasHeader reports whether [Allocator.TakeHeader] may be called.
func (a *Allocator) HasHeader() bool { return a.headersLeft > 0 }

// TakeHeader returns the address of a string, for the caller to set to text in the open block.
func (a *Allocator) TakeHeader() Pointer {
	a.headersLeft--
	p := unsafe.Add(a.headers, uintptr(a.headersLeft)*2*WordSize)
	if CheckBounds {
		return bounded(p, 2*WordSize)
	}
	return Pointer{p: p}
}

// Header returns the address of a string that is s, which this Allocator has just returned.
func (a *Allocator) Header(s string) (p Pointer) {
	inBlock := uintptr(unsafe.Pointer(unsafe.StringData(s)))-uintptr(a.block) < uintptr(a.size)
	if a.mode != ownership.Shared || s != "" && !inBlock {
		p = a.New(stringType)
	} else {
		if !a.HasHeader() {
			a.openHeaders(max(a.density.headersFor(a.Spare()+len(s)), 1))
		}
		p = a.TakeHeader()
	}
	*As[string](p) = s
	return p
}

// openHeaders requires that none is left.
func (a *Allocator) openHeaders(n int) {
	if a.arena != nil {
		n = maxHeaders / 4
	}
	var s Slice
	a.makeSlice(stringType, &s, n)
	a.headers, a.headersLeft, a.headersMade = s.data, int32(n), a.headersMade+int32(n)
}

// dropHeaders follows the closing of a block.
func (a *Allocator) dropHeaders() {
	a.headersMade, a.headersLeft = a.headersMade-a.headersLeft, 0
}
