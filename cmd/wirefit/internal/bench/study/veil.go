package study

import (
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// Veiled returns the study with paths that hold only the keys of structs, for a
// report that is to quote no sample.
func (s *Study) Veiled() *Study {
	veiled := *s
	veiled.Formats, veiled.Codecs = slices.Clone(s.Formats), veilCodecs(s.Codecs)
	veil(&veiled.TypeLosses)
	for i := range veiled.Formats {
		veil(&veiled.Formats[i].Losses)
	}
	return &veiled
}

func veilCodecs(codecs []lab.Measurement) []lab.Measurement {
	codecs = slices.Clone(codecs)
	for i := range codecs {
		veil(&codecs[i].Changes)
		codecs[i].Modes = veilCodecs(codecs[i].Modes)
	}
	return codecs
}

func veil(f *lab.Findings) {
	if f.Veiled != nil {
		*f = *f.Veiled
	}
}
