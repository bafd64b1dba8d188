package run

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// maxExamples bounds the changes that are reported for one codec on one workload.
const maxExamples = 50

func compare(before, after []byte) []result.Change { return changesOf(jsondiff.Compare(before, after)) }

// compareText also reports harmless changes, but only in a run on a user's data.
func (s *session) compareText(before, after []byte) []result.Change {
	if s.Current == "" {
		return compare(before, after)
	}
	return changesOf(jsondiff.CompareText(before, after))
}

// changesOf treats output that is not JSON as one more change.
func changesOf(differences []jsondiff.Change, err error) []result.Change {
	if err != nil {
		return []result.Change{{Path: "$", Kind: result.Value, After: text.Clip(err.Error(), excerptColumns)}}
	}
	var changes []result.Change
	for _, d := range differences {
		kind := result.Kind(loss.KindOf(d))
		if d.Kind == jsondiff.Order {
			kind = result.Order
		}
		changes = append(changes, result.Change{Path: d.Path, Kind: kind, Before: d.Before, After: d.After})
	}
	return changes
}

// findings collects every change, with the index of its message.
type findings []finding

type finding struct {
	result.Change
	message int
}

func (f *findings) add(w Workload, message int, operation string, changes []result.Change) {
	for _, c := range changes {
		c.Where, c.Operation = w.locate(message), operation
		*f = append(*f, finding{c, message})
	}
}

// addProblems adds the messages that a process refused or crashed on.
func (f *findings) addProblems(w Workload, operation string, resp response) {
	add := func(message int, kind result.Kind, words string) {
		f.add(w, min(message, w.count()-1), operation, []result.Change{{Path: "$", Kind: kind, After: text.Clip(words, excerptColumns)}})
	}
	for i, out := range resp.outputs {
		if out.Panicked {
			add(i, result.Crash, out.Problem)
		} else if out.Problem != "" {
			add(i, result.Refusal, out.Problem)
		}
	}
	if resp.crash != nil {
		add(len(resp.outputs), result.Crash, resp.crash.Error())
	} else if resp.Error != "" {
		add(len(resp.outputs), result.Refusal, resp.Error)
	}
}

// harmful reports whether some message no longer means the same.
func (f findings) harmful() bool {
	return slices.ContainsFunc(f, func(c finding) bool { return !c.Kind.Harmless() })
}

// result counts the messages for each path and kind. General, if set, merges the paths that
// differ only in the keys of a map.
func (f findings) result(general func(path string) string) result.Findings {
	type site struct {
		path string
		kind result.Kind
	}
	type visit struct {
		site
		message int
	}
	var examples []result.Change
	sites, visited, harmed := map[site]int{}, map[visit]bool{}, map[int]bool{}
	for _, c := range f {
		if general != nil {
			c.Path = general(c.Path)
		}
		at := site{c.Path, c.Kind}
		if _, known := sites[at]; !known {
			sites[at], examples = len(examples), append(examples, c.Change)
		}
		if !visited[visit{at, c.message}] {
			visited[visit{at, c.message}] = true
			examples[sites[at]].Count++
		}
		if !c.Kind.Harmless() {
			harmed[c.message] = true
		}
	}
	slices.SortStableFunc(examples, func(a, b result.Change) int {
		return cmp.Or(a.Kind.Compare(b.Kind), b.Count-a.Count)
	})
	shown := examples[:0]
	for _, c := range examples {
		if len(shown) < maxExamples || c.Kind != shown[len(shown)-1].Kind { // the verdict must know of every kind
			shown = append(shown, c)
		}
	}
	return result.Findings{Messages: len(harmed), Examples: shown, More: len(examples) - len(shown)}
}

// excerptColumns limits text that may quote a whole message.
const excerptColumns = 200
