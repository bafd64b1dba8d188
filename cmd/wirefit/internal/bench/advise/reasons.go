package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// pick puts a decision into words.
func (ad advisor) pick(r decision) Pick {
	p := Pick{Use: ad.needs.Use, Action: r.action, Codec: cmp.Or(r.winner, ad.current).Name, Summary: text.Clip(ad.summary(r), summaryColumns)}
	if !ad.current.measured() {
		p.Reasons = ad.unmeasured()
		return p
	}
	p.Blocked = ad.blocked(r)
	if objection := ad.objection(); objection != "" {
		p.Reasons = append(p.Reasons, fmt.Sprintf("%s does not meet your needs: %s.", ad.current.Name, objection))
	}
	if r.action == ChangeFormat {
		p.Reasons = append(p.Reasons, ad.whyFormat(r), ad.whyThatFormat(r.winner))
	} else {
		p.Reasons = append(p.Reasons, ad.whyCodec(r))
	}
	if r.winner != nil {
		p.Reasons = append(p.Reasons, ad.whyNotRival(r.winner))
	}
	if c := r.newFormat; r.action != ChangeFormat && (c == nil || p.Blocked == nil || p.Blocked.Codec != c.Name || !ad.lossy(c)) {
		p.Reasons = append(p.Reasons, ad.whyNotFormat(r))
	}
	p.Reasons = append(p.Reasons, ad.whyBlocked(p.Blocked), ad.whyNotFaster(cmp.Or(r.winner, ad.current), p.Blocked))
	if other := ad.runnerUp(r); other != nil {
		p.Reasons = append(p.Reasons, fmt.Sprintf("It is a close call: another run may pick %s.", other.Name))
	}
	p.Reasons = slices.DeleteFunc(p.Reasons, func(reason string) bool { return reason == "" })
	return p
}

func (ad advisor) summary(r decision) string {
	switch c := r.winner; {
	case !ad.current.measured():
		return fmt.Sprintf("No advice: %s could not be measured.", ad.current.Name)
	case c == nil && r.stay == nil:
		return fmt.Sprintf("Keep %s for now: nothing measured can replace it.", ad.current.Name)
	case c == nil && r.newFormat != nil && ad.worthMigrating(r.newFormat, r.stay):
		return fmt.Sprintf("Keep %s, unless the format may change.", ad.current.Name)
	case c == nil && ad.blocked(r) != nil:
		return fmt.Sprintf("Keep %s, unless you accept a change to your data.", ad.current.Name)
	case c == nil:
		return fmt.Sprintf("Keep %s: no change is worth the work.", ad.current.Name)
	case r.action == ChangeFormat && r.stay != nil && c.speedup(r.stay) < 1:
		return phrases(summaryColumns-1, ", ", fmt.Sprintf("Move to %s with %s for its size: %s", codecs.FormatName(c.Format), c.Name,
			describeSize(c.size(ad.current))), describeSpeed(c.speedup(ad.current))) + "."
	case r.action == ChangeFormat:
		return phrases(summaryColumns-1, ", ", fmt.Sprintf("Move to %s with %s: %s", codecs.FormatName(c.Format), c.Name,
			describeSpeed(c.speedup(ad.current))), describeSize(c.size(ad.current))) + "."
	case len(ad.extraWork(c)) > 0:
		return fmt.Sprintf("Move to %s and keep %s: %s.", c.Name, codecs.FormatName(c.Format), describeSpeed(c.speedup(ad.current)))
	}
	return fmt.Sprintf("Change one import, to %s: %s.", r.winner.Name, describeSpeed(r.winner.speedup(ad.current)))
}

func (ad advisor) unmeasured() []string {
	reasons := []string{fmt.Sprintf("Every gain is measured against %s, and %s.", ad.current.Name,
		cmp.Or(ad.disqualified(ad.current), "it has no figures"))}
	if c := fastest(where(ad.candidates, func(c *candidate) bool {
		return cmp.Or(ad.disqualified(c), ad.wrongFormat(c), ad.unwanted(c)) == ""
	})); c != nil {
		reasons = append(reasons, fmt.Sprintf("Of the codecs that kept the data intact, %s was the fastest.", c.Name))
	}
	return reasons
}

