package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// pick puts a ruling into words.
func (j judge) pick(r ruling) Pick {
	p := Pick{Use: j.needs.Use, Move: r.move, Codec: cmp.Or(r.winner, j.current).Name, Summary: clip(j.summary(r), summaryColumns)}
	if !j.current.measured() {
		p.Reasons = j.unmeasured()
		return p
	}
	if objection := j.objection(); objection != "" {
		p.Reasons = append(p.Reasons, fmt.Sprintf("%s does not meet your needs: %s.", j.current.Name, objection))
	}
	if r.move == ChangeFormat {
		p.Reasons = append(p.Reasons, j.whyFormat(r), j.whyThatFormat(r.winner))
	} else {
		p.Reasons = append(p.Reasons, j.whyCodec(r))
	}
	if r.winner != nil {
		p.Reasons = append(p.Reasons, j.whyNotRival(r.winner))
	}
	if r.move != ChangeFormat {
		p.Reasons = append(p.Reasons, j.whyNotFormat(r))
	}
	p.Reasons = append(p.Reasons, j.whyNotLossy(r), j.whyNotFaster(cmp.Or(r.winner, j.current)))
	if other := j.runnerUp(r); other != nil {
		p.Reasons = append(p.Reasons, fmt.Sprintf("It is a close call: another run may pick %s.", other.Name))
	}
	p.Reasons = slices.DeleteFunc(p.Reasons, func(reason string) bool { return reason == "" })
	return p
}

func (j judge) summary(r ruling) string {
	switch c := r.winner; {
	case !j.current.measured():
		return fmt.Sprintf("No advice: %s could not be measured.", j.current.Name)
	case c == nil && r.stay == nil:
		return fmt.Sprintf("Keep %s for now: nothing measured can replace it.", j.current.Name)
	case c == nil:
		return fmt.Sprintf("Keep %s: no change is worth its work.", j.current.Name)
	case r.move == ChangeFormat && r.stay != nil && c.speedup(r.stay) < 1:
		return phrases(summaryColumns-1, ", ", fmt.Sprintf("Move to %s with %s for its size: %s", codecs.FormatName(c.Format), c.Name,
			bulk(c.size(j.current))), pace(c.speedup(j.current))) + "."
	case r.move == ChangeFormat:
		return phrases(summaryColumns-1, ", ", fmt.Sprintf("Move to %s with %s: %s", codecs.FormatName(c.Format), c.Name,
			pace(c.speedup(j.current))), bulk(c.size(j.current))) + "."
	case len(j.chores(c)) > 0:
		return fmt.Sprintf("Move to %s and keep %s: %s.", c.Name, codecs.FormatName(c.Format), pace(c.speedup(j.current)))
	}
	return fmt.Sprintf("Change one import, to %s: %s.", r.winner.Name, pace(r.winner.speedup(j.current)))
}

func (j judge) unmeasured() []string {
	reasons := []string{fmt.Sprintf("Every gain is reckoned against %s, and %s.", j.current.Name,
		cmp.Or(j.unsound(j.current), "it has no figures"))}
	if c := fastest(where(j.candidates, func(c *candidate) bool {
		return cmp.Or(j.unsound(c), j.wrongFormat(c), j.unwanted(c)) == ""
	})); c != nil {
		reasons = append(reasons, fmt.Sprintf("Of the codecs that kept the data intact, %s was the fastest.", c.Name))
	}
	return reasons
}

// whyCodec explains the choice between the current codec and the others of its format.
func (j judge) whyCodec(r ruling) string {
	c := r.sameFormat
	switch {
	case c == nil:
		return fmt.Sprintf("No other %s codec qualifies.", codecs.FormatName(j.current.Format))
	case c == r.winner && c.Exchange.SameBytes:
		return fmt.Sprintf("%s, and writes the same bytes.", j.versus(c, j.current))
	case c == r.winner:
		return fmt.Sprintf("%s, and each reads what the other writes.", j.versus(c, j.current))
	}
	same, _ := j.eligible()
	c = fastest(same)
	switch speedup := c.speedup(j.current); {
	case speedup <= 1:
		return fmt.Sprintf("No %s codec that qualifies is faster than %s.", codecs.FormatName(c.Format), j.current.Name)
	case speedup >= j.margin(c), speedup <= 1+j.noise, c.cpu.Ties(j.current.cpu):
		return fmt.Sprintf("%s, which is within the noise.", j.versus(c, j.current))
	}
	return fmt.Sprintf("%s, short of the %s that would be worth the work.", j.versus(c, j.current), times(j.margin(c)))
}

func (j judge) versus(a, b *candidate) string {
	return fmt.Sprintf("%s takes %s a message to %s's %s", a.Name, nanoseconds(a.cpu.Median), b.Name, nanoseconds(b.cpu.Median))
}

