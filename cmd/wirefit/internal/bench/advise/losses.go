package advise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/probe"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// lossWords has the kinds of loss that can be accepted, the gravest first. A full sentence
// takes the cause and the paths.
var lossWords = []struct {
	kind        result.Kind
	brief, full string
}{
	{result.Value, "changes values", "%s changes values at %s"},
	{result.Field, "drops fields", "%s drops %s"},
	{result.Precision, "rounds values", "%s rounds %s"},
	{result.TimeZone, "drops time zones", "%s keeps the instant but not the offset of %s"},
	{result.Presence, "merges absent, null and empty", "%s does not keep absent, null and empty apart at %s"},
}

// formatLosses lists the changes that moving to a candidate's format brings to the samples.
func (f *candidateSet) formatLosses(c *candidate) []result.Change {
	i := slices.IndexFunc(f.bench.Formats, func(format result.Format) bool { return format.Name == c.Format })
	if i < 0 || c.Format == f.current.Format {
		return nil
	}
	return f.bench.Formats[i].Losses.Examples
}

func (ad advisor) accepts(kind result.Kind) bool {
	return kind.Harmless() || slices.Contains(ad.needs.Accept, loss.Kind(kind))
}

// refused returns the changes that the user has not accepted.
func (ad advisor) refused(changes []result.Change) []result.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c result.Change) bool { return ad.accepts(c.Kind) })
}

// changesData reports whether the codec itself made a change that is not accepted.
func (ad advisor) changesData(c *candidate) bool {
	if c.Status != result.Changed {
		return false
	}
	refused := ad.refused(c.Changes.Examples)
	if c.Defaults && ad.current.Defaults { // its way with nil is what the service's readers know
		refused = slices.DeleteFunc(refused, func(c result.Change) bool { return c.Kind == result.Presence })
	}
	return len(refused) > 0 || len(c.Changes.Examples) == 0
}

// lossy reports whether a candidate's format changes values in a way that is not accepted.
// Presence alone is a condition, and no bar.
func (ad advisor) lossy(c *candidate) bool {
	return slices.ContainsFunc(ad.refused(ad.formatLosses(c)), func(c result.Change) bool { return c.Kind != result.Presence })
}

func (f *candidateSet) cannotHold(c *candidate) bool {
	return slices.ContainsFunc(f.formatLosses(c), func(c result.Change) bool { return c.Kind == result.Refusal || c.Kind == result.Crash })
}

// writesOtherNil reports whether a candidate of the same format would change the service's
// output for nil and empty values. Samples that json/v2 wrote cannot show that, but the edge does.
func (f *candidateSet) writesOtherNil(c *candidate) bool {
	return f.current.Defaults && !c.Defaults && f.keepsFormat(c) &&
		(slices.ContainsFunc(f.current.Changes.Examples, func(c result.Change) bool { return c.Kind == result.Presence }) ||
			slices.ContainsFunc(f.current.Edges, func(e result.Edge) bool { return e.Name == string(probe.NilEmpty) && e.Affected > 0 }))
}

const otherNil = "writes null, or nothing, where encoding/json/v2 writes [], {} or a zero"

// acceptsEdge reports whether all that an edge value loses is of an accepted kind.
func (ad advisor) acceptsEdge(e result.Edge) bool {
	if e.First == nil {
		return false
	}
	if kind, ok := edgeKinds[probe.Edge(e.Name)]; ok && (e.First.Kind == result.Value || e.First.Kind == result.Presence) {
		return ad.accepts(kind)
	}
	return ad.accepts(e.First.Kind)
}

var edgeKinds = map[probe.Edge]result.Kind{
	probe.TimeZone: result.TimeZone, probe.Nanoseconds: result.Precision, probe.BigInteger: result.Precision,
}

