package mem

import (
	"sync/atomic"
	"unsafe"
)

// A Density learns how many bytes of blocks the input for one type needs, so
// that a small message gets one block of about the right size: with the
// collector on, a wasted byte costs more than a copied one.
//
// Lists need a steady share of their input. Flat records need all of it but a
// steady overhead, for keys and numbers. It tracks both, and which fits better.
type Density struct {
	per256         atomic.Int32 // zero until it has seen a call
	overhead       atomic.Int32
	preferOverhead atomic.Int32 // positive if the overhead has recently been the better estimate
}

// maxLearned keeps the figures within 32 bits. Larger input fills its blocks anyway.
const maxLearned = 1 << 20

// likely reports whether a good part of earlier input has gone into blocks.
func (d *Density) likely() bool { return d.per256.Load() > 40 }

// share estimates the block bytes for a part of the input.
func (d *Density) share(input int) int {
	per256 := int(d.per256.Load())
	if per256 == 0 {
		per256 = 128
	}
	return min(input, maxLearned/8) * per256 / 256
}

// whole estimates the block bytes for a whole input, with a small margin.
func (d *Density) whole(input int) int {
	if d.preferOverhead.Load() > 0 {
		return input - int(d.overhead.Load()) + 4
	}
	need := d.share(input)
	return need + need/32
}

// wantsSample picks about one call in 16 to learn from, so that cores do not contend for the
// figures. A call keeps no count, so the address of its last block decides.
func (d *Density) wantsSample(block unsafe.Pointer, input int) bool {
	return input > 0 && ((uint64(uintptr(block))+uint64(input))*0x9e3779b97f4a7c15>>60 == 0 || d.per256.Load() == 0)
}

func (d *Density) learn(input, need int) {
	for input > maxLearned {
		input, need = input/2, need/2
	}
	need = min(need, 8*input)
	per256, overhead := int32(int64(need)*256/int64(input))+1, int32(input-need)
	if known := d.per256.Load(); known != 0 {
		preferOverhead := d.preferOverhead.Load() - 1
		if distance(int(overhead), int(d.overhead.Load())) < distance(need, d.share(input)) {
			preferOverhead += 2
		}
		d.preferOverhead.Store(min(max(preferOverhead, -4), 4))
		per256, overhead = (3*known+per256+2)/4, (3*d.overhead.Load()+overhead)/4
	}
	d.per256.Store(per256)
	d.overhead.Store(overhead)
}

func distance(a, b int) int { return max(a-b, b-a) }
