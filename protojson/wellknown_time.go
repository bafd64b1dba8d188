package protojson

import (
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/protokind"
)

// maxDuration is 10,000 years in seconds.
const maxDuration = 315_576_000_000

func (e *encoder) timestamp(seconds int64, nanos int32, n int) int {
	if !protokind.IsTimestamp(seconds, nanos) {
		return failed
	}
	n = e.put(n, '"')
	n += len(time.Unix(seconds, 0).UTC().AppendFormat(e.space(n)[:0], time.RFC3339)) - len("Z")
	return e.write(e.fraction(nanos, n), `Z"`)
}

func (e *encoder) duration(seconds int64, nanos int32, n int) int {
	if n = e.put(n, '"'); seconds < 0 || nanos < 0 {
		seconds, nanos, n = -seconds, -nanos, e.put(n, '-')
	}
	if uint64(seconds) > maxDuration || uint32(nanos) >= 1e9 { // or their signs differ
		return failed
	}
	n += numtext.PutInt(e.space(n), seconds)
	return e.write(e.fraction(nanos, n), `s"`)
}

// fraction writes nothing, or a point and three, six or nine digits.
func (e *encoder) fraction(nanos int32, n int) int {
	if nanos == 0 {
		return n
	}
	e.Out.Reserve(n, len(numtext.Space{}))
	size := numtext.PutInt(e.space(n), 1e9+int64(nanos)) // the point replaces the leading 1
	for ; nanos%1000 == 0; nanos /= 1000 {
		size -= len("000")
	}
	e.put(n, '.')
	return n + size
}

const nanoDigits = 9

func (d *decoder) timestamp(seconds *int64, nanos *int32, i int) int {
	text, end := d.string(i)
	t, err := time.Parse(time.RFC3339Nano, text)
	_, fraction, _ := strings.Cut(text, ".")
	if *seconds, *nanos = t.Unix(), int32(t.Nanosecond()); err != nil || !protokind.IsTimestamp(*seconds, *nanos) || numtext.SkipDigits(fraction, 0) > nanoDigits {
		return failed
	}
	return end
}

// duration takes a decimal number of seconds. Either side of its point may be empty.
func (d *decoder) duration(seconds *int64, nanos *int32, i int) int {
	text, end := d.string(i)
	text, hasUnit := strings.CutSuffix(text, "s")
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if !hasUnit || text == "" || len(whole) > 1 && whole[0] == '0' || len(fraction) > nanoDigits {
		return failed
	}
	size, okWhole := digitsOf(whole)
	part, okFraction := digitsOf(fraction)
	if !okWhole || !okFraction || size > maxDuration {
		return failed
	}
	for range nanoDigits - len(fraction) {
		part *= 10
	}
	if *seconds, *nanos = int64(size), int32(part); negative {
		*seconds, *nanos = -*seconds, -*nanos
	}
	return end
}

// digitsOf returns the number that text spells with digits alone. That is zero if it has none.
func digitsOf(text string) (number uint64, ok bool) {
	if text == "" {
		return 0, true
	}
	number, err := strconv.ParseUint(text, 10, 64)
	return number, err == nil
}
