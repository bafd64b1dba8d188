// Package advise draws conclusions from results: the verdict on a result of bench, the
// suite's scores, the ranking of getters, and what changed between two results.
package advise

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// The margins are fixed, and wider than the noise of a shared machine. A margin derived from
// the intervals would vary from run to run, and so would the pick.
const (
	tieMargin       = 1.15 // a smaller lead of one replacement over another is a tie
	importMargin    = 1.2  // the speedup that is worth changing an import
	extraWorkMargin = 1.5  // the speedup that is worth a generator or a conversion
	formatMargin    = 3.0  // the speedup, over the best codec of this format, that is worth another format
	formatSize      = 2.0 / 3
	// minLead is the fraction of today's time by which one replacement must lead
	// another, or the more established is taken.
	minLead = 0.03
	// costMargin is the fraction of today's cost that is worth any change, given a rate.
	costMargin = 0.1
	// minDrift is the least by which a ratio is assumed to vary between runs.
	minDrift = 0.05
)

// Decide gives the verdict on a result. Rules exclude some codecs, and the measurements rank
// the rest.
func Decide(s *result.Bench, needs Needs, service Service) *Verdict {
	ad := advisor{candidateSet: newCandidateSet(s, service), needs: needs, scale: 1}
	r := ad.decide()
	v := &Verdict{Needs: needs, Pick: ad.pick(r), Options: ad.options(r), Caveats: ad.caveats()}
	for _, m := range s.Codecs {
		i := slices.IndexFunc(ad.candidates, func(c *candidate) bool { return c.Name == m.Name })
		if i >= 0 && ad.exclusion(ad.candidates[i]) != "" {
			v.Excluded = append(v.Excluded, Exclusion{m.Name, ad.exclusion(ad.candidates[i])})
		}
	}
	if !ad.current.measured() {
		return v
	}
	if c := cmp.Or(r.winner, r.sameFormat, r.newFormat); c != nil {
		v.Formulas = ad.formulas(c)
	}
	if needs.Use == "" {
		for _, ad.needs.Use = range Uses() {
			v.ByUse = append(v.ByUse, ad.pick(ad.decide()))
		}
	}
	return v
}

// An advisor chooses among the candidates for one set of needs.
type advisor struct {
	*candidateSet
	needs Needs
	scale float64 // of every margin
}

// A decision is a verdict without its text. Any candidate in it may be nil.
type decision struct {
	sameFormat, newFormat *candidate // the best of each kind
	// stay is the best that can be done without changing the format: sameFormat
	// or the current codec.
	stay   *candidate
	winner *candidate // nil to keep the current codec
	action Action
}

func (ad advisor) decide() decision {
	r := decision{action: Keep}
	if !ad.current.measured() {
		return r
	}
	same, others := ad.eligible()
	if ad.objection() == "" {
		r.stay = ad.current
	}
	worthwhile := where(same, func(c *candidate) bool { return r.stay == nil || ad.wins(c, ad.current, ad.margin(c)) })
	if r.sameFormat = ad.best(worthwhile); r.sameFormat != nil {
		r.action, r.winner, r.stay = ChangeImport, r.sameFormat, r.sameFormat
	} else {
		r.sameFormat = ad.best(same)
	}

	formats := ad.bestOfEachFormat(others)
	worthIt := where(formats, func(c *candidate) bool { return r.stay == nil || ad.worthMigrating(c, r.stay) })
	if r.newFormat = ad.preferred(worthIt); r.newFormat == nil {
		r.newFormat = ad.preferred(formats)
	} else if ad.needs.Use != "" || ad.wrongFormat(ad.current) != "" { // no other format suits every use
		r.action, r.winner = ChangeFormat, r.newFormat
	}
	return r
}

// eligible returns the candidates that the rules leave, by whether they keep the format.
func (ad advisor) eligible() (same, others []*candidate) {
	for _, c := range ad.candidates {
		switch {
		case ad.exclusion(c) != "":
		case ad.keepsFormat(c):
			same = append(same, c)
		default:
			others = append(others, c)
		}
	}
	return same, others
}

