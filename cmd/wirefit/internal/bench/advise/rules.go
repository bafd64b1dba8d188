package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Uses lists the uses.
func Uses() []Use { return []Use{PublicAPI, RPC, Queue, Cache, Log} }

// exclusion says why the rules exclude a candidate. It is empty if they do not.
func (ad advisor) exclusion(c *candidate) string {
	return cmp.Or(ad.disqualified(c), ad.wrongFormat(c), ad.unwanted(c), ad.incompatible(c), ad.lessStrict(c), ad.otherArch(c))
}

// objection says why the current codec should be replaced whatever its speed, if it should.
func (ad advisor) objection() string {
	if ad.changesData(ad.current) {
		return ad.disqualified(ad.current)
	}
	return cmp.Or(ad.wrongFormat(ad.current), ad.unwanted(ad.current))
}

// disqualified applies the rules that hold whatever the flags are.
func (ad advisor) disqualified(c *candidate) string {
	switch {
	case ad.changesData(c):
		return fmt.Sprintf("it changed %d of %d messages", c.Changes.Messages, ad.bench.Input.Messages)
	case c.Status == result.Skipped:
		return "it was skipped"
	case !c.Status.Timed():
		return "it failed"
	case c.Encode == nil:
		return "it cannot encode"
	case c.Decode == nil:
		return "it cannot decode"
	case !c.Strict && (!c.Defaults || !ad.current.Defaults):
		return "it does less work than " + codecs.Baseline
	case c.Aliases:
		return "its values point into its input"
	case c.StandIn != "":
		return "it was timed on a stand-in, not on your type"
	case !c.measured():
		return "converting from and to your type was not timed"
	case ad.bench.Input.Message != "" && ad.bench.Input.Type == "" && ad.current.Generated && !c.Generated && !c.converts:
		return "it was timed on plain structs, not on your generated messages"
	case ad.cannotHold(c):
		return codecs.FormatName(c.Format) + " cannot hold some of the messages"
	}
	return ""
}

func (ad advisor) wrongFormat(c *candidate) string {
	// The two kinds of JSON spell a message differently, so readers would notice.
	json := c.Format == codecs.JSON
	if codecs.IsText(ad.current.Format) {
		json = c.Format == ad.current.Format
	}
	switch use := ad.needs.Use; {
	case use == PublicAPI && !json:
		return "a public API keeps JSON"
	case use == Log && !json:
		return "logs stay JSON, for people and their tools"
	case ad.needs.Readable && !codecs.IsText(c.Format):
		return "people cannot read " + codecs.FormatName(c.Format)
	case ad.needs.CrossLanguage && codecs.IsGoOnly(c.Format):
		return "only Go reads " + codecs.FormatName(c.Format)
	case c.Arrays && !ad.keepsFormat(c) && (use == RPC || use == Queue || ad.needs.CrossLanguage):
		return "structs as arrays break when the two ends differ by a field"
	}
	return ""
}

func (ad advisor) unwanted(c *candidate) string {
	switch {
	case ad.needs.NoCodegen && ad.generator(c) != "":
		return "it needs generated code"
	case ad.needs.NoUnsafe && !c.Safe:
		return "it uses package unsafe"
	}
	return ""
}

// incompatible excludes a codec of the current format unless it and the current one read each
// other's output, as they must during a rollout.
func (ad advisor) incompatible(c *candidate) string {
	switch {
	case !ad.keepsFormat(c):
	case c.Exchange == nil:
		return "it was not tried against " + ad.current.Name
	case !c.Exchange.ReadsCurrent:
		return "it misreads what " + ad.current.Name + " writes"
	case !c.Exchange.CurrentReads:
		return ad.current.Name + " misreads what it writes"
	case ad.writesOtherNil(c) && !ad.accepts(result.Presence):
		return "it " + otherNil
	}
	return ""
}

func (ad advisor) lessStrict(c *candidate) string {
	switch edges := ad.worseEdges(c); {
	case !ad.needs.Strict:
	case len(ad.refused(ad.formatLosses(c))) > 0:
		return codecs.FormatName(c.Format) + " changes the samples"
	case len(edges) > 0:
		return "it does worse than " + ad.current.Name + " with " + text.List(edges, namesShown)
	case len(c.Edges) == 0 && len(ad.current.Edges) > 0:
		return "it was not tried with edge values"
	case c.Unstable && !ad.current.Unstable:
		return "its bytes differ from run to run"
	}
	return ""
}

func (ad advisor) otherArch(c *candidate) string {
	if tuning := c.tuning(ad.bench.Setting); tuning != "" && ad.elsewhere() {
		return "its result depends on " + tuning + " and does not carry over to " + ad.needs.Arch
	}
	return ""
}

// elsewhere reports whether the service runs on another architecture than the
// measurements did.
func (ad advisor) elsewhere() bool {
	return ad.needs.Arch != "" && ad.needs.Arch != measuredArch(ad.bench.Setting)
}

// formatRank ranks a candidate's format for the use, lowest first. A format that
// changes values in the samples comes after all that do not.
func (ad advisor) formatRank(c *candidate) int {
	order := []wire{
		{format: codecs.Protobuf}, {format: codecs.MessagePack}, {codecs.MessagePack, true},
		{format: codecs.CBOR}, {format: codecs.Avro}, {format: codecs.JSON}, {format: codecs.ProtoJSON}, {format: codecs.Gob},
	}
	if ad.prefersMessagePack() {
		order[0], order[1], order[2] = order[1], order[2], order[0]
	}
	rank := slices.Index(order, c.wire())
	if rank < 0 {
		rank = len(order)
	}
	if ad.lossy(c) {
		rank += len(order) + 1
	}
	return rank
}

func (ad advisor) prefersMessagePack() bool {
	return ad.needs.Use == Cache || ad.needs.Use == Queue && !ad.needs.CrossLanguage
}