// whyNotRival sets a winner against the fastest other codec of its format.
func (j judge) whyNotRival(winner *candidate) string {
	rival := fastest(where(j.candidates, func(c *candidate) bool {
		return c != winner && c.wire() == winner.wire() && j.exclusion(c) == ""
	}))
	switch {
	case rival == nil:
		return ""
	case j.beats(winner, rival, tieMargin):
		return fmt.Sprintf("The next best, %s, takes %s as long.", rival.Name, times(winner.speedup(rival)))
	case winner.Rank < rival.Rank:
		return fmt.Sprintf("%s: too little to choose by, so the more established library wins.", j.versus(rival, winner))
	}
	return fmt.Sprintf("%s, and gains too little on %s.", j.versus(rival, winner), j.current.Name)
}

func (j judge) whyFormat(r ruling) string {
	c := r.winner
	if r.stay == nil {
		return fmt.Sprintf("No %s codec qualifies, and %s.", codecs.FormatName(j.current.Format), j.versus(c, j.current))
	}
	return fmt.Sprintf("Against %s, the best in %s, %s is %s and its messages are %s.",
		r.stay.Name, codecs.FormatName(j.current.Format), c.Name, pace(c.speedup(r.stay)), bulk(c.size(r.stay)))
}

func (j judge) whyThatFormat(c *candidate) string {
	switch use := j.needs.Use; {
	case c.Format == codecs.Protobuf && use == RPC:
		return "RPC leans to Protobuf, whose schema lets the two ends change apart."
	case c.Format == codecs.Protobuf && use == Queue && j.needs.CrossLanguage:
		return "A queue between languages leans to Protobuf, whose schema they all share."
	case c.Format == codecs.MessagePack && j.leansToMessagePack():
		return fmt.Sprintf("A %s can take MessagePack, which needs no schema.", use)
	}
	return ""
}

func (j judge) whyNotFormat(r ruling) string {
	c := r.newFormat
	switch {
	case c == nil:
		return j.noOtherFormat()
	case r.stay == nil || j.pays(c, r.stay):
		return fmt.Sprintf("Only %s suits every use; where the format may change, see %s.", codecs.FormatName(j.current.Format), c.Name)
	}
	return fmt.Sprintf("Against %s, %s is %s and its messages are %s: too little for a migration.",
		r.stay.Name, c.Name, pace(c.speedup(r.stay)), bulk(c.size(r.stay)))
}

// whyNotLossy names the formats that were passed over for the values that they change.
func (j judge) whyNotLossy(r ruling) string {
	_, others := j.eligible()
	var names []string
	for _, c := range others {
		if name := codecs.FormatName(c.Format); j.loses(c, result.Value) && c.size(j.current) <= formatSize &&
			c.Format != cmp.Or(r.winner, j.current).Format && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("Values in your samples change in %s, so fewer bytes are no reason to move there.", some(names))
}

// noOtherFormat gives the rule that bars every other format, if there is one.
func (j judge) noOtherFormat() string {
	others := where(j.candidates, func(c *candidate) bool { return !j.keepsFormat(c) })
	switch {
	case len(others) == 0:
		return "No other format was measured."
	case j.needs.Use == PublicAPI && codecs.IsText(j.current.Format):
		return "A public API keeps JSON."
	case j.needs.Use == Log && codecs.IsText(j.current.Format):
		return "Logs stay JSON, for people and their tools."
	case j.needs.Readable:
		return "No other format that people can read qualifies."
	}
	return "No codec of another format qualifies."
}

// whyNotFaster accounts for a codec of the same format that the table shows ahead
// of the pick.
func (j judge) whyNotFaster(picked *candidate) string {
	c := fastest(where(j.candidates, func(c *candidate) bool {
		return c.measured() && c.wire() == picked.wire() && j.exclusion(c) != "" && j.beats(c, picked, importMargin)
	}))
	if c == nil {
		return ""
	}
	return fmt.Sprintf("%s is faster, but %s.", c.Name, j.exclusion(c))
}

func (j judge) caveats(service Service) []string {
	caveats := unusual(j.study.Setting)
	if j.elsewhere() {
		caveats = append(caveats, fmt.Sprintf("These times are from %s. A JIT, AVX2 or NEON result does not carry over to %s, so such "+
			"codecs were left out: measure there to rank them.", j.study.Setting.Platform, j.needs.Arch))
		if tuning := j.current.tuning(j.study.Setting); tuning != "" {
			caveats = append(caveats, fmt.Sprintf("%s's own time rests on %s, so every gain may differ there.", j.current.Name, tuning))
		}
	}
	if j.study.Input.Generated {
		caveats = append(caveats, "The values were generated. Real messages may rank the codecs differently.")
	}
	if j.noise > importMargin-1 {
		caveats = append(caveats, fmt.Sprintf("A codec differed from itself by %s, so no smaller gain was believed.", percent(j.noise)))
	}
	switch {
	case service.Profile == nil || !j.current.measured():
	case j.share == 0:
		caveats = append(caveats, fmt.Sprintf("The profile shows no time in %s, so it was not used. "+
			"If the service calls another codec, name that with --current.", j.current.Name))
	default:
		caveats = append(caveats, fmt.Sprintf("The profile has %s of its CPU in %s, without background collection. "+
			"Times are weighted as it shows: %s.", percent(j.share), j.current.Name, describeMix(j.mix)))
	}
	return caveats
}
