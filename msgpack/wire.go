package msgpack

import (
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// The first bytes in the specification. The wider forms follow each 8-bit or 16-bit one in order.
const (
	fixMap      = 0x80
	fixArray    = 0x90
	fixStr      = 0xa0
	codeNil     = 0xc0
	codeFalse   = 0xc2
	codeTrue    = 0xc3
	bin8        = 0xc4
	ext8        = 0xc7
	codeFloat32 = 0xca
	codeFloat64 = 0xcb
	uint8Code   = 0xcc
	int8Code    = 0xd0
	fixExt1     = 0xd4
	str8        = 0xd9
	array16     = 0xdc
	map16       = 0xde
	negativeFix = 0xe0
)

// A family is a kind of value, whatever its form.
type family uint8

const (
	neverUsed family = iota // 0xc1
	nilFamily
	boolFamily
	uintFamily
	intFamily // negative ones only, whatever the form
	float32Family
	float64Family
	strFamily
	binFamily
	extFamily
	arrayFamily
	mapFamily
)

func (f family) String() string {
	return [...]string{"0xc1", "nil", "bool", "integer", "integer", "float", "float", "str", "bin", "extension", "array", "map"}[f]
}

func (f family) isText() bool { return f == strFamily || f == binFamily }

// A form is what a first byte says: the family, and either its number or how
// many bytes hold that.
type form struct {
	family family
	width  uint8
	number int8
}

var forms = func() (table [256]form) {
	fixed := func(first, count int, f family, lowest int) {
		for i := range count {
			table[first+i] = form{family: f, number: int8(lowest + i)}
		}
	}
	fixed(0, 128, uintFamily, 0)
	fixed(fixMap, 16, mapFamily, 0)
	fixed(fixArray, 16, arrayFamily, 0)
	fixed(fixStr, 32, strFamily, 0)
	fixed(codeNil, 1, nilFamily, 0)
	fixed(codeFalse, 2, boolFamily, 0)
	fixed(negativeFix, 32, intFamily, -32)
	for i := range 5 {
		table[fixExt1+i] = form{family: extFamily, number: 1 << i}
	}
	sized := func(first int, f family, widths ...uint8) {
		for i, width := range widths {
			table[first+i] = form{family: f, width: width}
		}
	}
	sized(bin8, binFamily, 1, 2, 4)
	sized(ext8, extFamily, 1, 2, 4)
	sized(codeFloat32, float32Family, 4)
	sized(codeFloat64, float64Family, 8)
	sized(uint8Code, uintFamily, 1, 2, 4, 8)
	sized(int8Code, intFamily, 1, 2, 4, 8)
	sized(str8, strFamily, 1, 2, 4)
	sized(array16, arrayFamily, 2, 4)
	sized(map16, mapFamily, 2, 4)
	return table
}()

// consumeHeader reads the header of the value at s[i]. Its number is the value
// of a scalar, in bits for a float, or else the length or count. It returns the
// index after the header, which is negative if that is cut off. The payload of
// an extension starts one byte later, after its type.
func consumeHeader(s string, i int) (f family, number uint64, next int) {
	if uint(i) >= uint(len(s)) {
		return neverUsed, 0, failed
	}
	form := forms[s[i]]
	if i++; form.width == 0 {
		return form.family, uint64(form.number), i
	}
	next = i + int(form.width)
	unused := uint(64-8*form.width) & 63
	switch {
	case i+8 <= len(s):
		number = bits.ReverseBytes64(mem.Load64(s, i))
	case next <= len(s):
		for at := i; at < next; at++ {
			number = number<<8 | uint64(s[at])
		}
		number <<= unused
	default:
		return form.family, 0, failed
	}
	if form.family != intFamily {
		return form.family, number >> unused, next
	}
	if int64(number) >= 0 {
		return uintFamily, number >> unused, next
	}
	return intFamily, uint64(int64(number) >> unused), next
}

// wholeSizes has the size of each value whose first byte tells it, and zero for the others.
var wholeSizes = func() (table [256]uint8) {
	for code, form := range forms {
		size, _ := contents(form.family, uint64(form.number))
		claimsLength := form.family >= strFamily && form.width > 0
		if form.family != neverUsed && form.family < arrayFamily && !claimsLength {
			table[code] = 1 + form.width + uint8(size)
		}
	}
	return table
}()

// contents returns how many bytes, and how many values, follow a header.
func contents(f family, number uint64) (size, values uint64) {
	switch f {
	case strFamily, binFamily:
		return number, 0
	case extFamily:
		return number + 1, 0
	case arrayFamily:
		return 0, number
	case mapFamily:
		return 0, 2 * number
	}
	return 0, 0
}
