package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

func (ad advisor) options(r decision) []Option {
	keep := Option{
		Action: Keep, Title: "Keep what you have", Codec: ad.current.Name, Speedup: 1, Size: 1,
		Gain: "none", Risk: "none", Work: "none",
	}
	same := Option{Action: ChangeImport, Title: "Change one import and keep the bytes"}
	other := Option{Action: ChangeFormat, Title: "Change the format"}
	if !ad.current.measured() {
		same.Unavailable = fmt.Sprintf("There are no figures for %s to compare with.", ad.current.Name)
		other.Unavailable, keep.Risk = same.Unavailable, text.Clip(ad.disqualified(ad.current), phraseColumns)
		return []Option{keep, same, other}
	}
	if objection := ad.objection(); objection != "" {
		keep.Risk = text.Clip(objection, phraseColumns)
	}
	if c := r.sameFormat; c == nil {
		same.Unavailable = ad.whyCodec(r)
	} else {
		same.Title = ad.sameFormatTitle(c)
		ad.describe(&same, c)
	}
	if c := r.newFormat; c == nil {
		other.Unavailable = ad.noOtherFormat()
	} else {
		other.Title += " to " + codecs.FormatName(c.Format)
		ad.describe(&other, c)
	}
	return []Option{keep, same, other}
}

func (ad advisor) sameFormatTitle(c *candidate) string {
	action, kept := "Change one import", "format"
	switch {
	case ad.newGenerator(c) != "":
		action = "Generate code"
	case len(ad.extraWork(c)) > 0:
		action = "Change the library"
	}
	if c.Exchange.SameBytes {
		kept = "bytes"
	}
	return action + " and keep the " + kept
}

func (ad advisor) describe(o *Option, c *candidate) {
	o.Codec, o.Speedup, o.Size, o.Code = c.Name, c.speedup(ad.current), c.size(ad.current), c.Example
	if c.converts {
		o.Code += "\n// v is a copy of your value in the type that this codec takes"
	}
	o.Gain, o.Savings = ad.gain(c), ad.savings(c)

	work := ad.extraWork(c)
	if !ad.keepsFormat(c) {
		work = append([]string{"migrate both ends"}, work...)
		if c.Format == codecs.Avro {
			work = append(work, "keep every schema in a registry")
		}
	} else if len(work) == 0 {
		work = []string{"change the import"}
		if from, ok := adopted[c.Name]; ok && from == ad.current.Name {
			work[0] += ", by wirefit adopt"
		}
	}
	o.Work = phrases(phraseColumns, "; ", work...)

	var brief []string
	for _, r := range slices.Concat(ad.lossRisks(c, func(result.Kind) bool { return true }), ad.formatRisks(c), ad.codecRisks(c)) {
		if r.brief != "" && !slices.Contains(brief, r.brief) {
			brief = append(brief, r.brief)
		}
		o.Conditions = append(o.Conditions, r.full)
	}
	o.Risk = cmp.Or(phrases(phraseColumns, "; ", brief...), "none found on your samples")
}

// adopted has the codecs that the command adopt brings in, and what each replaces.
var adopted = map[string]string{"wirefit/json": codecs.Baseline, "wirefit/json/v2": codecs.StandardV2, "wirefit/protojson": codecs.ProtoJSON}

func (ad advisor) gain(c *candidate) string {
	speed := describeSpeed(c.speedup(ad.current))
	if !ad.beats(c, ad.current, 1) && !ad.beats(ad.current, c, 1) {
		speed = "no change in speed beyond the noise"
	} else if c.converts {
		speed += " with conversion"
	}
	if c.Exchange != nil && c.Exchange.SameBytes {
		return speed + ", " + ad.sameBytes()
	}
	parts := []string{speed, describeSize(c.size(ad.current))}
	if today, then, ok := ad.compressed(c, "zstd"); ok && today.Batch.Bytes > 0 && !ad.keepsFormat(c) {
		parts = append(parts, describeSize(then.Batch.Bytes/today.Batch.Bytes)+" in zstd batches")
	}
	return phrases(phraseColumns, ", ", parts...)
}

// sameBytes describes the output of a candidate that has [result.Exchange.SameBytes].
func (ad advisor) sameBytes() string {
	if ad.current.Name == codecs.ProtoJSON {
		return "the same bytes without the random spaces"
	}
	if ad.current.Defaults && ad.current.Unstable {
		return "the same bytes, with maps in any order"
	}
	return "the same bytes"
}

