package enginetest

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

var (
	awkwardKeys = []string{
		`"a"`, `"b"`, `"A"`, `"a_b"`, `"aB"`, `"1"`, `"2"`, `""`, `"-"`, `"a,b"`, `"名"`, `"[x]"`, `"value"`, `"values"`, `"message"`,
		`"Message"`, `"time"`, `"string"`, `"a_list"`, `"a_entry"`, `"timestamp"`, `"google"`, `"*/\n"`, `"a.example.com"`,
	}
	awkwardScalars = []string{
		`null`, `null`, `true`, `false`, `0`, `1`, `-1`, `-0`, `1.5`, `1.0`, `1e2`, `1e400`, `9007199254740993`, `18446744073709551615`,
		`0.1234567890123456789012`, `""`, `"x"`, `"1"`, `"\ud800"`, `"2020-01-02T03:04:05Z"`, `"0001-01-01T00:00:00Z"`,
		`"0000-01-01T00:00:00Z"`, `"1970-01-01T00:00:00Z"`, `"2020-01-02T03:04:05.10+02:00"`,
	}
)

// Messages makes JSON messages of a fuzzer's input: its lines that are JSON. Few
// mutations leave any, so otherwise each byte chooses a key or a value, nested at
// most four deep.
func Messages(input string) (messages []string) {
	input = input[:min(len(input), 1000)]
	for line := range strings.SplitSeq(input, "\n") {
		if json.Valid([]byte(line)) && utf8.ValidString(line) {
			messages = append(messages, line)
		}
	}
	if messages == nil {
		for c := choices(input); c != ""; {
			messages = append(messages, c.value(4))
		}
	}
	return messages
}

type choices string

func (c *choices) next() int {
	if *c == "" {
		return 0
	}
	n := int((*c)[0])
	*c = (*c)[1:]
	return n
}

func (c *choices) value(depth int) string {
	n := c.next()
	if n < 128 || depth == 0 {
		return awkwardScalars[n%len(awkwardScalars)]
	}
	object, parts := n >= 176, make([]string, n%4)
	for i := range parts {
		if object {
			parts[i] = awkwardKeys[c.next()%len(awkwardKeys)] + ":"
		}
		parts[i] += c.value(depth - 1)
	}
	if object {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}
