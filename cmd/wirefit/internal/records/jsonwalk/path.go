package jsonwalk

import (
	"fmt"
	"regexp"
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
	var steps []string
	for rest := afterRoot(path); rest != ""; {
		step, size := firstStep(rest)
		if size == 0 {
			return nil, fmt.Errorf(`%q is not a path such as $.items[].tags, $.hosts.*.labels or $["a.b"]`, path)
		}
		steps, rest = append(steps, step), rest[size:]
	}
	return steps, nil
}

func afterRoot(path string) string {
	switch {
	case path == Root || strings.HasPrefix(path, Root+".") || strings.HasPrefix(path, Root+"["):
		return path[len(Root):]
	case !strings.HasPrefix(path, ".") && !strings.HasPrefix(path, "["):
		return "." + path
	}
	return path
}

var indexStep = regexp.MustCompile(`^\[(\d{1,9})\]`)

// Locate returns the steps of a path that leads to one value within a message, as in
// $.items[0].price: a string for each key, and an int for each index.
func Locate(path string) ([]any, error) {
	const example = `$.items[0].price or $["a.b"]`
	var steps []any
	for rest := afterRoot(path); rest != ""; {
		if match := indexStep.FindStringSubmatch(rest); match != nil {
			index, _ := strconv.Atoi(match[1]) // nine digits fit
			steps, rest = append(steps, index), rest[len(match[0]):]
			continue
		}
		step, size := firstStep(rest)
		switch {
		case size == 0:
			return nil, fmt.Errorf("%q is not a path such as %s", path, example)
		case step == Element || step == AnyKey:
			return nil, fmt.Errorf("%q leads to many values; name one, as in %s", path, example)
		}
		key := step[1:]
		if step[0] == '[' {
			key, _ = strconv.Unquote(step[1 : len(step)-1]) // KeyStep quoted it
		}
		steps, rest = append(steps, key), rest[size:]
	}
	if steps == nil {
		return nil, fmt.Errorf("%q is the whole message; name a value, as in %s", path, example)
	}
	return steps, nil
}

// Spell is the inverse of [Locate].
func Spell(steps []any) string {
	var path strings.Builder
	path.WriteString(Root)
	for _, step := range steps {
		if key, ok := step.(string); ok {
			path.WriteString(KeyStep(key))
		} else {
			fmt.Fprintf(&path, "[%d]", step)
		}
	}
	return path.String()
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

// StepMatches reports whether pattern, which may be AnyKey, matches step.
func StepMatches(pattern, step string) bool {
	return pattern == step || pattern == AnyKey && step != Element
}
