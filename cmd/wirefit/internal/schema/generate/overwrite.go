package generate

import "regexp"

// numbered matches a field of a .proto file up to its number, or the type and tags of a Go field.
var numbered = regexp.MustCompile(`[\w.>]+[ \t]+\w+[ \t]*=[ \t]*\d+|\S+[ \t]+.json:".*protobuf:"\d+[^"]*".`)

var spaces = regexp.MustCompile(`[ \t]+`)

// Renumbers returns a numbered field of an earlier file, in Go or Protobuf, that the result
// does not have as it stands there. It is empty if there is none.
func (r *Result) Renumbers(earlier string) string {
	kept := map[string]int{}
	for _, field := range numbered.FindAllString(string(r.Text), -1) {
		kept[spaces.ReplaceAllString(field, "")]++
	}
	for _, field := range numbered.FindAllString(earlier, -1) {
		bare := spaces.ReplaceAllString(field, "")
		if kept[bare]--; kept[bare] < 0 {
			return field
		}
	}
	return ""
}
