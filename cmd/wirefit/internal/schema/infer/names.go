package infer

import (
	"strconv"
	"strings"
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
