//go:build e2e && unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(console|go)\n(.*?)^```$")
	namedSource = regexp.MustCompile(`^// (\S+\.go)\n`)
	prompt      = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

func TestMigratingGuide(t *testing.T) {
	t.Parallel()
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile("docs/migrating.md")
	if err != nil {
		t.Fatal(err)
	}
	// The page shows no times, so bench need not wait for good ones.
	page := filepath.Join(t.TempDir(), "migrating.md")
	if err := os.WriteFile(page, []byte(strings.ReplaceAll(string(text), " --quick", " --quick --window=1ms")), 0o644); err != nil {
		t.Fatal(err)
	}
	follow(t, page, t.TempDir(), "WIREFIT="+root, "WIREFIT_CACHE="+sharedCache, withCommand())
}

// withCommand is a PATH that has the command.
func withCommand() string {
	return "PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH")
}

// follow does in dir what a page says. It saves each Go block whose first line names a
// file, and runs each command of a console block, which must succeed and print what the
// page shows. There, "..." stands for any text.
func follow(t *testing.T, page, dir string, env ...string) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, block := range fencedBlock.FindAllStringSubmatch(string(text), -1) {
		if name := namedSource.FindStringSubmatch(block[2]); name != nil {
			if err := os.WriteFile(filepath.Join(dir, name[1]), []byte(block[2]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		outputs := prompt.Split(block[2], -1)[1:]
		for i, command := range prompt.FindAllStringSubmatch(block[2], -1) {
			cmd := exec.CommandContext(t.Context(), "bash", "-e", "-c", command[1])
			cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
			got, err := cmd.CombinedOutput()
			shown := strings.NewReplacer(`\.\.\.`+"\n", "(?:.*\n)?", `\.\.\.`, ".*").Replace(regexp.QuoteMeta(outputs[i]))
			if err != nil || !regexp.MustCompile("(?s)^"+shown+"$").Match(got) {
				t.Errorf("$ %s\ngave %v and\n%s\nbut %s shows\n%s", command[1], err, got, page, outputs[i])
			}
			ran++
		}
	}
	if ran == 0 {
		t.Errorf("%s has no commands", page)
	}
}
