package simd

import (
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// MaxLevels is how deep [PutFields] and [PackFields] can go into nested values.
const MaxLevels = 16

// KnowsTime reports whether the field kernels can read a time.Time. Its layout is private,
// though unchanged since Go 1.9, so they do only if it passes this test.
var KnowsTime = HasFieldKernels && mem.TypeFor[time.Time]().Size == 24 && readsRight(time.Time{}) &&
	readsRight(time.Now()) && readsRight(time.Unix(-1<<40, 999_999_999)) && readsRight(time.Unix(1<<40, 1).UTC())

func readsRight(t time.Time) bool {
	seconds, nanos := timeWords(*mem.As[[2]uint64](mem.PointerTo(&t)))
	return seconds-year1970 == t.Unix() && nanos == t.Nanosecond()
}

// The seconds from the year 1 to these.
const year1885, year1970 = 59453308800, 62135596800

// timeWords reads the first two words of a time.Time as the kernels do.
func timeWords(words [2]uint64) (seconds int64, nanos int) {
	seconds = int64(words[1])
	if hasMonotonicClock := words[0]>>63 != 0; hasMonotonicClock {
		seconds = year1885 + int64(words[0]<<1>>31)
	}
	return seconds, int(words[0] & (1<<30 - 1))
}
