package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

const kept = "·"

var edgeMarks = map[result.Kind]string{
	result.Crash: "C", result.Refusal: "R", result.Value: "V", result.Presence: "P", result.Spelling: "s", result.Order: "s",
}

// edges shows what each codec did with each rare value: as a matrix, and then with
// an example of each outcome.
func (s Bench) edges() render.Section {
	tried := slices.DeleteFunc(s.entries(), func(st entry) bool { return len(st.Edges) == 0 })
	var values []string
	for _, st := range tried {
		for _, e := range st.Edges {
			if e.Fields > 0 && !slices.Contains(values, e.Name) {
				values = append(values, e.Name)
			}
		}
	}
	matrix := render.NewTable(render.Names, "codec").With(render.Marks, values...)
	outcomes := make([]render.Groups[[3]string], len(values))
	for _, st := range tried {
		cells := append(make([]string, 0, 1+len(values)), st.rowName())
		for i, name := range values {
			at := slices.IndexFunc(st.Edges, func(e result.Edge) bool { return e.Name == name && e.Fields > 0 })
			switch {
			case at < 0:
				cells = append(cells, "")
			case st.Edges[at].First == nil:
				cells = append(cells, kept)
			default:
				cells = append(cells, edgeMarks[st.Edges[at].First.Kind])
				outcomes[i].Add(st.Name, s.edgeOutcome(st.Edges[at]))
			}
		}
		matrix.Add(cells...)
	}
	examples := render.NewTable(render.Words, "value").With(render.Numbers, "fields").With(render.Literals, "first at", "outcome").With(render.Words, "codecs")
	for i, name := range values {
		for _, g := range outcomes[i] {
			examples.Add(name, g.Key[0], g.Key[1], g.Key[2], strings.Join(g.Names, ", "))
		}
	}
	return render.NewSection("What could break", append(matrix.Between(
		render.Paragraph("Rare values were put into the fields of your type. These are not findings about your samples."),
		render.Note(kept+" kept, s spelling, P presence changed, V value changed, R refused, C crashed, blank not tried."),
	), examples.Between(nil)...)...)
}

// edgeOutcome gives the extent, the path and the example. The edge values are our
// own, but a codec's error may quote the sample around them.
func (s Bench) edgeOutcome(e result.Edge) [3]string {
	what := string(e.First.Kind)
	if s.ShowValues || !fatal(*e.First) {
		what = transition(*e.First, render.Width)
	}
	return [3]string{fmt.Sprintf("%d of %d", e.Affected, e.Fields), e.First.Path, what}
}

// behaviour shows what matters while two codecs are in service at once, and to
// callers who hash the output or reuse the input.
func (s Bench) behaviour() render.Section {
	var spaces string
	if current, _ := s.Result.Codec(s.Result.Current); current.Format == codecs.ProtoJSON {
		spaces = ", apart from protojson's random spaces"
	}
	g := render.NewTable(render.Names, "codec", "reads current", "current reads", "same bytes", "stable output", "aliases input")
	for _, st := range s.entries() {
		if st.Mode != result.Plain {
			continue
		}
		cells := []string{st.rowName(), "-", "-", "-", yesNo(!st.Unstable), yesNo(st.Aliases)}
		if x := st.Exchange; x != nil {
			cells[1], cells[2], cells[3] = yesNo(x.ReadsCurrent), yesNo(x.CurrentReads), yesNo(x.SameBytes)
		}
		if st.Encode == nil {
			cells[2], cells[3], cells[4] = "-", "-", "-"
		}
		g.Add(cells...)
	}
	return render.NewSection("Beside "+s.Result.Current, g.Between(nil, render.Note("Whether each codec reads what the current one writes, "+
		"and the reverse; writes the very same bytes"+spaces+"; writes the same bytes in every run; and decodes into values "+
		"that point into the input. A dash was not tried."))...)
}

func yesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}
