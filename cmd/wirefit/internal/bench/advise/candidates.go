package advise

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A candidate is a codec as the user would have to call it.
type candidate struct {
	result.Measurement
	codecs.Traits
	converts bool // it takes other types than the user's
	// cpu is for one message in the service's mix, converting included. It has no
	// rounds if that was not measured.
	cpu result.Estimate
}

func (c *candidate) measured() bool { return len(c.cpu.Rounds) > 0 }

// A candidateSet is the codecs of a result, as candidates to replace the current one.
type candidateSet struct {
	bench      *result.Bench
	candidates []*candidate // the most established first, without the current one
	current    *candidate
	service    Service
	mix        result.Mix
	share      float64 // of the service's CPU that the current codec takes, if known
	noise      float64 // run-to-run noise, as a fraction
}

func newCandidateSet(s *result.Bench, service Service) *candidateSet {
	f := &candidateSet{bench: s, service: service, mix: result.EvenMix, share: service.CPUShare}
	current, ok := s.Codec(s.Current)
	if !ok {
		current.Name, current.Status = s.Current, result.Skipped
	}
	if service.Profile != nil && result.RoundTrip.TimedIn(current) {
		if decoding, encoding := shares(service.Profile, current.Codec); decoding+encoding > 0 {
			f.share, f.mix = decoding+encoding, mixOf(decoding, encoding, current)
		}
	}
	f.noise = controlNoise(s, f.mix.CPU)
	if f.current = f.newCandidate(current); !f.current.measured() {
		f.current.cpu = f.mix.CPU(current)
	}
	for _, m := range s.Codecs {
		if m.Name != s.Current {
			f.candidates = append(f.candidates, f.newCandidate(m))
		}
	}
	slices.SortStableFunc(f.candidates, func(a, b *candidate) int { return cmp.Compare(a.Rank, b.Rank) })
	return f
}

func (f *candidateSet) newCandidate(m result.Measurement) *candidate {
	c := &candidate{Measurement: m, converts: m.NeedsConversion || m.Generated && f.bench.Input.Message == ""}
	c.Traits = codecs.EntryOf(m.Codec).Traits
	if c.converts {
		m, _ = m.In(result.Convert)
	}
	c.cpu = f.mix.CPU(m)
	return c
}

// generator names the command whose output a candidate needs, if any.
func (f *candidateSet) generator(c *candidate) string {
	if c.Generator == "" && c.Generated && f.bench.Input.Message == "" {
		return "protoc-gen-go"
	}
	return c.Generator
}

// keepsFormat reports whether a candidate writes what the current codec does.
// Structs as arrays are a format of their own.
func (f *candidateSet) keepsFormat(c *candidate) bool { return c.wire() == f.current.wire() }

// A wire is a format, and how it holds structs.
type wire struct {
	format string
	arrays bool
}

func (c *candidate) wire() wire { return wire{c.Format, c.Arrays} }

// worseEdges names the edge values with which a candidate does worse than the current codec:
// in more fields, or more severely.
func (ad advisor) worseEdges(c *candidate) []string {
	var names []string
	for _, edge := range c.Edges {
		var today result.Edge
		if i := slices.IndexFunc(ad.current.Edges, func(e result.Edge) bool { return e.Name == edge.Name }); i >= 0 {
			today = ad.current.Edges[i]
		}
		if harm(edge) > 0 && !ad.acceptsEdge(edge) && (edge.Affected > today.Affected || harm(edge) > harm(today)) {
			names = append(names, edge.Name)
		}
	}
	return names
}

// harm orders the outcomes of an edge value: none, a change or a refusal, a crash.
func harm(e result.Edge) int {
	switch {
	case e.Affected == 0, e.First != nil && e.First.Kind.Harmless():
		return 0
	case e.First != nil && e.First.Kind == result.Crash:
		return 2
	}
	return 1
}

// speedup is how many times as fast as other a candidate is, by the medians that
// the report shows.
func (c *candidate) speedup(other *candidate) float64 { return other.cpu.Median / c.cpu.Median }

// size is a candidate's bytes over another's.
func (c *candidate) size(other *candidate) float64 {
	if other.EncodedBytes == 0 {
		return 1
	}
	return c.EncodedBytes / other.EncodedBytes
}
