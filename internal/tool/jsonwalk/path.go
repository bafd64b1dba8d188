package jsonwalk

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A path is Root followed by steps, as in $.items[].price. A step is Element,
// AnyKey or the result of KeyStep.
const (
	Root    = "$"
	Element = "[]" // every element of an array
	AnyKey  = ".*" // every value of a map
)

// KeyStep returns the step to an object's key: .key where that is unambiguous
// and ["key"] otherwise. It holds no control character, whatever the key.
func KeyStep(key string) string {
	if key == "" || strings.ContainsFunc(key, needsQuotes) {
		return "[" + strconv.Quote(key) + "]"
	}
	return "." + key
}

func needsQuotes(r rune) bool {
	return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// SplitPath returns the steps of a path, each in its canonical spelling. As
// people type paths, the leading "$." may be left out.
func SplitPath(path string) ([]string, error) {
	rest := path
	switch {
	case path == Root || strings.HasPrefix(path, Root+".") || strings.HasPrefix(path, Root+"["):
		rest = path[len(Root):]
	case !strings.HasPrefix(path, ".") && !strings.HasPrefix(path, "["):
		rest = "." + path
	}
	var steps []string
	for rest != "" {
		step, size := firstStep(rest)
		if size == 0 {
			return nil, fmt.Errorf(`%q is not a path such as $.items[].tags, $.hosts.*.labels or $["a.b"]`, path)
		}
		steps, rest = append(steps, step), rest[size:]
	}
	return steps, nil
}

// firstStep returns the step that s starts with and its length in s, which
// is zero if there is none.
func firstStep(s string) (step string, size int) {
	switch {
	case strings.HasPrefix(s, Element):
		return Element, len(Element)
	case strings.HasPrefix(s, `["`):
		quoted, err := strconv.QuotedPrefix(s[1:])
		if err != nil || !strings.HasPrefix(s[1+len(quoted):], "]") {
			return "", 0
		}
		key, _ := strconv.Unquote(quoted) // checked by QuotedPrefix
		return KeyStep(key), len(quoted) + 2
	case s[0] != '.':
		return "", 0
	}
	key := s[1:]
	if end := strings.IndexAny(key, ".["); end >= 0 {
		key = key[:end]
	}
	switch key {
	case "":
		return "", 0
	case "*":
		return AnyKey, len(AnyKey)
	}
	return KeyStep(key), 1 + len(key)
}

// StepMatches reports whether pattern, which may be AnyKey, stands for step.
func StepMatches(pattern, step string) bool {
	return pattern == step || pattern == AnyKey && step != Element
}
