package protojson

import (
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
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
	if *seconds, *nanos = usualTimestamp(text); *nanos >= 0 {
		return end
	}
	t, err := time.Parse(time.RFC3339Nano, text)
	_, fraction, _ := strings.Cut(text, ".")
	if *seconds, *nanos = t.Unix(), int32(t.Nanosecond()); err != nil || !protokind.IsTimestamp(*seconds, *nanos) || numtext.SkipDigits(fraction, 0) > nanoDigits {
		return failed
	}
	return end
}

// usualTimestamp reads a valid time in UTC in fewer steps than [time.Parse]. For any
// other text its nanos are negative.
func usualTimestamp(text string) (seconds int64, nanos int32) {
	const pattern = "0000-00-00T00:00:00"
	if len(text) <= len(pattern) || text[len(text)-1] != 'Z' {
		return 0, -1
	}
	// Each byte must be at most nine above its digit in the pattern, or equal to its separator.
	date, clock := mem.Load64(text, 0)^mem.Load64(pattern, 0), mem.Load64(text, 11)^mem.Load64(pattern, 11)
	day := uint64(mem.Load32(text, 7) ^ mem.Load32(pattern, 7))
	if (date|(date+0x7f76767f76767676)|clock|(clock+0x76767f76767f7676)|day|(day+0x7f76767f))&0x8080808080808080 != 0 {
		return 0, -1
	}
	two := func(digits uint64, at int) int { return int(digits>>(8*at)&15*10 + digits>>(8*at+8)&15) }
	year, month, hour, minute, second := two(date, 0)*100+two(date, 2), two(date, 5), two(clock, 0), two(clock, 3), two(clock, 6)
	if year == 0 || month < 1 || month > 12 || two(day, 1) < 1 || two(day, 1) > surelyInMonth[month] || hour > 23 || minute > 59 || second > 59 {
		return 0, -1
	}
	if fraction := text[len(pattern) : len(text)-1]; fraction != "" {
		part, end := numtext.AddDigits(text, len(pattern)+1, 0)
		if fraction[0] != '.' || end != len(text)-1 || len(fraction) < 2 || len(fraction) > 1+nanoDigits {
			return 0, -1
		}
		nanos = inNanos(part, len(fraction)-1)
	}
	return time.Date(year, time.Month(month), two(day, 1), hour, minute, second, 0, time.UTC).Unix(), nanos
}

var surelyInMonth = [...]int{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// inNanos takes a fraction of a second that has so many digits.
func inNanos(fraction uint64, digits int) int32 {
	for range nanoDigits - digits {
		fraction *= 10
	}
	return int32(fraction)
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
	if *seconds, *nanos = int64(size), inNanos(part, len(fraction)); negative {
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