// newGenerator names the generator that a candidate adds to the user's build, if any.
func (f *candidateSet) newGenerator(c *candidate) string {
	if c.HasCode || c.Generator == "" && f.current.Generated {
		return ""
	}
	return f.generator(c)
}

// extraWork lists the work that a candidate needs beyond an import.
func (f *candidateSet) extraWork(c *candidate) []string {
	var extraWork []string
	input := f.bench.Input
	switch numbered := input.Numbered || input.Message != ""; {
	case c.Generated && !f.current.Generated && input.Message == "":
		extraWork = append(extraWork, "keep a .proto")
	case c.Format == codecs.Protobuf && !c.Generated && !numbered:
		extraWork = append(extraWork, "number the fields by wirefit tag")
	case c.Tag != "" && c.Tag != f.current.Tag && !c.Arrays && !c.HasCode && !input.Untyped:
		extraWork = append(extraWork, "add "+c.Tag+" tags")
	}
	if c.converts && (!f.current.converts || c.Generated != f.current.Generated) {
		extraWork = append(extraWork, "convert your type")
	}
	if generator := f.newGenerator(c); generator != "" {
		extraWork = append(extraWork, "run "+generator)
	}
	return extraWork
}

// A risk has a sentence, and a phrase if it is serious enough for the summary.
type risk struct{ brief, full string }

func (ad advisor) formatRisks(c *candidate) []risk {
	if ad.keepsFormat(c) {
		if c.Exchange.SameBytes {
			return nil
		}
		return []risk{{"other bytes for the same data", fmt.Sprintf(
			"It and %s read each other, but write different bytes: hashes, signatures and golden files will change.", ad.current.Name)}}
	}
	var risks []risk
	name := codecs.FormatName(c.Format)
	risks = append(risks, risk{"old messages need the old codec", fmt.Sprintf(
		"Readers must take both formats until no message from %s is left.", ad.current.Name)})
	if c.Arrays {
		risks = append(risks, risk{"field order is the schema",
			"Structs are written as arrays, so removing or moving a field misreads what is stored."})
	}
	if c.Format == codecs.Avro {
		risks = append(risks, risk{"needs the writer's schema", "Only the schema that wrote an Avro message can read it, so keep every " +
			"version, and send its id with each message. The figures leave out that id, 5 bytes in Confluent's header, its look-up, and " +
			"reading another version. Wirefit's schema, convert and compat do not take Avro."})
	}
	if codecs.IsGoOnly(c.Format) {
		risks = append(risks, risk{"Go only", "Only Go reads " + name + "."})
	}
	if !codecs.IsText(c.Format) && codecs.IsText(ad.current.Format) {
		risks = append(risks, risk{"", "People will need a tool to read a message."})
	}
	return risks
}

func (ad advisor) codecRisks(c *candidate) []risk {
	var risks []risk
	if ad.current.Defaults && !c.Defaults && ad.keepsFormat(c) {
		risks = append(risks, risk{"the rules of encoding/json", "It has the rules of encoding/json: it escapes HTML, matches keys in any case, " +
			"and accepts repeated keys and invalid UTF-8."})
	}
	if c.Ours {
		risks = append(risks, risk{"a young library, and ours", "It is Wirefit's own codec, with less use in production than its peers."})
	}
	if edges := ad.worseEdges(c); len(edges) > 0 {
		risks = append(risks, risk{"worse with some edge values", fmt.Sprintf("It does worse than %s with %s.", ad.current.Name, text.List(edges, namesShown))})
	}
	if c.Unstable && !ad.current.Unstable {
		risks = append(risks, risk{"bytes vary between runs", "It writes different bytes for the same value from run to run."})
	}
	if !c.Safe && ad.current.Safe {
		risks = append(risks, risk{"uses unsafe", "It uses package unsafe."})
	}
	if tuning := c.tuning(ad.bench.Setting); tuning != "" && ad.needs.Arch == "" {
		other := "arm64"
		if measuredArch(ad.bench.Setting) == other {
			other = "amd64"
		}
		risks = append(risks, risk{"timed with " + tuning, fmt.Sprintf("Its result depends on %s and does not carry over to %s.", tuning, other)})
	}
	if c.Note != "" {
		risks = append(risks, risk{"", "As measured: " + c.Note + "."})
	}
	return risks
}
