package lab

import (
	"strings"
)

// Vectors is what became of a codec's own vector code in a run without SIMD.
type Vectors string

// The outcomes.
const (
	VectorsOffVerified Vectors = "off-verified" // and the codec said so in every round
	VectorsOff         Vectors = "off"          // left out of the build; the codec cannot say
	VectorsSSE         Vectors = "sse"          // its switch goes no lower
	VectorsOn          Vectors = "on"           // it has no switch
	VectorsNone        Vectors = "none"         // it has no such code
)

// A vectorSwitch is how a library's vector code is turned off.
type vectorSwitch struct {
	tag, env string
	engine   string             // what the codec then reports, if it can
	outcome  map[string]Vectors // by the architectures for which it has such code
}

// vectorSwitches has each adapter whose library has vector code in the pinned version.
// The tag is not given to all, since under purego msgp gives up unsafe instead.
var vectorSwitches = map[string]vectorSwitch{
	"wirefitjson":    wirefitSwitch,
	"wirefitmsgpack": wirefitSwitch,
	"wirefitproto":   wirefitSwitch,
	"segmentio":      {tag: "purego", outcome: map[string]Vectors{"amd64": VectorsOff, "arm64": VectorsOff}},
	"sonic":          {env: "SONIC_MODE=noavx2", outcome: map[string]Vectors{"amd64": VectorsSSE, "arm64": VectorsOn}},
	"goccy":          {outcome: map[string]Vectors{"amd64": VectorsOn, "arm64": VectorsOn}}, // it asks the CPU itself
	"simdjson":       {outcome: map[string]Vectors{"amd64": VectorsOn}},                     // noasm leaves it no parser
}

var wirefitSwitch = vectorSwitch{
	tag: "purego", engine: "go", outcome: map[string]Vectors{"amd64": VectorsOffVerified, "arm64": VectorsOffVerified},
}

func (c Codec) vectorSwitch() vectorSwitch {
	pkg, _, _ := strings.Cut(c.adapter, ".")
	return vectorSwitches[pkg]
}

// vectorOutcomes has each codec that was timed, or is nil in a run with SIMD.
func (r *run) vectorOutcomes() map[string]Vectors {
	if !r.NoSIMD {
		return nil
	}
	outcomes := map[string]Vectors{}
	for _, e := range r.entrants {
		if len(e.liveRows()) == 0 {
			continue
		}
		outcome, has := e.vectors.outcome[r.tool.GOARCH]
		if !has {
			outcome = VectorsNone
		}
		outcomes[e.Name] = outcome
	}
	return outcomes
}

// tagFlags are the build flags that are peculiar to e's program.
func (r *run) tagFlags(e *entrant) []string {
	if !r.NoSIMD || e.vectors.tag == "" {
		return nil
	}
	return []string{withTag(r.tool.GOFLAGS, e.vectors.tag)}
}

// withTag returns a -tags flag that keeps the tags of GOFLAGS, which it overrides.
func withTag(goflags, tag string) string {
	var theirs string
	for flag := range strings.FieldsSeq(goflags) {
		if tags, ok := strings.CutPrefix(strings.TrimLeft(strings.Trim(flag, `'"`), "-"), "tags="); ok {
			theirs = tags
		}
	}
	return "-tags=" + strings.TrimPrefix(theirs+","+tag, ",")
}
