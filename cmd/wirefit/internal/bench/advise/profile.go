package advise

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// shares returns the fractions of all CPU spent in a codec and in what it calls.
func shares(p *cpuprofile.Profile, c codecs.Codec) (decoding, encoding float64) {
	t := codecs.EntryOf(c)
	belongs := func(function string) bool {
		return strings.HasPrefix(function, c.Package+".") ||
			slices.Contains(t.Methods, function[strings.LastIndexByte(function, '.')+1:]) ||
			slices.ContainsFunc(t.Symbols, func(symbol string) bool { return strings.Contains(function, symbol) })
	}
	for _, s := range p.Stacks {
		switch operation(s, belongs) {
		case result.Decode:
			decoding += s.CPU
		case result.Encode:
			encoding += s.CPU
		}
	}
	return decoding / p.Total, encoding / p.Total
}

// operation is that of the outermost call of a codec, since a marshaling method may
// well decode. It is empty if there is none, or if the codec was only waiting.
func operation(s cpuprofile.Stack, belongs func(string) bool) result.Operation {
	for i, frame := range s.Frames {
		if !belongs(frame.Function) {
			continue
		}
		if s.InTransport(i) {
			return ""
		}
		if op := operationOf(frame.Function); op != "" {
			return op
		}
	}
	return ""
}

var (
	typeArguments = regexp.MustCompile(`\[.*\]`)
	// The first group is for decoding.
	operationWord = regexp.MustCompile(`(unmarshal|decod|^read|^skip$)|marshal|encod|^append|^write|^format$|^(?:msg)?size`)
)

// operationOf judges by a function's own name before that of its receiver, which may be a
// user's DecodeRequest. Import paths and type arguments do not count.
func operationOf(function string) result.Operation {
	name := typeArguments.ReplaceAllString(function, "")
	name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
	for _, part := range slices.Backward(strings.Split(name, ".")[1:]) {
		switch word := operationWord.FindStringSubmatch(strings.Trim(part, "(*)")); {
		case word == nil:
		case word[1] != "":
			return result.Decode
		default:
			return result.Encode
		}
	}
	return ""
}
