package report

import (
	"io"

	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/lab"
	"github.com/wirefit/wirefit/internal/tool/schema"
)

// Bench is the outcome of measuring the user's files.
type Bench struct {
	Result   *lab.Result // with one workload
	Input    Input
	Sizes    lab.Sizes
	Limits   []schema.Loss // what inference knew that the type cannot keep
	Hints    []schema.Hint
	Warnings []string
}

// Input describes the files behind a sample.
type Input struct {
	Paths   []string `json:"paths"`
	Total   int      `json:"total_messages"`
	Skipped int      `json:"skipped"`
	Notes   []string `json:"notes,omitempty"`
}

// WriteText writes the report for a person.
func (b Bench) WriteText(out io.Writer, colour bool) error {
	p, w := page{colour: colour}, b.Result.Workloads[0]
	p.say("%s: %s, %s on average", w.Name, plural(w.Messages, "message"), size(b.Sizes.Minified))
	for _, note := range b.Input.Notes {
		p.say("%s", note)
	}
	p.blank()
	p.ranking(w)
	for _, m := range w.Codecs {
		if m.Status != lab.OK {
			p.blank()
			p.trouble(m, "", w.Messages)
		}
	}
	p.typeLosses(w, b.Limits)
	p.details(w)
	p.sizes(b.Sizes)
	p.setting(b.Result.Setting, advise.MeasureNoise(b.Result.Workloads), b.Warnings)
	_, err := io.WriteString(out, p.String())
	return err
}

// WriteTypes writes the inferred Go source, and apart from it what inference
// could not keep or has to suggest. It needs no Result.
func (b Bench) WriteTypes(out, remarks io.Writer, source []byte) error {
	if _, err := out.Write(source); err != nil {
		return err
	}
	var p page
	for _, limit := range b.Limits {
		p.say("Lost at %s: %s", limit.Path, limit.Reason)
	}
	for _, hint := range b.Hints {
		p.say("Hint at %s: %s", hint.Path, hint.Text)
	}
	_, err := io.WriteString(remarks, p.String())
	return err
}

func (p *page) typeLosses(w lab.WorkloadResult, limits []schema.Loss) {
	switch {
	case w.TypeLosses.Messages > 0:
		p.blank()
		p.say("The inferred Go type changes %d of %s even with %s. No codec is blamed for that:",
			w.TypeLosses.Messages, plural(w.Messages, "message"), lab.Baseline)
		p.examples(w.TypeLosses)
	case len(limits) > 0:
		p.blank()
		p.say("The inferred Go type cannot keep everything. No codec is blamed for that:")
	}
	for _, limit := range limits[:min(len(limits), shownExamples)] {
		p.say("  Cause at %s: %s", limit.Path, limit.Reason)
	}
}

func (p *page) sizes(s lab.Sizes) {
	rows := []row{
		{bold, []string{"per message", "alone", "CPU", "in a batch", "CPU"}},
		{plain, []string{"minified JSON", size(s.Minified), "-", size(s.Minified), "-"}},
	}
	for _, c := range s.Compressed {
		rows = append(rows, row{cells: []string{
			"with " + c.Name, size(c.Alone.Bytes), duration(c.Alone.CPU), size(c.Batch.Bytes), duration(c.Batch.CPU),
		}})
	}
	p.blank()
	p.table("lrrrr", rows)
}

// WriteJSON writes the report as one JSON document.
func (b Bench) WriteJSON(out io.Writer) error {
	type limit struct {
		Path   string `json:"path"`
		Reason string `json:"reason"`
	}
	var limits []limit
	for _, l := range b.Limits {
		limits = append(limits, limit{l.Path, l.Reason})
	}
	w := b.Result.Workloads[0]
	fastest := map[advise.Operation][]string{}
	for _, op := range []advise.Operation{advise.Decode, advise.Encode, advise.RoundTrip} {
		fastest[op] = op.Fastest(w.Codecs)
	}
	return writeJSON(out, struct {
		header
		lab.WorkloadResult
		Input      Input                         `json:"input"`
		TypeLimits []limit                       `json:"type_limits,omitempty"`
		Fastest    map[advise.Operation][]string `json:"fastest"`
		Sizes      lab.Sizes                     `json:"sizes"`
	}{newHeader(b.Result, b.Warnings), w, b.Input, limits, fastest, b.Sizes})
}
