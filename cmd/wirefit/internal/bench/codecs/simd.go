package codecs

// Vectors is the state of a codec's own vector code in a run with --no-simd.
type Vectors string

// The outcomes.
const (
	VectorsOffVerified Vectors = "off-verified" // and the codec confirmed it in every round
	VectorsOff         Vectors = "off"          // left out of the build; the codec cannot confirm it
	VectorsSSE         Vectors = "sse"          // its switch goes no lower
	VectorsOn          Vectors = "on"           // it has no switch
	VectorsNone        Vectors = "none"         // it has no such code
)

// A SIMDSwitch says how a library's vector code is turned off, in the pinned version. The
// zero value is for a library without any.
type SIMDSwitch struct {
	// Tag is a build tag. It is not given to every codec, since under purego msgp gives up
	// unsafe instead.
	Tag      string
	Env      string             // NAME=value
	Engine   string             // what the codec then reports, if it can
	Outcomes map[string]Vectors // by the architectures for which it has vector code
}

// The switches that several entries share.
var (
	wirefitSIMD = SIMDSwitch{
		Tag: "purego", Engine: "go", Outcomes: map[string]Vectors{"amd64": VectorsOffVerified, "arm64": VectorsOffVerified},
	}
	sonicSIMD    = SIMDSwitch{Env: "SONIC_MODE=noavx2", Outcomes: map[string]Vectors{"amd64": VectorsSSE, "arm64": VectorsOn}}
	simdjsonSIMD = SIMDSwitch{Outcomes: map[string]Vectors{"amd64": VectorsOn}} // noasm leaves it no parser
)
