package text

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./,:=+@%-]+$`)

// ShellWords joins words so that a POSIX shell reads them back as they are.
func ShellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
