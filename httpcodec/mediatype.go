package httpcodec

import (
	"iter"
	"strconv"
	"strings"
)

// A mediaType is a Content-Type, or one entry of an Accept header. Package mime
// would allocate a map for each, and refuses some that old clients send.
type mediaType struct {
	name    string // type/subtype, in lower case
	charset string // in lower case
	q       float64
	foreign bool // its parameters say that it is not one bare Protobuf message of a known version
}

// parseMediaType reports false for a malformed name or weight. It skips the parameters
// that it does not know.
func parseMediaType(text string) (m mediaType, ok bool) {
	name, parameters, _ := strings.Cut(text, ";")
	name = trimSpace(name)
	kind, subtype, _ := strings.Cut(name, "/")
	if !isToken(kind) || !isToken(subtype) {
		return m, false
	}
	m = mediaType{name: strings.ToLower(name), q: 1}
	for parameter := range split(parameters, ';') {
		key, value, _ := strings.Cut(strings.ToLower(parameter), "=")
		value = strings.Trim(value, "\" \t")
		switch trimSpace(key) {
		case "q":
			if m.q, ok = parseWeight(value); !ok {
				return mediaType{}, false
			}
		case "charset":
			m.charset = value
		case "encoding": // Prometheus asks for "delimited" or "text"
			m.foreign = m.foreign || value != protobufEncoding(m.name)
		case "version": // RFC 9996
			m.foreign = m.foreign || value != "1"
		case "delimited":
			m.foreign = m.foreign || value == "true"
		}
	}
	return m, true
}

// protobufEncoding returns the only value that RFC 9996 allows for the parameter encoding.
func protobufEncoding(name string) string {
	if namesProtojson(name) {
		return "json"
	}
	return "binary"
}

// parseWeight takes any decimal from 0 to 1, which is more than RFC 9110 allows:
// Java's HttpURLConnection sends q=.2.
func parseWeight(text string) (float64, bool) {
	q, err := strconv.ParseFloat(text, 64)
	return q, err == nil && q <= 1 && strings.Trim(text, ".0123456789") == ""
}

// elements yields the members of a header's list, over all of its lines.
func elements(lines []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range lines {
			for element := range split(line, ',') {
				if !yield(element) {
					return
				}
			}
		}
	}
}

// split yields the trimmed parts of text that are not empty. A separator within
// a quoted string does not count.
func split(text string, separator byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := indexUnquoted(text, separator)
			if part := trimSpace(text[:end]); part != "" && !yield(part) {
				return
			}
			text = text[min(end+1, len(text)):]
		}
	}
}

// indexUnquoted returns the length of text if it has no such separator.
func indexUnquoted(text string, separator byte) int {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == separator && !quoted:
			return i
		case b == '"':
			quoted = !quoted
		case b == '\\' && quoted:
			i++
		}
	}
	return len(text)
}

func trimSpace(text string) string { return strings.Trim(text, " \t") }

// isToken is RFC 9110, section 5.6.2.
func isToken(text string) bool {
	for _, b := range []byte(text) {
		alphanumeric := 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
		if !alphanumeric && strings.IndexByte("!#$%&'*+-.^_`|~", b) < 0 {
			return false
		}
	}
	return text != ""
}