// beats reports whether a is faster than b by the margin, and beyond the noise.
func (ad advisor) beats(a, b *candidate, margin float64) bool {
	ratio, consistent := lead(a.cpu, b.cpu)
	return consistent && ratio >= max(margin*ad.scale, 1+ad.noise)
}

// wins reports whether a is worth taking over b. Without a rate it must be faster by the margin.
// With one it must cost less, and either be that much faster or save a good part of today's cost.
func (ad advisor) wins(a, b *candidate, margin float64) bool {
	return ad.costsLess(a, b) && ad.beats(a, b, margin) || ad.muchCheaper(a, b)
}

// costsLess holds for any two candidates if there is no rate.
func (ad advisor) costsLess(a, b *candidate) bool { return !ad.priced() || ad.yearlySaving(a, b) > 0 }

// muchCheaper does not count as saved what a tie in CPU time could account for.
func (ad advisor) muchCheaper(a, b *candidate) bool {
	if !ad.priced() {
		return false
	}
	cpu, _ := ad.yearlyCost(a)
	_, today := ad.yearlyCost(ad.current)
	saving := ad.yearlySaving(a, b) - cpu*max(tieMargin-1, ad.noise)
	if a.cpu.Median < b.cpu.Median && !ad.beats(a, b, 1) {
		theirs, _ := ad.yearlyCost(b)
		saving -= theirs - cpu
	}
	return saving >= costMargin*ad.scale*today
}

// margin is the speedup that is worth switching to a codec of the current format.
func (ad advisor) margin(c *candidate) float64 {
	if len(ad.extraWork(c)) > 0 {
		return extraWorkMargin
	}
	return importMargin
}

// best returns the most established candidate that no other clearly beats.
func (ad advisor) best(candidates []*candidate) *candidate {
	return firstUnbeaten(candidates, func(a, b *candidate) bool {
		return ad.wins(a, b, max(tieMargin, 1+minLead*a.speedup(ad.current)))
	})
}

// bestOfEachFormat orders its result by the use's preference.
func (ad advisor) bestOfEachFormat(candidates []*candidate) []*candidate {
	var bests []*candidate
	for _, c := range candidates {
		alike := func(other *candidate) bool { return other.wire() == c.wire() }
		if !slices.ContainsFunc(bests, alike) {
			bests = append(bests, ad.best(where(candidates, alike)))
		}
	}
	slices.SortStableFunc(bests, func(a, b *candidate) int { return cmp.Compare(ad.formatRank(a), ad.formatRank(b)) })
	return bests
}

// preferred returns the format that the use prefers, unless another is so much better that it
// would be worth a second migration.
func (ad advisor) preferred(formats []*candidate) *candidate {
	return firstUnbeaten(formats, func(a, b *candidate) bool { return (!ad.lossy(a) || ad.lossy(b)) && ad.wins(a, b, formatMargin) })
}

// worthMigrating reports whether another format is worth a migration, compared with stay,
// which needs none.
func (ad advisor) worthMigrating(c, stay *candidate) bool {
	return !ad.lossy(c) && (ad.wins(c, stay, formatMargin) || ad.worthMigratingForSize(c, stay))
}

func (ad advisor) worthMigratingForSize(c, stay *candidate) bool {
	return c.size(stay) <= formatSize && ad.costsLess(c, stay) && ad.beats(c, ad.current, importMargin) && !ad.beats(stay, c, importMargin)
}

// runnerUp returns the codec that would win if the ratios moved as they do between
// runs, if that is another.
func (ad advisor) runnerUp(r decision) *candidate {
	drift := 1 + max(minDrift, ad.noise)
	for _, ad.scale = range []float64{drift, 1 / drift} {
		if other := ad.decide(); other.winner != r.winner {
			return cmp.Or(other.winner, ad.current)
		}
	}
	return nil
}

func firstUnbeaten(candidates []*candidate, beats func(a, b *candidate) bool) *candidate {
	for _, c := range candidates {
		if !slices.ContainsFunc(candidates, func(other *candidate) bool { return other != c && beats(other, c) }) {
			return c
		}
	}
	return fastest(candidates) // there are none, or outliers made a cycle
}

func fastest(candidates []*candidate) *candidate {
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.cpu.Median, b.cpu.Median) })
}

func where(candidates []*candidate, keep func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !keep(c) })
}
