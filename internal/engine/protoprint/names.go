package proto

import (
	"fmt"
	"strings"
)

// A scope hands out names that differ by more than case and underscores, as
// protoc demands of fields for the sake of their JSON names.
type scope map[string]bool

func (s scope) claim(want string) string {
	name := want
	for n := 2; ; n++ {
		if key := strings.ToLower(strings.ReplaceAll(name, "_", "")); !s[key] {
			s[key] = true
			return name
		}
		name = fmt.Sprint(want, n)
	}
}

// words splits a Go name into its ASCII words, as in User, ID, HTTP, Line2 and
// IDs. The fallback comes first if they would not start with a letter.
func words(name, fallback string) []string {
	name, _, _ = strings.Cut(name, "[") // the arguments of a generic type
	upper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	lower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	var spaced []byte
	for i := range len(name) {
		plural := strings.HasPrefix(name[i+1:], "s") && !lower(i+2)
		if upper(i) && i > 0 && (!upper(i-1) || lower(i+1) && !plural) {
			spaced = append(spaced, ' ')
		}
		if upper(i) || lower(i) || name[i]-'0' <= 9 {
			spaced = append(spaced, name[i])
		} else {
			spaced = append(spaced, ' ')
		}
	}
	found := strings.Fields(string(spaced))
	if len(found) == 0 || found[0][0] <= '9' {
		found = append([]string{fallback}, found...)
	}
	return found
}

func fieldName(name string) string { return strings.ToLower(strings.Join(words(name, "field"), "_")) }

func typeName(name string) string {
	var joined strings.Builder
	for _, w := range words(name, "message") {
		joined.WriteString(strings.ToUpper(w[:1]) + w[1:])
	}
	return joined.String()
}
