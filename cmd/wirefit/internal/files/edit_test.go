package files

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sampleEdits creates the files that its edits start from.
func sampleEdits(t *testing.T) (dir string, edits []Edit) {
	dir = t.TempDir()
	long := strings.Repeat("same\n", 20)
	for _, e := range [][3]string{
		{"plain.go", "a\n" + long + "b\n", "A\n" + long + "b\nc\n"},
		{"with space.go", "a\r\nb\r\n", "a\r\nB\r\n"},
		{"naïve.go", "no end", "no end yet"},
		{"new.sum", "", "x\n"},
	} {
		edit := Edit{Path: filepath.Join(dir, e[0]), New: []byte(e[2])}
		if e[1] != "" {
			edit.Old = []byte(e[1])
			if err := os.WriteFile(edit.Path, edit.Old, 0o750); err != nil {
				t.Fatal(err)
			}
		}
		edits = append(edits, edit)
	}
	return dir, edits
}

func wantEdited(t *testing.T, edits []Edit) {
	t.Helper()
	for _, e := range edits {
		if got, err := os.ReadFile(e.Path); err != nil || !bytes.Equal(got, e.New) {
			t.Errorf("%s holds %q, %v; want %q", e.Path, got, err, e.New)
		}
	}
}

func TestDiffApplies(t *testing.T) {
	for _, command := range [][]string{{"git", "apply"}, {"patch", "-p1"}} {
		t.Run(command[0], func(t *testing.T) {
			if _, err := exec.LookPath(command[0]); err != nil {
				t.Skip(err)
			}
			dir, edits := sampleEdits(t)
			var patch bytes.Buffer
			if err := Diff(&patch, dir, edits); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Dir, cmd.Stdin = dir, &patch
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			wantEdited(t, edits)
		})
	}
}

func TestApplyKeepsModes(t *testing.T) {
	_, edits := sampleEdits(t)
	before, _ := os.Stat(edits[0].Path)
	if err := Apply(edits); err != nil {
		t.Fatal(err)
	}
	wantEdited(t, edits)
	if after, _ := os.Stat(edits[0].Path); after.Mode() != before.Mode() {
		t.Errorf("the mode was %v and is %v", before.Mode(), after.Mode())
	}
}

func TestApplyIsAllOrNone(t *testing.T) {
	for want, last := range map[string]Edit{"has changed": {Path: "naïve.go", Old: []byte("other")}, "cannot write": {Path: "no/folder"}} {
		dir, edits := sampleEdits(t)
		last.Path = filepath.Join(dir, last.Path)
		if err := Apply([]Edit{edits[0], edits[3], last}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		got, _ := os.ReadFile(edits[0].Path)
		if entries, _ := os.ReadDir(dir); !bytes.Equal(got, edits[0].Old) || len(entries) != 3 {
			t.Errorf("%s: the first file holds %q, and the folder %v", want, got, entries)
		}
	}
}
