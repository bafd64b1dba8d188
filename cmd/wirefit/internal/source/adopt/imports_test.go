package adopt

import (
	"strings"
	"testing"
)

func TestReplaceImport(t *testing.T) {
	// Each | is a line break.
	spell := strings.NewReplacer("|)", "\n)", "||", "\n\n\t", "|", "\n\t", "STD", `"encoding/json"`, "OURS", `"github.com/wirefit/wirefit/json"`, "'", `"`)
	for _, c := range [][2]string{
		{"STD", "OURS"},
		{"(|STD|)", "(|OURS|)"},
		{"(|'bytes'|STD|'fmt'|)", "(|'bytes'|'fmt'||OURS|)"},
		{"(|'bytes'|STD|)", "(|'bytes'||OURS|)"},
		{"(|STD||'a.com/a'|'z.com/z'|)", "(|'a.com/a'|OURS|'z.com/z'|)"},
		{"(|'fmt'||STD||'a.com/a'|)", "(|'fmt'||'a.com/a'|OURS|)"},
		{"(|STD|'fmt'||'example.com/m/p'|)", "(|'fmt'||OURS||'example.com/m/p'|)"},
		{"(|STD|'fmt'||'example.com/m/p'||'z.com/z'|)", "(|'fmt'||'example.com/m/p'||OURS|'z.com/z'|)"},
		{"(|'bytes'|// why|j STD // because||'a.com/a'|)", "(|'bytes'||'a.com/a'|// why|j OURS // because|)"},
		{"(|// standard|STD|'fmt'||// others|'z.com/z'|)", "(|// standard|'fmt'||OURS|// others|'z.com/z'|)"},
		{"(|STD|'fmt'|'z.com/z'|)", "(|'fmt'|OURS|'z.com/z'|)"},
		{"('fmt'; STD)", "('fmt'; OURS)"},
	} {
		// The last is not as gofmt would have it, and must stay so.
		for _, form := range []struct{ newline, rest string }{{"\n", ""}, {"\r\n", ""}, {"\n", "var  x  int\n"}} {
			file := func(imports string) string {
				return strings.ReplaceAll("package p\n\nimport "+spell.Replace(imports)+"\n"+form.rest, "\n", form.newline)
			}
			if got := replaceImport([]byte(file(c[0])), jsonPackage, "example.com/m"); string(got) != file(c[1]) {
				t.Errorf("%s gives\n%q, want\n%q", c[0], got, file(c[1]))
			}
		}
	}
}
