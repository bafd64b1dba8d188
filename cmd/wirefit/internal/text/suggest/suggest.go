// Package suggest finds the name that a user meant, and words the error.
package suggest

import (
	"fmt"
	"slices"
	"strings"
)

// Unknown is the error for a name that is none of the known ones. The kind is a noun, such
// as "codec", whose plural ends in s.
func Unknown(kind, typed string, known []string) error {
	joint := "; the"
	if hint := Hint(typed, known); hint != "" {
		joint = hint + " The"
	}
	return fmt.Errorf("unknown %s %q%s %[1]ss are %[4]s", kind, typed, joint, strings.Join(known, ", "))
}

// Hint ends a sentence with "; did you mean a or b?", and is empty if no name is near.
func Hint(typed string, known []string) string { return Ask(Near(typed, known)...) }

// MatchQualified returns the names, such as shop.Order, that the user may mean: the one that
// was typed in full, or else all that end in the typed parts.
func MatchQualified(typed string, known []string) (matches []string) {
	for _, name := range known {
		if name == strings.TrimPrefix(typed, ".") {
			return []string{name}
		}
		if strings.HasSuffix(name, "."+typed) {
			matches = append(matches, name)
		}
	}
	return matches
}

// HintQualified is [Hint] for names such as shop.Order, of which the user may type the end.
func HintQualified(typed string, known []string) string {
	var ends []string
	for _, name := range known {
		parts := strings.Split(name, ".")
		if end := strings.Join(parts[max(0, len(parts)-1-strings.Count(typed, ".")):], "."); !slices.Contains(ends, end) {
			ends = append(ends, end)
		}
	}
	return Hint(typed, ends)
}

// Ask is [Hint] for names that are already chosen.
func Ask(names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(names, " or ") + "?"
}

// Near returns the few names that typed may be a slip for, whatever its case: first those
// that the fewest edits lead to, and then those that hold it or that it starts with.
func Near(typed string, known []string) []string {
	const most, leastPart = 3, 3
	typed = strings.ToLower(typed)
	fewest := min(len(typed)/3, 2) // more would turn any short word into any other
	var slips, wholes []string
	for _, name := range known {
		lower := strings.ToLower(name)
		switch edits := distance(typed, lower); {
		case edits < fewest:
			slips, fewest = []string{name}, edits
		case edits == fewest:
			slips = append(slips, name)
		}
		if min(len(typed), len(lower)) >= leastPart && (strings.Contains(lower, typed) || strings.HasPrefix(typed, lower)) {
			wholes = append(wholes, name)
		}
	}
	near := slices.Concat(slips, slices.DeleteFunc(wholes, func(name string) bool { return slices.Contains(slips, name) }))
	return near[:min(len(near), most)]
}

// distance counts the bytes to add, drop, change or swap with their neighbour.
func distance(a, b string) int {
	before, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, row[j]+1, last[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
		before, last, row = last, row, before
	}
	return last[len(b)]
}
