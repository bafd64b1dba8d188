package records

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func transcript(t *testing.T, text string, o Options, slow bool) (lines []string) {
	r := newJSONReader(t.Context(), strings.NewReader(text), "in", o)
	r.slow = slow
	for {
		message, origin, err := r.Next()
		if err != nil {
			return append(lines, fmt.Sprint(err, r.Stats().Skipped, r.Stats().FirstBad))
		}
		lines = append(lines, fmt.Sprint(origin, string(message)))
	}
}

func TestFastPathMatchesSlowPath(t *testing.T) {
	for _, good := range []string{
		"{\"a\":[1,{\"名字\":\"é \\\" \\\\\"}],\"b\":{}} {\"c\":[]}\n{\"d\":[true]}\n",
		"  [ {\"größe\": [1,\r\n2\r]  , \"b\" : {\n\"名\": \"x y\"\n}},\n\t{\"c\": [ ]} ]\n",
	} {
		for at := range len(good) {
			for _, damage := range []string{"", "{", "]", ",", "\"", "\n", "\xff", "x"} {
				for _, text := range []string{good[:at] + damage, good[:at] + damage + good[at+1:]} {
					for _, o := range []Options{{}, {SkipBad: true}, {Whole: true}} {
						got := transcript(t, text, o, false)
						if want := transcript(t, text, o, true); !slices.Equal(got, want) {
							t.Fatalf("%q with %+v:\n got %q\nwant %q", text, o, got, want)
						}
					}
				}
			}
		}
	}
}
