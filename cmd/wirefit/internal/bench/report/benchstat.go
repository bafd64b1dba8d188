package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// WriteBenchstat writes Go's benchmark format, with one line for each round.
func (s Bench) WriteBenchstat(w io.Writer) error {
	var b strings.Builder
	set := s.Result.Setting
	goos, goarch, _ := strings.Cut(set.Platform, "/")
	for _, f := range []render.Fact{{Name: "goos", Text: goos}, {Name: "goarch", Text: goarch}, {Name: "cpu", Text: set.CPU}, {Name: "input", Text: s.Result.Input.Name}} {
		fmt.Fprintf(&b, "%s: %s\n", f.Name, text.Escape(f.Text))
	}
	if line := Controls(set); line != "" {
		fmt.Fprintf(&b, "controls: %s\n", text.Escape(line))
	}
	// A result has only the medians of these, so benchstat must not take their
	// repetition for a sample without variance.
	b.WriteString("Unit B/op assume=exact\nUnit allocs/op assume=exact\n")
	for _, m := range s.measurements() {
		writeRounds(&b, "Encode", m, m.Encode)
		writeRounds(&b, "Decode", m, m.Decode)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func writeRounds(b *strings.Builder, operation string, m result.Measurement, f *result.Figures) {
	if f == nil {
		return
	}
	// A slash would start another key, and a space would end the name.
	value := func(line string) string { return strings.NewReplacer("/", "_", " ", "_").Replace(text.Escape(line)) }
	name := fmt.Sprintf("Benchmark%s/format=%s/codec=%s/mode=%s", operation, value(m.Format), value(m.Name), value(modeName(m)))
	for i := range min(len(f.CPU.Rounds), len(f.Wall.Rounds)) {
		fmt.Fprintf(b, "%s 1 %s cpu-ns/op %s ns/op %s B/op %s allocs/op\n", name,
			render.Decimal(f.CPU.Rounds[i]), render.Decimal(f.Wall.Rounds[i]), render.Decimal(f.Bytes), render.Decimal(f.Allocs))
	}
}