// lossRisks words what moving to a candidate changes, the gravest first, if it is of a kind to tell.
func (ad advisor) lossRisks(c *candidate, tell func(result.Kind) bool) (risks []risk) {
	for _, words := range lossWords {
		add := func(cause string, changes []result.Change) {
			var paths []string
			for _, change := range changes {
				if change.Kind == words.kind && tell(change.Kind) {
					paths = append(paths, change.Path)
				}
			}
			if len(paths) > 0 {
				risks = append(risks, risk{words.brief, fmt.Sprintf(words.full+".", cause, text.List(paths, namesShown))})
			}
		}
		add(codecs.FormatName(c.Format), ad.formatLosses(c))
		add(c.Name, c.Changes.Examples)
	}
	if ad.writesOtherNil(c) && tell(result.Presence) {
		risks = append(risks, risk{"null for [] and {}", c.Name + " " + otherNil + "."})
	}
	return risks
}

// blocked is [advisor.unblock] for the use, or without one for the first that has an answer.
func (ad advisor) blocked(r decision) *Blocked {
	if b := ad.unblock(r); b != nil || ad.needs.Use != "" {
		return b
	}
	for _, ad.needs.Use = range Uses() {
		if b := ad.unblock(ad.decide()); b != nil {
			return b
		}
	}
	return nil
}

// unblock finds the mildest kinds of loss whose acceptance would change a decision. It
// returns nil if there are none.
func (ad advisor) unblock(r decision) *Blocked {
	refused := func(kind result.Kind) bool { return !ad.accepts(kind) }
	if !ad.needs.Strict && !slices.ContainsFunc(ad.candidates, func(c *candidate) bool { return ad.lossRisks(c, refused) != nil }) {
		return nil
	}
	lenient := ad
	for _, words := range slices.Backward(lossWords) {
		lenient.needs.Accept = append(slices.Clip(lenient.needs.Accept), loss.Kind(words.kind))
		winner := lenient.decide().winner
		if winner == nil || winner == r.winner {
			continue
		}
		// Some of the milder kinds may make no difference.
		for _, kind := range lenient.needs.Accept[len(ad.needs.Accept):] {
			fewer := lenient
			fewer.needs.Accept = slices.DeleteFunc(slices.Clone(lenient.needs.Accept), func(k loss.Kind) bool { return k == kind })
			if ad.accepts(result.Kind(kind)) || fewer.decide().winner != winner {
				continue
			}
			lenient = fewer
		}
		accept := slices.DeleteFunc(loss.Kinds(), func(k loss.Kind) bool { return !slices.Contains(lenient.needs.Accept, k) })
		return &Blocked{Use: ad.needs.Use, Accept: accept, Codec: winner.Name, Savings: ad.savings(winner)}
	}
	return nil
}

// whyBlocked names the loss, the flags that accept it, and what that would gain.
func (ad advisor) whyBlocked(b *Blocked) string {
	if b == nil {
		return ""
	}
	c := ad.candidates[slices.IndexFunc(ad.candidates, func(c *candidate) bool { return c.Name == b.Codec })]
	cause := ""
	for _, r := range ad.lossRisks(c, func(k result.Kind) bool { return slices.Contains(b.Accept, loss.Kind(k)) && !ad.accepts(k) }) {
		cause += r.full + " "
	}
	if cause == "" {
		cause = fmt.Sprintf("%s is left out: %s. ", c.Name, cmp.Or(ad.exclusion(c), "it changes the samples"))
	}
	var kinds []string
	for _, kind := range b.Accept {
		kinds = append(kinds, string(kind))
	}
	flags := "--accept " + strings.Join(kinds, ",")
	if b.Use != ad.needs.Use {
		flags = "--use " + string(b.Use) + " " + flags
	}
	return fmt.Sprintf("%sWith %s the pick is %s: %s.", cause, flags, c.Name, ad.benefit(c))
}

// benefit is a phrase for what a candidate saves, in money if that is known.
func (ad advisor) benefit(c *candidate) string {
	switch s := ad.savings(c); {
	case s != nil && s.Traffic != nil:
		return s.Summary
	case s != nil:
		return ad.gain(c) + ", " + s.Summary
	}
	return ad.gain(c)
}
