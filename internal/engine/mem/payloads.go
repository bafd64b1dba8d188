package mem

import (
	"slices"
	"unsafe"
)

// LongPayload is the size from which saving a copy is worth the bookkeeping.
const LongPayload = 1 << 10

// Payloads are long strings that an encoder leaves where they are, and out of
// its buffer, until it puts the result together. So each is copied only once.
type Payloads struct {
	Size int // of them all

	list  []payload
	parts [][]byte
}

type payload struct {
	at   int
	data string
}

// Add notes data, which must not change until Reset, at an offset of the
// buffer. The offsets must not decrease.
func (p *Payloads) Add(at int, data string) {
	p.list, p.Size = append(p.list, payload{at, data}), p.Size+len(data)
}

// Join returns a new slice of what was written to a buffer and the payloads. Backward
// says that the encoder wrote from the end, and counted its offsets from there.
func (p *Payloads) Join(written []byte, backward bool) []byte {
	return join(len(written)+p.Size, p.split(written, backward)...)
}

// Append is like Join, and appends to dst.
func (p *Payloads) Append(dst, written []byte, backward bool) []byte {
	dst = slices.Grow(dst, len(written)+p.Size)
	if p.overlap(dst[len(dst):][:len(written)+p.Size]) {
		return append(dst, p.Join(written, backward)...)
	}
	for _, part := range p.split(written, backward) {
		dst = append(dst, part...)
	}
	return dst
}

// overlap reports whether writing to b would change a payload, as it does when a
// message is wrapped in the buffer that holds it.
func (p *Payloads) overlap(b []byte) bool {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return slices.ContainsFunc(p.list, func(x payload) bool {
		at := uintptr(unsafe.Pointer(unsafe.StringData(x.data)))
		return at < start+uintptr(len(b)) && start < at+uintptr(len(x.data))
	})
}

// split returns the parts of the result in order. It is called once before Reset.
func (p *Payloads) split(written []byte, backward bool) [][]byte {
	if backward {
		slices.Reverse(p.list)
		for i := range p.list {
			p.list[i].at = len(written) - p.list[i].at
		}
	}
	from := 0
	for _, payload := range p.list {
		p.parts = append(p.parts, written[from:payload.at], Bytes(payload.data))
		from = payload.at
	}
	p.parts = append(p.parts, written[from:])
	return p.parts
}

// Reset drops the references to the payloads.
func (p *Payloads) Reset() {
	if p.Size > 0 {
		p.reset()
	}
}

// maxPayloads bounds the lists that are kept. A message with more has megabytes
// to copy, beside which growing them again costs little.
const maxPayloads = MaxBuffer / LongPayload

func (p *Payloads) reset() {
	if len(p.list) > maxPayloads {
		*p = Payloads{}
		return
	}
	clear(p.list)
	clear(p.parts)
	*p = Payloads{list: p.list[:0], parts: p.parts[:0]}
}
