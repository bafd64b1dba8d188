// Package rendertest helps to test the views of the commands.
package rendertest

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Hostile is text that a terminal would obey or hide.
const Hostile = "\x1b[2J\r\n\u009b\u202e\xff名字"

// Awkward is text that every format would take for something else.
const Awkward = "=cmd|' /C'!A0 `tick` ``` \"q\" *b* [l](x) </script></style><img src=x onerror=\"document.title='run'\"> &amp; " + Hostile

// Output returns what a report writes.
func Output(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// Terminal renders without colour, and checks that the text suits a terminal.
func Terminal(t *testing.T, write func(io.Writer, bool) error) string {
	t.Helper()
	output := Output(t, func(w io.Writer) error { return write(w, false) })
	CheckPrintable(t, output)
	for line := range strings.Lines(output) {
		if w := text.Width(line); w > render.Width {
			t.Errorf("%d columns: %s", w, line)
		}
	}
	return output
}

// CheckPrintable fails if a terminal would obey or hide any of the output.
func CheckPrintable(t *testing.T, output string) {
	t.Helper()
	if i := strings.IndexFunc(output, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }); i >= 0 {
		t.Errorf("unprintable text: %.20q", output[i:])
	}
}

// CheckGolden compares with a file in testdata, which the flag -update rewrites.
func CheckGolden(t *testing.T, name, got string) {
	t.Helper()
	golden := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || got != string(want) {
		t.Errorf("the report differs from %s (%v); -update rewrites it:\n%s", golden, err, got)
	}
}

// CheckContains fails for each part that the output lacks.
func CheckContains(t *testing.T, output string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}
