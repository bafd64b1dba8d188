package files

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadText(t *testing.T) {
	for in, want := range map[string]string{
		"\ufeffa\r\nb\r":                        "a\nb\n",
		"\xff\xfea\x00\r\x00\n\x00":             "a\n",
		"\xfe\xff\xd8\x3d\xde\x00\xff\xfd":      "😀\ufffd",
		"a\x00b\x00":                            "ab",
		"\xff\xfea\x00\n\x00\x3d\xd8b\x00":      "line 2: the UTF-16 text is damaged; save it as UTF-8",
		"\xff\xfea\x00b":                        "line 1: the UTF-16 text is damaged; save it as UTF-8",
		"\xff\xfe\x00\x00a\x00\x00\x00":         "it is UTF-32 text; save it as UTF-8",
		strings.Repeat("a", 1<<20) + "and more": "the text is larger than the limit of 1 MiB",
	} {
		got, err := ReadText(strings.NewReader(in), 1<<20)
		if err != nil {
			got = fmt.Sprint(err)
		}
		if got != want {
			t.Errorf("%.40q: got %.80q, want %q", in, got, want)
		}
	}
}
