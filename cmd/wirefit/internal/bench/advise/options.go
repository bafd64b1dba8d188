package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func (j judge) options(r ruling, service Service) []Option {
	keep := Option{
		Move: Keep, Title: "Keep what you have", Codec: j.current.Name, Speedup: 1, Size: 1,
		Gain: "none", Risk: "none", Work: "none",
	}
	same := Option{Move: ChangeImport, Title: "Change one import and keep the bytes"}
	other := Option{Move: ChangeFormat, Title: "Change the format"}
	if !j.current.measured() {
		same.Unavailable = fmt.Sprintf("There are no figures for %s to compare with.", j.current.Name)
		other.Unavailable, keep.Risk = same.Unavailable, clip(j.unsound(j.current), phraseColumns)
		return []Option{keep, same, other}
	}
	if objection := j.objection(); objection != "" {
		keep.Risk = clip(objection, phraseColumns)
	}
	if c := r.sameFormat; c == nil {
		same.Unavailable = j.whyCodec(r)
	} else {
		same.Title = j.sameFormatTitle(c)
		j.describe(&same, c, service)
	}
	if c := r.newFormat; c == nil {
		other.Unavailable = j.noOtherFormat()
	} else {
		other.Title += " to " + codecs.FormatName(c.Format)
		j.describe(&other, c, service)
	}
	return []Option{keep, same, other}
}

func (j judge) sameFormatTitle(c *candidate) string {
	action, kept := "Change one import", "format"
	switch {
	case j.newGenerator(c) != "":
		action = "Generate code"
	case len(j.chores(c)) > 0:
		action = "Change the library"
	}
	if c.Exchange.SameBytes {
		kept = "bytes"
	}
	return action + " and keep the " + kept
}

func (j judge) describe(o *Option, c *candidate, service Service) {
	o.Codec, o.Speedup, o.Size, o.Code = c.Name, c.speedup(j.current), c.size(j.current), c.Example
	if c.converts {
		o.Code += "\n// v is a copy of your value in the type that this codec takes"
	}
	o.Gain, o.Savings = j.gain(c), j.savings(c, service)

	work := j.chores(c)
	if !j.keepsFormat(c) {
		work = append([]string{"migrate both ends"}, work...)
	} else if len(work) == 0 {
		work = []string{"change the import"}
	}
	o.Work = phrases(phraseColumns, "; ", work...)

	var brief []string
	for _, r := range slices.Concat(j.formatRisks(c), j.codecRisks(c)) {
		if r.brief != "" {
			brief = append(brief, r.brief)
		}
		o.Conditions = append(o.Conditions, r.full)
	}
	o.Risk = cmp.Or(phrases(phraseColumns, "; ", brief...), "none found on your samples")
}

func (j judge) gain(c *candidate) string {
	speed := pace(c.speedup(j.current))
	if !j.beats(c, j.current, 1) && !j.beats(j.current, c, 1) {
		speed = "no change in speed beyond the noise"
	} else if c.converts {
		speed += " with conversion"
	}
	if c.Exchange != nil && c.Exchange.SameBytes {
		return speed + ", the same bytes"
	}
	parts := []string{speed, bulk(c.size(j.current))}
	if today, then, ok := j.compressed(c, "zstd"); ok && today.Batch.Bytes > 0 && !j.keepsFormat(c) {
		parts = append(parts, bulk(then.Batch.Bytes/today.Batch.Bytes)+" in zstd batches")
	}
	return phrases(phraseColumns, ", ", parts...)
}

// newGenerator names the generator that a candidate adds to the user's build, if any.
func (f *field) newGenerator(c *candidate) string {
	if c.HasCode || c.Generator == "" && f.current.Generated {
		return ""
	}
	return f.generator(c)
}

// chores lists the work that a candidate needs beyond an import.
func (f *field) chores(c *candidate) []string {
	var chores []string
	input := f.study.Input
	switch numbered := input.Numbered || input.Message != ""; {
	case c.Generated && !f.current.Generated && input.Message == "":
		chores = append(chores, "keep a .proto")
	case c.Format == codecs.Protobuf && !c.Generated && !numbered:
		chores = append(chores, "number the fields with protobuf tags")
	case c.Tag != "" && c.Tag != f.current.Tag && !c.Arrays && !c.HasCode && !input.Untyped:
		chores = append(chores, "add "+c.Tag+" tags")
	}
	if c.converts && (!f.current.converts || c.Generated != f.current.Generated) {
		chores = append(chores, "convert your type")
	}
	if generator := f.newGenerator(c); generator != "" {
		chores = append(chores, "run "+generator)
	}
	return chores
}

// A risk has a sentence, and a phrase if it is grave enough for the summary.
type risk struct{ brief, full string }

func (j judge) formatRisks(c *candidate) []risk {
	if j.keepsFormat(c) {
		if c.Exchange.SameBytes {
			return nil
		}
		return []risk{{"other bytes for the same data", fmt.Sprintf(
			"It and %s read each other, but write different bytes: hashes, signatures and golden files will change.", j.current.Name)}}
	}
	var risks []risk
	name := codecs.FormatName(c.Format)
	for _, loss := range []struct {
		kind        result.Kind
		brief, full string
	}{
		{result.Value, "changes values", "%s changes values at %s."},
		{result.Presence, "blurs absent, null and empty", "%s does not keep absent, null and empty apart at %s."},
	} {
		var paths []string
		for _, change := range j.losses(c) {
			if change.Kind == loss.kind {
				paths = append(paths, change.Path)
			}
		}
		if len(paths) > 0 {
			risks = append(risks, risk{loss.brief, fmt.Sprintf(loss.full, name, some(paths))})
		}
	}
	risks = append(risks, risk{"old messages need the old codec", fmt.Sprintf(
		"Readers must take both formats until no message from %s is left.", j.current.Name)})
	if c.Arrays {
		risks = append(risks, risk{"field order is the schema",
			"Structs are written as arrays, so removing or moving a field misreads what is stored."})
	}
	if codecs.IsGoOnly(c.Format) {
		risks = append(risks, risk{"Go only", "Only Go reads " + name + "."})
	}
	if !codecs.IsText(c.Format) && codecs.IsText(j.current.Format) {
		risks = append(risks, risk{"", "People will need a tool to read a message."})
	}
	return risks
}

func (j judge) codecRisks(c *candidate) []risk {
	var risks []risk
	if c.Ours {
		risks = append(risks, risk{"a young library, and ours", "It is Wirefit's own codec, with less use in production than its peers."})
	}
	if edges := j.worseEdges(c); len(edges) > 0 {
		risks = append(risks, risk{"worse with some edge values", fmt.Sprintf("It does worse than %s with %s.", j.current.Name, some(edges))})
	}
	if c.Unstable && !j.current.Unstable {
		risks = append(risks, risk{"bytes vary between runs", "It writes different bytes for the same value from run to run."})
	}
	if !c.Safe && j.current.Safe {
		risks = append(risks, risk{"uses unsafe", "It uses package unsafe."})
	}
	if tuning := c.tuning(j.study.Setting); tuning != "" && j.needs.Arch == "" {
		other := "arm64"
		if measuredArch(j.study.Setting) == other {
			other = "amd64"
		}
		risks = append(risks, risk{"timed with " + tuning, fmt.Sprintf("Its result rests on %s and does not carry over to %s.", tuning, other)})
	}
	if c.Note != "" {
		risks = append(risks, risk{"", "As measured: " + c.Note + "."})
	}
	return risks
}
