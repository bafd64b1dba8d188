// Package enginetest holds what the differential tests of all codecs share:
// seeded random types and values, damage to encoded bytes, and an exact
// comparison. It knows nothing of any format.
//
// Two environment variables control the tests that use [Run]. WIREFIT_ROUNDS multiplies
// the number of rounds, and WIREFIT_SEED replays the one round whose seed a failure
// printed.
package enginetest

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
)

// maxFailures keeps one bug from flooding the log.
const maxFailures = 5

// Run calls round with the seeds from 1 to n, or a tenth of them under -short,
// and fails the test with each error and its seed. It reports whether there
// were enough rounds, all passing, to draw statistics from.
func Run(t *testing.T, n int, round func(Rand) error) bool {
	t.Helper()
	if testing.Short() {
		n = (n + 9) / 10
	}
	first, last := uint64(1), uint64(n)*setting(t, "WIREFIT_ROUNDS", 1)
	if seed := setting(t, "WIREFIT_SEED", 0); seed != 0 {
		first, last = seed, seed
	}
	failures := 0
	for seed := first; seed <= last && failures < maxFailures; seed++ {
		if err := round(NewRand(seed)); err != nil {
			t.Errorf("WIREFIT_SEED=%d: %v", seed, err)
			failures++
		}
	}
	return failures == 0 && first < last
}

func setting(t *testing.T, name string, fallback uint64) uint64 {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil || n == 0 {
		t.Fatalf("%s is %q; want a positive integer", name, text)
	}
	return n
}

// Rand is a seeded source of test data.
type Rand struct{ *rand.Rand }

// NewRand returns the source for a seed.
func NewRand(seed uint64) Rand { return Rand{rand.New(rand.NewPCG(seed, seed))} }

// Chance returns true in the given percentage of calls.
func (r Rand) Chance(percent int) bool { return r.IntN(100) < percent }

// Pick returns one of the choices.
func Pick[T any](r Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
