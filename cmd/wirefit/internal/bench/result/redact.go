package result

import "slices"

// Redacted returns a copy whose paths hold only the keys of structs, for a report that must
// quote no sample.
func (b *Bench) Redacted() *Bench {
	redacted := *b
	redacted.Formats, redacted.Codecs = slices.Clone(b.Formats), redactCodecs(b.Codecs)
	redact(&redacted.TypeLosses)
	for i := range redacted.Formats {
		redact(&redacted.Formats[i].Losses)
	}
	return &redacted
}

func redactCodecs(list []Measurement) []Measurement {
	list = slices.Clone(list)
	for i := range list {
		redact(&list[i].Changes)
		list[i].Modes = redactCodecs(list[i].Modes)
	}
	return list
}

func redact(f *Findings) {
	if f.Redacted != nil {
		*f = *f.Redacted
	}
}
