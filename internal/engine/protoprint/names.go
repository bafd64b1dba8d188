package protoprint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Scope hands out names that differ by more than case and underscores, which protoc
// requires of fields because of their JSON names. Such names are distinct in Go too.
type Scope map[string]bool

// NewScope returns a Scope in which the given names are taken.
func NewScope(taken ...string) Scope {
	s := Scope{}
	for _, name := range taken {
		s[fold(name)] = true
	}
	return s
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Claim takes the wanted name, with a number after it if it is not free.
func (s Scope) Claim(want string) string {
	name := want
	for n := 2; s[fold(name)]; n++ {
		name = want + strconv.Itoa(n)
	}
	s[fold(name)] = true
	return name
}

// ClaimValues returns the values of an enum, given constants with their Go names. Each name
// starts with the enum's, since Protobuf has the values of all enums in one scope. Zero comes
// first, and is added if no constant has it.
func (s Scope) ClaimValues(enum string, constants []EnumValue) []EnumValue {
	values := slices.Clone(constants)
	if !slices.ContainsFunc(values, func(v EnumValue) bool { return v.Number == 0 }) {
		values = append(values, EnumValue{Name: "Unspecified"})
	}
	slices.SortStableFunc(values, func(a, b EnumValue) int { return cmp.Compare(uint32(a.Number), uint32(b.Number)) })
	prefix := strings.ToUpper(FieldName(enum)) + "_"
	for i, v := range values {
		values[i].Name = s.Claim(prefix + strings.TrimPrefix(strings.ToUpper(FieldName(v.Name)), prefix))
	}
	return values
}

// Words splits a Go name into its ASCII words, as in User, ID, HTTP, Line2 and IDs.
func Words(name string) []string {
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
	return strings.Fields(string(spaced))
}

// startWithLetter puts fallback before words that would not start with a letter.
func startWithLetter(words []string, fallback string) []string {
	if len(words) == 0 || words[0][0] <= '9' {
		return append([]string{fallback}, words...)
	}
	return words
}

// FieldName returns the Protobuf name of a Go field, such as user_id.
func FieldName(goName string) string { return JoinFieldName(Words(goName)) }

// JoinFieldName returns the name of a field that is made of the given ASCII words.
func JoinFieldName(words []string) string {
	return strings.ToLower(strings.Join(startWithLetter(words, "field"), "_"))
}

// TypeName returns the Protobuf name of a Go type, such as OrderLine.
func TypeName(goName string) string {
	var joined strings.Builder
	for _, w := range startWithLetter(Words(goName), "message") {
		joined.WriteString(strings.ToUpper(w[:1]) + w[1:])
	}
	return joined.String()
}

// DefaultJSONName returns the JSON name that protoc gives a field.
func DefaultJSONName(name string) string {
	parts := strings.Split(name, "_")
	for i, part := range parts[1:] {
		if part != "" {
			parts[i+1] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "")
}
