package gomodule

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// goFlags are the words of GOFLAGS, without their quotes.
type goFlags []string

// The go command takes quotes only around a whole word, and knows no escapes.
var flagWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

func parseFlags(text string) (flags goFlags) {
	for _, m := range flagWord.FindAllStringSubmatch(text, -1) {
		flags = append(flags, m[1]+m[2]+m[3])
	}
	return flags
}

// Flag returns the value that a flag has in GOFLAGS, or "".
func Flag(goflags, name string) string { return parseFlags(goflags).get(name) }

func (f goFlags) String() string {
	words := slices.Clone(f)
	for i, word := range words {
		switch {
		case !strings.ContainsAny(word, " \t\r\n"):
		case strings.Contains(word, "'"):
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + word + "'"
		}
	}
	return strings.Join(words, " ")
}

func splitFlag(word string) (name, value string) {
	name, value, _ = strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name, value
}

// get returns a flag's last value, which is the one that counts.
func (f goFlags) get(name string) string {
	for _, word := range slices.Backward(f) {
		if n, value := splitFlag(word); n == name {
			return value
		}
	}
	return ""
}

func (f goFlags) without(names ...string) goFlags {
	return slices.DeleteFunc(slices.Clone(f), func(word string) bool {
		name, _ := splitFlag(word)
		return slices.Contains(names, name)
	})
}

func (f goFlags) with(name, value string) goFlags { return append(f.without(name), "-"+name+"="+value) }

// portable drops the flags that describe one module. With -trimpath, what one run compiled
// serves the next, although its folder has another name.
func (f goFlags) portable() goFlags {
	return f.withAbsolutePaths("").without("modfile", "overlay").with("mod", "readonly").with("buildvcs", "false").with("trimpath", "true")
}

// withAbsolutePaths lets the flags hold in any folder. A relative path is taken from the
// working directory, as the user's own go command would take it, or else from root.
func (f goFlags) withAbsolutePaths(root string) goFlags {
	for _, name := range []string{"modfile", "overlay", "pgo"} {
		value := f.get(name)
		if value == "" || name == "pgo" && (value == "auto" || value == "off") {
			continue
		}
		f = f.with(name, locate(root, value))
	}
	return f
}

func locate(root, name string) string {
	if _, err := os.Stat(name); err == nil {
		if absolute, err := filepath.Abs(name); err == nil {
			return absolute
		}
	}
	return resolve(root, name)
}
