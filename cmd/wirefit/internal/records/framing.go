package records

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Framing is the way in which an input separates binary messages, named as on the
// command line. It is one of [Framings], which may have [Snappy] before it and [Confluent]
// after it, joined by plus signs.
type Framing string

// framings is the table of all ways to separate messages. In a guess, the earlier one wins a tie.
var framings = []*framingSpec{
	&singleSpec,
	&delimitedSpec,
	&grpcSpec,
	&bigEndianSpec,
	&littleEndianSpec,
	&newlineSpec,
	&hexSpec,
	&base64Spec,
}

// A framingSpec is everything that the package knows about one way to separate messages.
type framingSpec struct {
	name   Framing
	help   string // follows the name in the help of a flag
	phrase string // follows the name of a format in a sentence
	unit   string // what its frames are counted as

	// read fills in the next frame, whose Number and Offset are set, and consumes it. The
	// window holds at least one byte.
	read func(r *FrameReader, f *Frame) *FrameError
	// appendHeader appends what comes before a message of the given size. It may be nil.
	appendHeader func(dst []byte, size int) []byte
	// encoder returns a writer that spells one message as text. It is nil for a binary framing.
	encoder func(io.Writer) io.WriteCloser
	footer  string // comes after each message

	// For a guess, in the units of [Rating.Score]: what it costs to assume this framing at
	// all, and how much one frame speaks for it, whatever its message is. The latter may be nil.
	cost  float64
	score func(*Frame) float64
	// rare keeps the framing out of a guess, and of its errors, if the input shows no sign of it.
	rare bool
}

// layers is a Framing taken apart.
type layers struct {
	snappy bool // the input is a snappy block, which holds the frames
	*framingSpec
	confluent bool // each message starts with Confluent's header
}

// layers has no framingSpec if f is not a framing.
func (f Framing) layers() (l layers) {
	name := string(f)
	if name, l.snappy = strings.CutPrefix(name, string(Snappy)+"+"); f == Snappy {
		name, l.snappy = string(Single), true
	}
	if name, l.confluent = strings.CutSuffix(name, "+"+string(Confluent)); name == string(Confluent) && !l.confluent {
		name, l.confluent = string(Single), true
	}
	if i := slices.IndexFunc(framings, func(s *framingSpec) bool { return s.name == Framing(name) }); i >= 0 {
		l.framingSpec = framings[i]
	}
	return l
}

// framing returns the shortest name.
func (l layers) framing() Framing {
	var names []string
	if l.snappy {
		names = append(names, string(Snappy))
	}
	if l.name != Single || !l.snappy && !l.confluent {
		names = append(names, string(l.name))
	}
	if l.confluent {
		names = append(names, string(Confluent))
	}
	return Framing(strings.Join(names, "+"))
}

// Framings returns the names of all framings that have no plus sign.
func Framings() (names []Framing) {
	for _, s := range framings {
		names = append(names, s.name)
	}
	return append(names, Confluent, Snappy)
}

// Combine returns the framing that has the given ones as its layers, the outermost first.
func Combine(names ...Framing) (Framing, error) {
	joined := names[0]
	for _, name := range names[1:] {
		joined += "+" + name
	}
	l := joined.layers()
	if l.framingSpec == nil {
		return "", fmt.Errorf("only %s+ may come before a framing, and only +%s after it", Snappy, Confluent)
	}
	return l.framing(), nil
}

// FramingHelp describes all framings for the help of a flag.
func FramingHelp() string {
	var parts []string
	for _, s := range framings {
		parts = append(parts, string(s.name)+" ("+s.help+")")
	}
	return strings.Join(append(parts, confluentHelp, snappyHelp), ", ")
}

// Phrase describes the framing after the name of a format, as in "in gRPC frames".
func (f Framing) Phrase() string {
	var parts []string
	l := f.layers()
	if l.confluent {
		parts = append(parts, "after Confluent's header")
	}
	if l.name != Single || f == Single {
		parts = append(parts, l.phrase)
	}
	if l.snappy {
		parts = append(parts, "in a snappy block")
	}
	return strings.Join(parts, ", ")
}

// Unit returns the noun by which frames are counted. It is "message" unless some hold none.
func (f Framing) Unit() string { return f.layers().unit }

// Separator returns the framing without its snappy block and its Confluent headers.
func (f Framing) Separator() Framing { return f.layers().name }

// HasConfluent reports whether each message starts with Confluent's header.
func (f Framing) HasConfluent() bool { return f.layers().confluent }

// IsSnappy reports whether the input is one snappy block.
func (f Framing) IsSnappy() bool { return f.layers().snappy }

// IsBare reports whether nothing stands between or before the messages.
func (f Framing) IsBare() bool { return f == Single || f == Snappy }

// IsText reports whether the framing spells messages as lines of text.
func (f Framing) IsText() bool {
	l := f.layers()
	return !l.snappy && l.encoder != nil
}

// A Reading is one way to interpret a binary input.
type Reading struct {
	Format  Format
	Framing Framing
}

// OneMessage reports whether the whole input is one message.
func (r Reading) OneMessage() bool { return r.Format == Proto && r.Framing.IsBare() }

func (r Reading) String() string {
	name := r.Format.Title()
	if r.OneMessage() {
		name = "one Protobuf message"
	}
	if r.Framing == Single || r.Framing == "" {
		return name
	}
	return name + " " + r.Framing.Phrase()
}