// whyCodec explains the choice between the current codec and the others of its format.
func (ad advisor) whyCodec(r decision) string {
	c := r.sameFormat
	switch {
	case c == nil:
		return fmt.Sprintf("No other %s qualifies.", codecFor(ad.current.Format))
	case c == r.winner && c.Exchange.SameBytes:
		return fmt.Sprintf("%s, and writes %s.", ad.versus(c, ad.current), ad.sameBytes())
	case c == r.winner:
		return fmt.Sprintf("%s, and each reads what the other writes.", ad.versus(c, ad.current))
	}
	same, _ := ad.eligible()
	c = fastest(same)
	switch speedup := c.speedup(ad.current); {
	case speedup <= 1:
		return fmt.Sprintf("No %s that qualifies is faster than %s.", codecFor(c.Format), ad.current.Name)
	case !ad.costsLess(c, ad.current):
		return fmt.Sprintf("%s, but its messages are %s, which costs more than that saves.", ad.versus(c, ad.current), describeSize(c.size(ad.current)))
	case speedup >= ad.margin(c), speedup <= 1+ad.noise, c.cpu.Ties(ad.current.cpu):
		return fmt.Sprintf("%s, which is within the noise.", ad.versus(c, ad.current))
	}
	return fmt.Sprintf("%s, short of the %s that would be worth the work.", ad.versus(c, ad.current), times(ad.margin(c)))
}

// codecFor is "JSON codec", or the like for another format.
func codecFor(format string) string {
	if format == codecs.ProtoJSON {
		return "codec for " + codecs.FormatName(format)
	}
	return codecs.FormatName(format) + " codec"
}

func (ad advisor) versus(a, b *candidate) string {
	return fmt.Sprintf("%s takes %s per message against %s for %s", a.Name, nanoseconds(a.cpu.Median), nanoseconds(b.cpu.Median), b.Name)
}

// whyNotRival compares a winner with the fastest other codec of its format.
func (ad advisor) whyNotRival(winner *candidate) string {
	rival := fastest(where(ad.candidates, func(c *candidate) bool {
		return c != winner && c.wire() == winner.wire() && ad.exclusion(c) == ""
	}))
	switch {
	case rival == nil:
		return ""
	case ad.beats(winner, rival, tieMargin):
		return fmt.Sprintf("The next best, %s, takes %s as long.", rival.Name, times(winner.speedup(rival)))
	case ad.priced() && winner.size(rival) < 0.99 && ad.costsLess(winner, rival):
		return fmt.Sprintf("%s, but costs %s a year more for its bytes.", ad.versus(rival, winner), dollars(ad.yearlySaving(winner, rival)))
	case winner.Rank < rival.Rank:
		return fmt.Sprintf("%s: that counts as a tie, so the more established library wins.", ad.versus(rival, winner))
	}
	return fmt.Sprintf("%s, and is not enough faster than %s.", ad.versus(rival, winner), ad.current.Name)
}

func (ad advisor) whyFormat(r decision) string {
	c := r.winner
	if r.stay == nil {
		return fmt.Sprintf("No %s qualifies, and %s.", codecFor(ad.current.Format), ad.versus(c, ad.current))
	}
	return fmt.Sprintf("Against %s, the best in %s, %s.", r.stay.Name, codecs.FormatName(ad.current.Format), ad.against(c, r.stay))
}

// against compares a codec of another format with the best of the current one.
func (ad advisor) against(c, stay *candidate) string {
	speed, size := describeSpeed(c.speedup(stay)), describeSize(c.size(stay))
	if !ad.priced() {
		return fmt.Sprintf("%s is %s and its messages are %s", c.Name, speed, size)
	}
	return fmt.Sprintf("%s is %s, its messages are %s, and it costs %s a year", c.Name, speed, size, change(ad.yearlySaving(c, stay), dollars, "less"))
}

