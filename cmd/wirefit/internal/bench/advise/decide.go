// Package advise draws conclusions from results: the verdict on a result of bench, the
// suite's scores, the ranking of getters, and what changed between two results.
package advise

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// The margins are fixed, and wider than the noise of a shared machine. A margin
// drawn from the intervals would move from run to run, and the pick with it.
const (
	tieMargin    = 1.15 // the least lead of one replacement over another that is no tie
	importMargin = 1.2  // the speedup that is worth an import
	choreMargin  = 1.5  // and a generator or a conversion
	formatMargin = 3.0  // and another format, over the best that keeps this one
	formatSize   = 2.0 / 3
	// trifle is the fraction of today's time by which one replacement must lead
	// another, or the more established is taken.
	trifle = 0.03
	// wobble is how far a ratio is taken to move between runs, at the least.
	wobble = 0.05
)

// Decide gives the verdict on a study. Rules narrow the field, and then the
// measurements rank it.
func Decide(s *result.Bench, needs Needs, service Service) *Verdict {
	j := judge{field: newField(s, service), needs: needs, scale: 1}
	r := j.rule()
	v := &Verdict{Needs: needs, Pick: j.pick(r), Options: j.options(r, service), Caveats: j.caveats(service)}
	for _, m := range s.Codecs {
		i := slices.IndexFunc(j.candidates, func(c *candidate) bool { return c.Name == m.Name })
		if i >= 0 && j.exclusion(j.candidates[i]) != "" {
			v.Excluded = append(v.Excluded, Exclusion{m.Name, j.exclusion(j.candidates[i])})
		}
	}
	if !j.current.measured() {
		return v
	}
	if c := cmp.Or(r.winner, r.sameFormat, r.newFormat); c != nil {
		v.Formulas = j.formulas(c, service)
	}
	if needs.Use == "" {
		for _, j.needs.Use = range Uses() {
			v.ByUse = append(v.ByUse, j.pick(j.rule()))
		}
	}
	return v
}

// A judge weighs a field for one set of needs.
type judge struct {
	*field
	needs Needs
	scale float64 // of every margin
}

// A ruling is a verdict without its words. Any candidate in it may be nil.
type ruling struct {
	sameFormat, newFormat *candidate // the best of each kind
	// stay is the best that can be done without changing the format: sameFormat
	// or the current codec.
	stay   *candidate
	winner *candidate // nil to keep the current codec
	move   Action
}

func (j judge) rule() ruling {
	r := ruling{move: Keep}
	if !j.current.measured() {
		return r
	}
	same, others := j.eligible()
	if j.objection() == "" {
		r.stay = j.current
	}
	worthwhile := where(same, func(c *candidate) bool { return r.stay == nil || j.beats(c, j.current, j.margin(c)) })
	if r.sameFormat = j.best(worthwhile); r.sameFormat != nil {
		r.move, r.winner, r.stay = ChangeImport, r.sameFormat, r.sameFormat
	} else {
		r.sameFormat = j.best(same)
	}

	formats := j.bestOfEachFormat(others)
	paying := where(formats, func(c *candidate) bool { return r.stay == nil || j.pays(c, r.stay) })
	if r.newFormat = j.preferred(paying); r.newFormat == nil {
		r.newFormat = j.preferred(formats)
	} else if j.needs.Use != "" || j.wrongFormat(j.current) != "" { // no other format suits every use
		r.move, r.winner = ChangeFormat, r.newFormat
	}
	return r
}

// eligible returns the candidates that the rules leave, by whether they keep the format.
func (j judge) eligible() (same, others []*candidate) {
	for _, c := range j.candidates {
		switch {
		case j.exclusion(c) != "":
		case j.keepsFormat(c):
			same = append(same, c)
		default:
			others = append(others, c)
		}
	}
	return same, others
}

// beats reports whether a is faster than b by the margin, and beyond the noise.
func (j judge) beats(a, b *candidate, margin float64) bool {
	ratio, consistent := lead(a.cpu, b.cpu)
	return consistent && ratio >= max(margin*j.scale, 1+j.noise)
}

// margin is the speedup that is worth the move to a codec of the current format.
func (j judge) margin(c *candidate) float64 {
	if len(j.chores(c)) > 0 {
		return choreMargin
	}
	return importMargin
}

// best returns the most established candidate that no other clearly outruns.
func (j judge) best(candidates []*candidate) *candidate {
	return firstUnbeaten(candidates, func(a, b *candidate) bool {
		return j.beats(a, b, max(tieMargin, 1+trifle*a.speedup(j.current)))
	})
}

// bestOfEachFormat orders its result as the use leans.
func (j judge) bestOfEachFormat(candidates []*candidate) []*candidate {
	var bests []*candidate
	for _, c := range candidates {
		alike := func(other *candidate) bool { return other.wire() == c.wire() }
		if !slices.ContainsFunc(bests, alike) {
			bests = append(bests, j.best(where(candidates, alike)))
		}
	}
	slices.SortStableFunc(bests, func(a, b *candidate) int { return cmp.Compare(j.leaning(a), j.leaning(b)) })
	return bests
}

// preferred returns the format that the use leans to, unless another is so much
// faster that it would be worth a second migration.
func (j judge) preferred(formats []*candidate) *candidate {
	return firstUnbeaten(formats, func(a, b *candidate) bool { return j.beats(a, b, formatMargin) })
}

// pays reports whether another format is worth its migration, when stay could be
// had without one.
func (j judge) pays(c, stay *candidate) bool {
	return j.beats(c, stay, formatMargin) || j.paysInBytes(c, stay)
}

func (j judge) paysInBytes(c, stay *candidate) bool {
	return c.size(stay) <= formatSize && !j.loses(c, result.Value) &&
		j.beats(c, j.current, importMargin) && !j.beats(stay, c, importMargin)
}

// runnerUp returns the codec that would win if the ratios moved as they do between
// runs, if that is another.
func (j judge) runnerUp(r ruling) *candidate {
	drift := 1 + max(wobble, j.noise)
	for _, j.scale = range []float64{drift, 1 / drift} {
		if other := j.rule(); other.winner != r.winner {
			return cmp.Or(other.winner, j.current)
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
	return fastest(candidates) // there are none, or wild rounds made a cycle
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
