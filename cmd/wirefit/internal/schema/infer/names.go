package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

func singular(noun string) string {
	for _, e := range [][2]string{
		{"sses", "ss"}, {"uses", "us"}, {"iases", "ias"}, {"nches", "nch"}, {"tches", "tch"}, {"xes", "x"}, {"ies", "y"},
		{"children", "child"}, {"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""},
	} {
		if stem, ok := strings.CutSuffix(noun, e[0]); ok && stem+e[1] != "" {
			return stem + e[1]
		}
	}
	return noun
}

// A namespace hands out each name once.
type namespace map[string]int

func (n namespace) claim(name string) string {
	if n[name]++; n[name] == 1 {
		return name
	}
	return n.claim(name + strconv.Itoa(n[name]))
}

// fieldNames names in the order of the sorted keys, so that a name does not
// depend on which sample came first.
func fieldNames(r *record) map[string]string {
	// Code generators add these methods, and a field cannot share a name with one.
	taken := namespace{
		"MarshalJSON": 1, "UnmarshalJSON": 1, "MarshalEasyJSON": 1, "UnmarshalEasyJSON": 1,
		"MarshalMsg": 1, "UnmarshalMsg": 1, "Msgsize": 1,
	}
	names := map[string]string{}
	for _, m := range slices.SortedFunc(slices.Values(r.members), func(a, b *member) int { return strings.Compare(a.key, b.key) }) {
		names[m.key] = taken.claim(naming.Exported(naming.Words(m.key), "Field"))
	}
	return names
}
