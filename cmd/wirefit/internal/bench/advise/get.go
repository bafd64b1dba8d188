package advise

import (
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// A Race is the outcome among getters. Each list has the fastest, and then those
// that cannot be told from it.
type Race struct {
	// Fastest is among those whose every answer was right.
	Fastest []string `json:"fastest"`
	// Checked is among those that also refused all damage before and within the value,
	// and Validated among those that refused it everywhere.
	Checked   []string `json:"fastest_checking_up_to_the_value"`
	Validated []string `json:"fastest_checking_all"`
}

// NewRace ranks the getters among some codecs.
func NewRace(codecs []lab.Measurement) Race {
	// checking ranks those that missed nothing in the first so many places.
	checking := func(places int) []string {
		return Decode.leaders(slices.DeleteFunc(Decode.Sorted(codecs), func(m lab.Measurement) bool {
			return !m.Gets || m.Status != lab.OK ||
				slices.ContainsFunc(m.Validates[:places], func(v lab.Validation) bool { return len(v.Missed) > 0 })
		}))
	}
	return Race{Fastest: checking(0), Checked: checking(2), Validated: checking(3)}
}
