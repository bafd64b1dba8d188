package advise

import (
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A GetterRanking ranks the getters. Each list has the fastest, and then those that tie with
// it.
type GetterRanking struct {
	// Fastest is among those whose every answer was right.
	Fastest []string `json:"fastest"`
	// Checked is among those that also refused all damage before and within the value,
	// and Validated among those that refused it everywhere.
	Checked   []string `json:"fastest_checking_up_to_the_value"`
	Validated []string `json:"fastest_checking_all"`
}

// RankGetters ranks the getters among some codecs.
func RankGetters(list []result.Measurement) GetterRanking {
	// checking ranks those that missed no fault in the first n places, for n = places.
	checking := func(places int) []string {
		return result.Decode.Leaders(slices.DeleteFunc(result.Decode.Sorted(list), func(m result.Measurement) bool {
			return !m.Gets || m.Status != result.OK ||
				slices.ContainsFunc(m.Validates[:places], func(v result.Validation) bool { return len(v.Missed) > 0 })
		}))
	}
	return GetterRanking{Fastest: checking(0), Checked: checking(2), Validated: checking(3)}
}
