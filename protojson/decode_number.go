package protojson

import (
	"math"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
)

var notFinite = map[string]float64{"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

func (d *decoder) float(k kind, p mem.Pointer, i int) (end int) {
	if k == doubleKind {
		if *mem.As[float64](p), end = numtext.ConsumeFloat64(d.src, i); end < 0 {
			*mem.As[float64](p), end = d.quotedFloat(i, 64)
		}
	} else if *mem.As[float32](p), end = numtext.ConsumeFloat32(d.src, i); end < 0 {
		var wide float64
		wide, end = d.quotedFloat(i, 32)
		*mem.As[float32](p) = float32(wide)
	}
	return end
}

func (d *decoder) quotedFloat(i, bitSize int) (f float64, end int) {
	text, end := d.string(i)
	if f, ok := notFinite[text]; ok {
		return f, end
	}
	f, err := strconv.ParseFloat(text, bitSize)
	if err != nil || !numtext.IsNumber(text) {
		return 0, failed
	}
	return f, end
}

// magnitudes holds the largest of each kind of integer, for positive and for negative numbers.
var magnitudes = [...][2]uint64{
	int32Kind: {math.MaxInt32, -math.MinInt32}, int64Kind: {math.MaxInt64, -math.MinInt64},
	uint32Kind: {math.MaxUint32, 0}, uint64Kind: {math.MaxUint64, 0},
}

// maxDigits is how many digits a uint64 always holds.
const maxDigits = 19

// integer takes a number with or without quotes, whatever its kind. It reads one that is
// positive and plain itself.
func (d *decoder) integer(k kind, p mem.Pointer, i int) int {
	s := d.src
	if i+len(`"12345678"`) > len(s) {
		return d.anyInteger(k, p, i)
	}
	in, first := mem.ReaderOf(s), i
	if in.Byte(i) == '"' {
		first++
	}
	text := in.Word(first)
	size, count := numtext.FewDigits(text)
	end := first + count
	if count == 8 {
		size, end = numtext.AddDigits(s, end, size)
	}
	next := jsonwire.Peek(s, end)
	if uint(end-first-1) >= maxDigits || byte(text) == '0' && count > 1 || size > magnitudes[k][0] || (next == '"') != (first > i) || next == '.' || next|0x20 == 'e' {
		return d.anyInteger(k, p, i)
	}
	k.store(p, size)
	return end + first - i
}

func (k kind) store(p mem.Pointer, x uint64) {
	if k == int64Kind || k == uint64Kind {
		*mem.As[uint64](p) = x
	} else {
		*mem.As[uint32](p) = uint32(x)
	}
}

func (d *decoder) anyInteger(k kind, p mem.Pointer, i int) int {
	s, first, minus := d.src, i, uint64(0)
	quoted := jsonwire.Peek(s, i) == '"'
	if quoted {
		first++
	}
	if jsonwire.Peek(s, first) == '-' {
		first, minus = first+1, 1
	}
	size, end := numtext.ConsumeUint(s, first)
	if quoted {
		end = jsonwire.Expect('"', s, end)
	}
	if end < 0 {
		size, minus, end = d.unusualInteger(i)
	}
	if size > magnitudes[k][minus&1] {
		return failed
	}
	k.store(p, (size^-minus)+minus)
	return end
}

// unusualInteger reads one that has a fraction, an exponent or an escape.
func (d *decoder) unusualInteger(i int) (size, minus uint64, end int) {
	text, end := d.string(i)
	if end < 0 {
		end, _ = numtext.SkipNumber(d.src, i)
		text = d.src[i:end]
	}
	if !numtext.IsNumber(text) {
		return 0, 0, failed
	}
	if text[0] == '-' {
		text, minus = text[1:], 1
	}
	size, ok := wholeNumber(text)
	if !ok {
		return 0, 0, failed
	}
	return size, minus, end
}

// wholeNumber returns the value of a valid number without a sign, if that is a uint64.
func wholeNumber(text string) (size uint64, ok bool) {
	exponent := "0"
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		text, exponent = text[:e], text[e+1:]
	}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "0"), ".")
	digits := strings.TrimRight(whole+fraction, "0")
	if digits == "" {
		return 0, true
	}
	// Protobuf-go allows 20 digits before the point, and counts leading zeros among them.
	power, err := strconv.ParseInt(exponent, 10, 32)
	length := int64(len(whole)) + power
	if err != nil || length > 20 || length < int64(len(digits)) {
		return 0, false
	}
	size, err = strconv.ParseUint(digits+strings.Repeat("0", int(length)-len(digits)), 10, 64)
	return size, err == nil
}
