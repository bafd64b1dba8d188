// Package msgwalk reads MessagePack one head at a time, as it was written and without
// a Go type. It keeps no state, and allocates nothing but errors.
package msgwalk

import (
	"errors"
	"fmt"
	"io"
	"math"
)

// A Kind is a type of value, whatever its format.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota // 0xc1
	Nil
	Bool
	Uint // an integer from zero up, even in a signed format
	Int  // a negative integer
	Float32
	Float64
	Str
	Bin
	Ext
	Array
	Map
)

func (k Kind) String() string {
	return [...]string{"0xc1", "nil", "bool", "integer", "integer", "float", "float", "str", "bin", "ext", "array", "map"}[k]
}

// A Head is the start of a value: all of it but a payload or the values within.
type Head struct {
	Kind    Kind
	Code    byte  // the first byte
	Size    uint8 // of the head, from 1 to 9 bytes
	ExtType int8
	// N is the value of a Uint, 1 for true, the bits of an Int or a float, the bytes
	// of a payload, the elements of an Array or the entries of a Map.
	N uint64
}

// Format returns the specification's name for the first byte, such as "str 8".
func (h Head) Format() string { return names[h.Code] }

// Int returns the value of an [Int].
func (h Head) Int() int64 { return int64(h.N) }

// Float returns the value of a [Float32] or a [Float64].
func (h Head) Float() float64 {
	if h.Kind == Float32 {
		return float64(math.Float32frombits(uint32(h.N)))
	}
	return math.Float64frombits(h.N)
}

// PayloadSize returns how many bytes the head claims for a [Str], a [Bin] or an [Ext].
func (h Head) PayloadSize() uint64 {
	if h.Kind < Str || h.Kind > Ext {
		return 0
	}
	return h.N
}

// Values returns how many values the head claims for an [Array] or a [Map], keys included.
func (h Head) Values() uint64 {
	switch h.Kind {
	case Array:
		return h.N
	case Map:
		return 2 * h.N
	}
	return 0
}

// ErrNeverUsed is the error for the one byte that starts no value.
var ErrNeverUsed = errors.New("0xc1 is a byte that MessagePack never uses")

// A CutOffError is a value that the input ends in. It is an [io.ErrUnexpectedEOF].
type CutOffError struct {
	Format     string // empty if the value has not begun
	Need, Have uint64 // bytes, from the start of the value
}

func (e *CutOffError) Error() string {
	if e.Format == "" {
		return "the input ends where a value should start"
	}
	return fmt.Sprintf("this %s needs %d bytes, and the input ends after %d", e.Format, e.Need, e.Have)
}

func (e *CutOffError) Unwrap() error { return io.ErrUnexpectedEOF }

// ReadHead reads the head that b starts with. Its lengths and counts are not checked against the input.
// Beside an error, the head has its Kind, Code and Size, unless b is empty.
func ReadHead(b []byte) (Head, error) {
	if len(b) == 0 {
		return Head{}, &CutOffError{Need: 1}
	}
	h := heads[b[0]]
	switch {
	case h.Kind == Invalid:
		return h, ErrNeverUsed
	case h.Size == 1:
		return h, nil
	case len(b) < int(h.Size):
		return h, &CutOffError{h.Format(), uint64(h.Size), uint64(len(b))}
	}
	number := b[1:h.Size]
	if h.Kind == Ext {
		h.ExtType, number = int8(b[h.Size-1]), number[:len(number)-1]
	}
	for _, c := range number {
		h.N = h.N<<8 | uint64(c)
	}
	if h.Kind == Int {
		unused := 64 - 8*len(number)
		if h.N = uint64(int64(h.N<<unused) >> unused); h.Int() >= 0 {
			h.Kind = Uint
		}
	}
	return h, nil
}

// Read is [ReadHead], and also returns the payload, which points into b. The next
// head, which for an array or a map is the first within, is at b[h.Size+len(payload)].
func Read(b []byte) (h Head, payload []byte, err error) {
	if h, err = ReadHead(b); err != nil {
		return h, nil, err
	}
	end := uint64(h.Size) + h.PayloadSize()
	if end > uint64(len(b)) {
		return h, nil, &CutOffError{h.Format(), end, uint64(len(b))}
	}
	return h, b[h.Size:end], nil
}
