package enginetest

import (
	"math"
	"time"
)

// Fragments are pieces of text that codecs tend to treat specially: characters
// that formats escape, the edges of each UTF-8 length, and each way in which
// UTF-8 can be invalid.
var Fragments = []string{
	`"`, `\`, "/", "<", ">", "&", "'", " ", "\x00", "\b", "\t", "\n", "\f", "\r", "\x1f", "\x7f",
	"\u0080", "é", "\u07ff", "\u0800", "世界", "\u2027", "\u2028", "\u2029", "\u202a", "\ud7ff", "\ue000",
	"\ufeff", "\ufffd", "\uffff", "\U00010000", "😀", "\U0010ffff",
	"\x80", "\xbf", "\xc0\x80", "\xc1\xbf", "\xc2", "\xe0\x9f\xbf", "\xe2\x80", "\xe4", "\xed\xa0\x80", "\xed\xbf\xbf",
	"\xf0\x8f\xbf\xbf", "\xf0\x9f\x98", "\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xff",
}

// Text returns a string that is usually short and plain, and otherwise ends
// near the width of a word, a vector or a block, or holds [Fragments].
func (r Rand) Text() string {
	size := r.IntN(12)
	switch {
	case r.IntN(300) == 0:
		size = 4096 - 3 + r.IntN(7)
	case r.Chance(20):
		size = Pick(r, 16, 32, 64, 128) - 3 + r.IntN(7)
	}
	special, wide := Pick(r, 0, 0, 0, 3, 30), Pick(r, 0, 0, 0, 90)
	text := make([]byte, 0, size+8)
	for len(text) < size {
		switch {
		case r.Chance(special):
			text = append(text, Pick(r, Fragments...)...)
		case r.Chance(wide):
			text = append(text, string(0x4e00+r.Int32N(0x5000))...)
		default:
			text = append(text, byte('a'+r.IntN(26)))
		}
	}
	return string(text)
}

// Bits returns an integer of any magnitude and either sign, often next to a
// power of two or ten. Truncating it suits any narrower type.
func (r Rand) Bits() uint64 {
	var n uint64
	switch r.IntN(4) {
	case 0:
		n = r.Uint64N(100)
	case 1:
		n = 1<<Pick(r, 7, 8, 15, 16, 31, 32, 53, 63) + r.Uint64N(3) - 1
	case 2:
		n = uint64(math.Pow10(r.IntN(20))) + r.Uint64N(3) - 1
	default:
		n = r.Uint64() >> r.IntN(64)
	}
	if r.Chance(25) {
		return -n
	}
	return n
}

// Float returns a number of the given width in bits: a short decimal, a whole
// number, an edge case or any bit pattern. It is seldom infinite or NaN.
func (r Rand) Float(width int) float64 {
	var f float64
	switch r.IntN(6) {
	case 0, 1:
		f = float64(r.Int64N(int64(math.Pow10(1+r.IntN(17))))) / math.Pow10(r.IntN(12))
	case 2:
		f = float64(r.Bits())
	case 3:
		f = Pick(r, 0, 0, 1e-7, 1e-6, 1e-5, 1e15, 1e20, 1e21, 1e22, 1e23, 0x1p-126, 0x1p-149, 0x1p-1022, 0x1p-1074)
		if r.Chance(30) {
			f = math.Nextafter(f, Pick(r, 0, math.MaxFloat64))
		}
	case 4:
		f = r.Float64() * math.Pow10(r.IntN(32)-9)
	default:
		f = math.Float64frombits(r.Uint64())
		if width == 32 {
			f = float64(math.Float32frombits(r.Uint32()))
		}
	}
	if r.IntN(500) == 0 {
		f = Pick(r, math.NaN(), math.Inf(1))
	}
	if r.Chance(30) {
		return -f
	}
	return f
}

// Time returns a moment of any precision in some zone. A few have a year or an
// offset that RFC 3339 cannot express.
func (r Rand) Time() time.Time {
	year, offset := 1950+r.IntN(150), (r.IntN(105)-48)*15*60
	if r.Chance(8) {
		year = Pick(r, -1, 0, 1, 999, 9999, 10_000)
	}
	if r.Chance(8) {
		offset = Pick(r, 0, 1, -59, 3601, 24*3600-60, 24*3600, -100*3600)
	}
	zone := Pick(r, time.UTC, time.UTC, time.Local, time.FixedZone("", offset))
	unit := int(math.Pow10(r.IntN(10)))
	return time.Date(year, time.January, 1+r.IntN(365), 0, 0, r.IntN(24*3600), r.IntN(1e9)/unit*unit, zone)
}
