package records

import (
	"strings"
	"testing"
)

func TestStreamGivesWhatLoadDoesAndAgain(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, text := range []string{"{\"a\": 1}\n{}", "[]\n[{},{\"a\":1}]\n[]", "[]\n[]", "\"title\"\n{}\noops\n{}"} {
		options := Options{SkipBad: true, Stdin: strings.NewReader(text)}
		set, err := Load(t.Context(), []string{"-"}, options)
		if err != nil {
			t.Fatal(err)
		}
		var want string
		for _, m := range set.Messages {
			want += string(m) + "\n"
		}
		options.Stdin = strings.NewReader(text)
		stream := Stream{Paths: []string{"-"}, Options: options}
		for reading := range 2 {
			var got string
			err := stream.Each(t.Context(), func(m []byte) error { got += string(m) + "\n"; return nil })
			if err != nil || got != want || stream.Total != set.Total || strings.Join(stream.Notes, "") != strings.Join(set.Notes, "") {
				t.Errorf("%q, reading %d: %q, %d, %q, %v; want %q, %q", text, reading, got, stream.Total, stream.Notes, err, want, set.Notes)
			}
		}
		stream.Close()
	}
}