func (ad advisor) whyThatFormat(c *candidate) string {
	switch use := ad.needs.Use; {
	case c.Format == codecs.Protobuf && use == RPC:
		return "Protobuf suits RPC, since its schema lets each end be upgraded separately."
	case c.Format == codecs.Protobuf && use == Queue && ad.needs.CrossLanguage:
		return "Protobuf suits a queue between languages, since they can all share its schema."
	case c.Format == codecs.MessagePack && ad.prefersMessagePack():
		return fmt.Sprintf("A %s can take MessagePack, which needs no schema.", use)
	}
	return ""
}

func (ad advisor) whyNotFormat(r decision) string {
	c := r.newFormat
	switch {
	case c == nil:
		return ad.noOtherFormat()
	case r.stay == nil || ad.worthMigrating(c, r.stay):
		return ad.dependsOnUse(c)
	case ad.lossy(c):
		return fmt.Sprintf("%s changes your samples, which rules it out.", codecs.FormatName(c.Format))
	}
	return fmt.Sprintf("Against %s, %s: too little for a migration.", r.stay.Name, ad.against(c, r.stay))
}

// dependsOnUse explains why a format that is worth a migration is not picked without a use.
func (ad advisor) dependsOnUse(c *candidate) string {
	format := codecs.FormatName(ad.current.Format)
	for _, ad.needs.Use = range Uses() {
		if ad.priced() && ad.decide().winner == c {
			return fmt.Sprintf("Only %s suits every use. With --use %s the pick is %s: %s.", format, ad.needs.Use, c.Name, ad.benefit(c))
		}
	}
	return fmt.Sprintf("Only %s suits every use; where the format may change, see %s.", format, c.Name)
}

// noOtherFormat gives the rule that bars every other format, if there is one.
func (ad advisor) noOtherFormat() string {
	others := where(ad.candidates, func(c *candidate) bool { return !ad.keepsFormat(c) })
	switch {
	case len(others) == 0:
		return "No other format was measured."
	case ad.needs.Use == PublicAPI && codecs.IsText(ad.current.Format):
		return "A public API keeps JSON."
	case ad.needs.Use == Log && codecs.IsText(ad.current.Format):
		return "Logs stay JSON, for people and their tools."
	case ad.needs.Readable:
		return "No other format that people can read qualifies."
	}
	return "No codec of another format qualifies."
}

// whyNotFaster explains why a faster codec of the same format was not picked.
func (ad advisor) whyNotFaster(picked *candidate, told *Blocked) string {
	c := fastest(where(ad.candidates, func(c *candidate) bool {
		return c.measured() && c.wire() == picked.wire() && ad.exclusion(c) != "" && ad.beats(c, picked, importMargin)
	}))
	if c == nil || told != nil && told.Codec == c.Name {
		return ""
	}
	return fmt.Sprintf("%s is faster, but %s.", c.Name, ad.exclusion(c))
}

func (ad advisor) caveats() []string {
	caveats := unusual(ad.bench.Setting)
	if ad.elsewhere() {
		caveats = append(caveats, fmt.Sprintf("These times are from %s. A JIT, AVX2 or NEON result does not carry over to %s, so such "+
			"codecs were left out: measure there to rank them.", ad.bench.Setting.Platform, ad.needs.Arch))
		if tuning := ad.current.tuning(ad.bench.Setting); tuning != "" {
			caveats = append(caveats, fmt.Sprintf("%s's own time depends on %s, so every gain may differ there.", ad.current.Name, tuning))
		}
	}
	if ad.bench.Input.Generated {
		caveats = append(caveats, "The values were generated. Real messages may rank the codecs differently.")
	}
	if ad.noise > importMargin-1 {
		caveats = append(caveats, fmt.Sprintf("Run-to-run noise is %s; smaller differences count as ties.", percent(ad.noise)))
	}
	if gains := ad.arenaGains(); gains != "" {
		caveats = append(caveats, gains)
	}
	switch {
	case ad.service.Profile == nil || !ad.current.measured():
	case ad.share == 0:
		caveats = append(caveats, fmt.Sprintf("The profile shows no time in %s, so it was not used. "+
			"If the service calls another codec, name that with --current.", ad.current.Name))
	default:
		caveats = append(caveats, fmt.Sprintf("The profile has %s of its CPU in %s, without background collection. "+
			"Times are weighted as it shows: %s.", percent(ad.share), ad.current.Name, describeMix(ad.mix)))
	}
	return caveats
}
