package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// Uses lists the uses.
func Uses() []Use { return []Use{PublicAPI, RPC, Queue, Cache, Log} }

// exclusion says why the rules take a candidate out of the field. It is empty if
// they do not.
func (j judge) exclusion(c *candidate) string {
	return cmp.Or(j.unsound(c), j.wrongFormat(c), j.unwanted(c), j.incompatible(c), j.lessStrict(c), j.otherArch(c))
}

// objection says why the current codec should go whatever its speed, if it should.
func (j judge) objection() string {
	if j.current.Status == result.Changed {
		return j.unsound(j.current)
	}
	return cmp.Or(j.wrongFormat(j.current), j.unwanted(j.current))
}

// unsound holds the rules that no flag lifts.
func (j judge) unsound(c *candidate) string {
	switch {
	case c.Status == result.Changed:
		return fmt.Sprintf("it changed %d of %d messages", c.Changes.Messages, j.study.Input.Messages)
	case c.Status == result.Skipped:
		return "it was skipped"
	case c.Status != result.OK:
		return "it failed"
	case c.Encode == nil:
		return "it cannot encode"
	case c.Decode == nil:
		return "it cannot decode"
	case !c.Strict:
		return "it does less work than " + codecs.Baseline
	case c.Aliases:
		return "its values point into its input"
	case !c.measured():
		return "converting from and to your type was not timed"
	case j.study.Input.Message != "" && j.current.Generated && !c.Generated && !c.converts:
		return "it was timed on plain structs, not on your generated messages"
	case j.loses(c, result.Refusal, result.Crash):
		return codecs.FormatName(c.Format) + " cannot hold some of the messages"
	}
	return ""
}

func (j judge) wrongFormat(c *candidate) string {
	// The two kinds of JSON spell a message differently, so readers would notice.
	json := c.Format == codecs.JSON
	if codecs.IsText(j.current.Format) {
		json = c.Format == j.current.Format
	}
	switch use := j.needs.Use; {
	case use == PublicAPI && !json:
		return "a public API keeps JSON"
	case use == Log && !json:
		return "logs stay JSON, for people and their tools"
	case j.needs.Readable && !codecs.IsText(c.Format):
		return "people cannot read " + codecs.FormatName(c.Format)
	case j.needs.CrossLanguage && codecs.IsGoOnly(c.Format):
		return "only Go reads " + codecs.FormatName(c.Format)
	case c.Arrays && !j.keepsFormat(c) && (use == RPC || use == Queue || j.needs.CrossLanguage):
		return "structs as arrays break when the two ends differ by a field"
	}
	return ""
}

func (j judge) unwanted(c *candidate) string {
	switch {
	case j.needs.NoCodegen && j.generator(c) != "":
		return "it needs generated code"
	case j.needs.NoUnsafe && !c.Safe:
		return "it uses package unsafe"
	}
	return ""
}

// incompatible keeps a codec of the current format from being rolled out beside
// the current one unless each reads the other.
func (j judge) incompatible(c *candidate) string {
	switch {
	case !j.keepsFormat(c):
	case c.Exchange == nil:
		return "it was not tried against " + j.current.Name
	case !c.Exchange.ReadsCurrent:
		return "it misreads what " + j.current.Name + " writes"
	case !c.Exchange.CurrentReads:
		return j.current.Name + " misreads what it writes"
	}
	return ""
}

func (j judge) lessStrict(c *candidate) string {
	switch edges := j.worseEdges(c); {
	case !j.needs.Strict:
	case len(j.losses(c)) > 0:
		return codecs.FormatName(c.Format) + " changes the samples"
	case len(edges) > 0:
		return "it does worse than " + j.current.Name + " with " + some(edges)
	case len(c.Edges) == 0 && len(j.current.Edges) > 0:
		return "it was not tried with edge values"
	case c.Unstable && !j.current.Unstable:
		return "its bytes differ from run to run"
	}
	return ""
}

func (j judge) otherArch(c *candidate) string {
	if tuning := c.tuning(j.study.Setting); tuning != "" && j.elsewhere() {
		return "its result rests on " + tuning + " and does not carry over to " + j.needs.Arch
	}
	return ""
}

// elsewhere reports whether the service runs on another architecture than the
// measurements did.
func (j judge) elsewhere() bool {
	return j.needs.Arch != "" && j.needs.Arch != measuredArch(j.study.Setting)
}

// leaning ranks a candidate's format for the use, lowest first. A format that
// changes values in the samples comes after all that do not.
func (j judge) leaning(c *candidate) int {
	order := []wire{
		{format: codecs.Protobuf}, {format: codecs.MessagePack}, {codecs.MessagePack, true},
		{format: codecs.CBOR}, {format: codecs.JSON}, {format: codecs.ProtoJSON}, {format: codecs.Gob},
	}
	if j.leansToMessagePack() {
		order[0], order[1], order[2] = order[1], order[2], order[0]
	}
	rank := slices.Index(order, c.wire())
	if rank < 0 {
		rank = len(order)
	}
	if j.loses(c, result.Value) {
		rank += len(order) + 1
	}
	return rank
}

func (j judge) leansToMessagePack() bool {
	return j.needs.Use == Cache || j.needs.Use == Queue && !j.needs.CrossLanguage
}
