package advise

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A Profile is where a service spent its CPU.
type Profile struct {
	stacks []stack
	total  float64
}

type stack struct {
	functions []string // the outermost first
	cpu       float64
}

// ReadProfile reads a CPU profile as runtime/pprof writes it.
func ReadProfile(in io.Reader) (*Profile, error) {
	parsed, err := profile.Parse(in)
	if err != nil {
		return nil, fmt.Errorf("it is not a pprof profile, or is cut off (%w)", err)
	}
	column := slices.IndexFunc(parsed.SampleType, func(t *profile.ValueType) bool { return t.Type == "cpu" })
	if column < 0 {
		return nil, errors.New("it is not a CPU profile; take one from /debug/pprof/profile")
	}
	p := new(Profile)
	for _, sample := range parsed.Sample {
		s := stack{cpu: float64(sample.Value[column])}
		if s.cpu < 0 {
			return nil, errors.New("it is the difference of two profiles; give one of them")
		}
		for _, location := range sample.Location {
			for _, line := range location.Line {
				s.functions = append(s.functions, line.Function.Name)
			}
		}
		slices.Reverse(s.functions)
		p.stacks, p.total = append(p.stacks, s), p.total+s.cpu
	}
	switch {
	case p.total == 0:
		return nil, errors.New("it has no samples; record it while the service is busy")
	case len(parsed.Function) == 0:
		return nil, errors.New("it has no function names; add them with go tool pprof -proto BINARY PROFILE")
	}
	return p, nil
}

// shares returns the fractions of all CPU spent in a codec and in what it calls.
func (p *Profile) shares(c codecs.Codec) (decoding, encoding float64) {
	t := codecs.EntryOf(c)
	belongs := func(function string) bool {
		return strings.HasPrefix(function, c.Package+".") ||
			slices.ContainsFunc(t.Symbols, func(symbol string) bool { return strings.Contains(function, symbol) })
	}
	for _, s := range p.stacks {
		switch s.operation(belongs) {
		case result.Decode:
			decoding += s.cpu
		case result.Encode:
			encoding += s.cpu
		}
	}
	return decoding / p.total, encoding / p.total
}

// operation is that of the outermost call of a codec, since a marshaling method may
// well decode. It is empty if there is none, or if the codec was only waiting on
// its reader or writer, which a faster one would do just the same.
func (s stack) operation(belongs func(string) bool) result.Operation {
	for i, function := range s.functions {
		if !belongs(function) {
			continue
		}
		if slices.ContainsFunc(s.functions[i:], isTransport) {
			return ""
		}
		// Import paths and type arguments are left out: they may well say "encoding".
		name, _, _ := strings.Cut(function, "[")
		name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
		switch {
		case strings.Contains(name, "unmarshal"), strings.Contains(name, "decod"):
			return result.Decode
		case strings.Contains(name, "marshal"), strings.Contains(name, "encod"),
			strings.HasSuffix(name, ".append"), strings.HasSuffix(name, ".format"):
			return result.Encode
		}
	}
	return ""
}

func isTransport(function string) bool {
	return slices.ContainsFunc([]string{"net/http.", "internal/poll.", "crypto/tls.", "compress/", "github.com/klauspost/compress/"},
		func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}
