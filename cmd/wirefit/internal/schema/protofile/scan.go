package protofile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bufbuild/protocompile/experimental/source"
)

// These are matched together, since neither starts within the other.
const (
	commentPattern = `//.*|/\*(?s:.*?)\*/`
	stringPattern  = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
)

var (
	commentOrString = regexp.MustCompile(commentPattern + "|" + stringPattern)
	headerStatement = regexp.MustCompile(commentPattern + "|" + stringPattern +
		`|\bpackage\s+([\w.]+)\s*;|\bimport\s*(?:public|weak|option)?\s*["']([^"'\n]+)["']`)
)

// Comments returns where each comment of a text starts and ends.
func Comments(text string) [][]int {
	return slices.DeleteFunc(commentOrString.FindAllStringIndex(text, -1), func(at []int) bool { return text[at[0]] != '/' })
}

// Header returns the package and the imports of a text, which need not be valid.
func Header(text string) (pkg string, imports []string) {
	for _, match := range headerStatement.FindAllStringSubmatch(text, -1) {
		if pkg = cmp.Or(pkg, match[1]); match[2] != "" {
			imports = append(imports, match[2])
		}
	}
	return pkg, imports
}

// withValidComments replaces what is not UTF-8 in comments, where protoc allows any encoding.
func withValidComments(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return commentOrString.ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '/' {
			return strings.ToValidUTF8(token, "\uFFFD")
		}
		return token
	})
}

// maxNesting is far more brackets than protoc allows. Millions would overflow the parser's stack.
const maxNesting = 1000

// checkText finds the mistakes that the parser would give no place or no cause.
func checkText(file *source.File) error {
	text, depth := file.Text(), 0
	skipped := commentOrString.FindAllStringIndex(text, -1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		var err error
		switch {
		case len(skipped) > 0 && skipped[0][0] == i:
			size, skipped = skipped[0][1]-i, skipped[1:]
		case strings.ContainsRune("{[(<", r):
			if depth++; depth > maxNesting {
				err = fmt.Errorf("brackets nest more than %d deep", maxNesting)
			}
		case strings.ContainsRune("}])>", r):
			depth = max(depth-1, 0)
		case r == utf8.RuneError && size == 1:
			err = fmt.Errorf("the byte %#x is not UTF-8", text[i])
		case unicode.IsControl(r) && !unicode.IsSpace(r):
			err = fmt.Errorf("unexpected control character %U", r)
		case r >= utf8.RuneSelf && (i > 0 || r != '\uFEFF'):
			err = fmt.Errorf("unexpected character %#U; only strings and comments may go beyond ASCII", r)
		}
		if err != nil {
			return placeAt(file.Span(i, i+size), err)
		}
		i += size
	}
	return nil
}
