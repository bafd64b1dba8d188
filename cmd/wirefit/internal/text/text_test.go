package text

import (
	"strings"
	"testing"
)

func TestClip(t *testing.T) {
	for _, test := range []struct {
		in      string
		columns int
		want    string
	}{
		{"", 0, ""},
		{"abcd", 4, "abcd"},
		{"abcde", 4, "abc…"},
		{"日本語", 6, "日本語"},
		{"日本語", 4, "日…"},
		{"e\u0301e\u0301e\u0301", 2, "e\u0301…"},
		{strings.Repeat("\x00", 1000), 2, strings.Repeat("\x00", 16) + "…"},
		{"e" + strings.Repeat("\u0301", 1000), 2, "e" + strings.Repeat("\u0301", 7) + "…"},
	} {
		if got := Clip(test.in, test.columns); got != test.want {
			t.Errorf("Clip(%.40q, %d) = %q, want %q", test.in, test.columns, got, test.want)
		}
	}
}

func TestWording(t *testing.T) {
	for _, test := range [][2]string{
		{Escape("a\x1b[31m\n\u202e\xffé"), `a\x1b[31m\n\u202e\xffé`},
		{FileName("mes données.json"), "mes données.json"},
		{FileName("a\nb"), `"a\nb"`},
		{Count(1, "file"), "1 file"},
		{Count(1_002_003, "file"), "1,002,003 files"},
		{List([]string{"a", "b"}, 2), "a, b"},
		{List([]string{"a", "b", "c", "d"}, 2), "a, b and 2 more"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
