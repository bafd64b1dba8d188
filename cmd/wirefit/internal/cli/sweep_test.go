package cli

import (
	"strings"
	"testing"
)

func TestSweepMistakes(t *testing.T) {
	for _, test := range []struct{ args, stdin, want string }{
		{"sweep deep", "", `unknown dimension "deep"; the dimensions are depth, fields,`},
		{"sweep --format xml", "", `unknown format "xml"`},
		{"sweep --format proto --codecs goccy", "", "goccy is not available in this run"},
		{"sweep --benchstat out.txt", "", "for the figures of sweep use --csv"},
		{"sweep --json --csv -", "", "cannot share standard output"},
		{"sweep --save absent/sweep.json", "", "absent"},
		{"report -", `{"kind":"sweep","version":2}`, "is a result of sweep in version 2"},
		{"report -", `{"kind":"sweep","version":1}`, "is damaged: it has no dimension"},
	} {
		code, stdout, stderr := run(t.Context(), strings.NewReader(test.stdin), test.args)
		if code != exitUsage || stdout != "" || !strings.Contains(stderr, test.want) {
			t.Errorf("%s: exit %d with %q and %q, want %q", test.args, code, stdout, stderr, test.want)
		}
	}
}
