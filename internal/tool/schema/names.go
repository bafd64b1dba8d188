package schema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	word        = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{Nd}]+|\p{Lu}+`)
	initialisms = strings.Fields(`API ARN AWS CIDR CPU CSI CSS CSV DB DNS FS GCE GID GPU GRPC GUID HTML HTTP HTTPS ID IO IP IPv4 IPv6
		ISCSI JSON JWT NFS OS PDF PEM PID RPC SHA SKU SQL SSH SSL TCP TLS TTL UDP UI UID URI URL UTC UUID VM XML`)
)

// spellable reports whether a struct tag can name key for every JSON library.
func spellable(key string) bool {
	return key != "" && key != "-" && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// words splits a key into the capitalised words of a Go name.
func words(key string) []string {
	if len(key) > 1 && unicode.IsDigit(rune(key[1])) {
		if sign, ok := map[byte]string{'+': "plus", '-': "minus"}[key[0]]; ok {
			key = sign + key[1:]
		}
	}
	parts := word.FindAllString(key, -1)
	for i, w := range parts {
		parts[i] = capitalise(w)
	}
	return parts
}

func capitalise(w string) string {
	for _, suffix := range []string{"", "s"} {
		for _, known := range initialisms {
			if strings.EqualFold(w, known+suffix) {
				return known + suffix
			}
		}
	}
	runes := []rune(w)
	return string(unicode.ToUpper(runes[0])) + string(runes[1:])
}

func exported(parts []string, fallback string) string {
	name := strings.Join(parts, "")
	switch {
	case name == "":
		return fallback
	case !unicode.IsUpper([]rune(name)[0]):
		return "X" + name
	}
	return name
}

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
		names[m.key] = taken.claim(exported(words(m.key), "Field"))
	}
	return names
}
