//go:build !purego

//nolint:unused // only the assembly reads these tables
package simd

var zeroWord uint64

var spaceByNibble = [16]byte{' ' & 15: ' ', '\t': '\t', '\n': '\n', '\r': '\r'}

// The faults that a pair of bytes can show, after Keiser and Lemire,
// "Validating UTF-8 in less than one instruction per byte".
const (
	loneLead         = 1 << iota
	loneContinuation // after ASCII
	overlong2
	overlong3
	surrogate
	tooLarge         // past U+10FFFF
	badLeadThen8x    // the same, or overlong in four bytes
	twoContinuations // right only as byte 3 or 4

	anyNibble    = loneLead | loneContinuation | twoContinuations
	pastF4       = anyNibble | tooLarge | badLeadThen8x
	continuation = loneContinuation | twoContinuations | overlong2
)

// pairFaults has the bit of a fault at each nibble that takes part in it, so the
// AND of three lookups leaves the faults of a pair.
var pairFaults = [3][16]byte{
	{ // by the high nibble of the first byte
		loneContinuation, loneContinuation, loneContinuation, loneContinuation,
		loneContinuation, loneContinuation, loneContinuation, loneContinuation,
		twoContinuations, twoContinuations, twoContinuations, twoContinuations,
		0xc: loneLead | overlong2,
		0xd: loneLead,
		0xe: loneLead | overlong3 | surrogate,
		0xf: loneLead | tooLarge | badLeadThen8x,
	},
	{ // by its low nibble
		0x0: anyNibble | overlong2 | overlong3 | badLeadThen8x,
		0x1: anyNibble | overlong2,
		0x2: anyNibble, anyNibble,
		0x4: anyNibble | tooLarge,
		0x5: pastF4, pastF4, pastF4, pastF4, pastF4, pastF4, pastF4, pastF4,
		0xd: pastF4 | surrogate,
		0xe: pastF4, pastF4,
	},
	{ // by the high nibble of the second byte
		loneLead, loneLead, loneLead, loneLead, loneLead, loneLead, loneLead, loneLead,
		0x8: continuation | overlong3 | badLeadThen8x,
		0x9: continuation | overlong3 | tooLarge,
		0xa: continuation | surrogate | tooLarge,
		0xb: continuation | surrogate | tooLarge,
		0xc: loneLead, loneLead, loneLead, loneLead,
	},
}

// The bits of escapeClasses.
const (
	shortEscapeBit = iota
	hexDigitBit
)

var (
	escapeClasses [256]byte

	base64Text   [64]byte
	base64Values [128]byte // 64 plus the value of a character, or zero
)

func init() {
	for _, c := range `"\/bfnrt` {
		escapeClasses[c] |= 1 << shortEscapeBit
	}
	for _, c := range "0123456789abcdefABCDEF" {
		escapeClasses[c] |= 1 << hexDigitBit
	}
	for value, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/" {
		base64Text[value], base64Values[c] = byte(c), byte(64+value)
	}
}
