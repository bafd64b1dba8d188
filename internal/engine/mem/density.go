package mem

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Density learns how many bytes of blocks the input for one type needs, so that a small
// message gets one block of about the right size: with the collector on, a wasted byte
// costs more than a copied one.
//
// It fits a line to recent calls. Lists need a steady share of their input, flat records
// all of it but a steady overhead, and an envelope the same whatever it holds.
type Density struct {
	per256       atomic.Int32 // the mean share of the input; zero until it has seen a call
	slope256     atomic.Int32
	intercept    atomic.Int32 // with the margin
	headers4096  atomic.Int32 // for each byte of a block
	worthOpening atomic.Bool  // most calls need a block

	mu                     sync.Mutex // guards the moving averages
	input, need            float64
	variance, covariance   float64
	margin, needy, samples float64
	headers                float64
}

// maxLearned keeps the figures within 32 bits. Larger input fills its blocks anyway.
const maxLearned = 1 << 20

// share estimates the block bytes for a part of the input.
func (d *Density) share(input int) int {
	per256 := int(d.per256.Load())
	if per256 == 0 {
		per256 = 128
	}
	return min(input, maxLearned/8) * per256 >> 8
}

// whole estimates the block bytes for a whole input.
func (d *Density) whole(input int) int {
	return min(input, maxLearned)*int(d.slope256.Load())>>8 + int(d.intercept.Load())
}

// first is whole, also before the first call has ended.
func (d *Density) first(input int) int {
	if d.per256.Load() == 0 {
		return d.share(input)
	}
	return d.whole(input)
}

// headersFor estimates the headers for the text in so many bytes of a block.
func (d *Density) headersFor(size int) int {
	return min((min(size, blockSize)*int(d.headers4096.Load())+4095)>>12, maxHeaders)
}

// wantsSample picks about one call in 32 to learn from, so that cores do not contend for the
// figures. A call keeps no count, so the address of its last block decides.
func (d *Density) wantsSample(block unsafe.Pointer, input int) bool {
	return (uint64(uintptr(block))+uint64(input))*0x9e3779b97f4a7c15>>59 == 0 || d.per256.Load() == 0
}

// allocationCost is how many wasted bytes take as long as one more allocation.
const allocationCost = 48

// learn notes that a call needed so many bytes for its input, wasted so many more, and
// took so many headers.
func (d *Density) learn(input, need, wasted, headers int) {
	if input == 0 || !d.mu.TryLock() {
		return
	}
	defer d.mu.Unlock()
	// The margin settles where blocks that are too large cost as much as those too small.
	if estimate := d.whole(input); need > estimate && d.samples > 0 && estimate < blockSize {
		d.margin = min(d.margin+float64(allocationCost+wasted)/32, maxShared)
	} else if need <= estimate {
		d.margin = max(d.margin-float64(estimate-need)/32, 0)
	}

	scale := min(1, maxLearned/float64(input))
	x, y := float64(input)*scale, float64(min(need, 2*input))*scale
	d.samples = min(d.samples+1, 32)
	weight, dx, dy := 1/d.samples, x-d.input, y-d.need
	d.input, d.need = d.input+weight*dx, d.need+weight*dy
	d.variance = (1 - weight) * (d.variance + weight*dx*dx)
	d.covariance = (1 - weight) * (d.covariance + weight*dx*dy)
	d.headers += weight * (float64(headers)*scale - d.headers)
	d.needy += weight * (float64(min(need, 1)) - d.needy)

	// While all inputs have been of about one size, the line goes through zero.
	share := d.need / d.input
	slope := min(max((d.covariance+share*4)/(d.variance+4), 0), 2)
	d.per256.Store(int32(share*256) + 1)
	d.slope256.Store(int32(slope * 256))
	d.intercept.Store(int32(d.need - float64(d.slope256.Load())/256*d.input + d.margin + 1))
	var perByte float64
	if d.headers > 0.5 { // or a block would often get them in vain
		perByte = min(d.headers/(d.need+1), 1)
	}
	d.headers4096.Store(int32(perByte * 4096))
	d.worthOpening.Store(d.needy > 0.75)
}
