package generate

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// numbered matches a field of a .proto file up to its number, or the type and tags of a Go field.
var numbered = regexp.MustCompile(`[\w.>]+[ \t]+\w+[ \t]*=[ \t]*\d+|\S+[ \t]+.json:".*protobuf:"\d+[^"]*".`)

var spaces = regexp.MustCompile(`[ \t]+`)

// CheckOverwrite returns an error if saving the result at path would destroy the user's own
// edits, or change the numbers under which messages may be stored.
func (r *Request) CheckOverwrite(ctx context.Context, path string, result *Result) error {
	if result.LeftOut != nil && files.Same(path, r.Previous) {
		return fmt.Errorf("%s would lose %s; write to another file, and merge the two", path, strings.Join(result.LeftOut, ", "))
	}
	if info, _ := os.Stat(path); info == nil || !info.Mode().IsRegular() || r.Previous != "" || r.Proto != "" {
		return nil
	}
	before, _ := protofile.ReadSource(ctx, path, nil) // a file that is not text has no numbers
	if field := result.changedField(before); field != "" {
		return fmt.Errorf("%s has the field %s, which the new schema does not keep, so stored messages could be misread; "+
			"give their .proto file as --previous, or remove %[1]s to start anew", path, field)
	}
	return nil
}

// changedField returns a numbered field of an earlier file, in Go or Protobuf, that the result
// does not have unchanged. It returns "" if there is none.
func (r *Result) changedField(earlier string) string {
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
