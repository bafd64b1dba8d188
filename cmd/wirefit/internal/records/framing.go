package records

import (
	"slices"
	"strings"
)

// A Framing is the way in which an input separates binary messages, named as on the
// command line.
type Framing string

// framings is the table of all framings. In a guess, the earlier one wins a tie.
var framings = []*framingSpec{
	&singleSpec,
	&delimitedSpec,
	&grpcSpec,
}

// A framingSpec is everything that the package knows about one framing.
type framingSpec struct {
	name   Framing
	help   string // follows the name in the help of a flag
	phrase string // follows the name of a format in a sentence
	unit   string // what its frames are counted as

	// read fills in the next frame, whose Number and Offset are set, and consumes it. The
	// window holds at least one byte.
	read func(w *window, format Format, f *Frame) *FrameError
	// appendHeader appends what comes before a message of the given size. It may be nil.
	appendHeader func(dst []byte, size int) []byte
	footer       string // comes after each message

	// For a guess, in the units of [Rating.Score]: what it costs to assume this framing at
	// all, and how much one frame speaks for it, whatever its message is. The latter may be nil.
	cost  float64
	score func(*Frame) float64
}

// spec panics for a name that is not one of [Framings].
func (f Framing) spec() *framingSpec {
	return framings[slices.IndexFunc(framings, func(s *framingSpec) bool { return s.name == f })]
}

// Framings returns the names of all framings.
func Framings() (names []Framing) {
	for _, s := range framings {
		names = append(names, s.name)
	}
	return names
}

// FramingHelp describes all framings for the help of a flag.
func FramingHelp() string {
	var parts []string
	for _, s := range framings {
		parts = append(parts, string(s.name)+" ("+s.help+")")
	}
	return strings.Join(parts, ", ")
}

// Phrase describes the framing after the name of a format, as in "in gRPC frames".
func (f Framing) Phrase() string { return f.spec().phrase }

// Unit returns the noun by which frames are counted. It is "message" unless some hold none.
func (f Framing) Unit() string { return f.spec().unit }

// A Reading is one way to interpret a binary input.
type Reading struct {
	Format  Format
	Framing Framing
}

// OneMessage reports whether the whole input is one message.
func (r Reading) OneMessage() bool { return r == Reading{Proto, Single} }

func (r Reading) String() string {
	switch {
	case r.OneMessage():
		return "one Protobuf message"
	case r.Framing == Single:
		return r.Format.Title()
	}
	return r.Format.Title() + " " + r.Framing.Phrase()
}
