//go:build unix

package files

import (
	"os"
	"strings"
	"testing"
)

func TestWriteKeepsLinkAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, err := range []error{
		Write("file", []byte("old"), 0o600), os.Chmod("file", 0o640), os.Symlink("file", "link"),
		Check("link"), Check("absent"), Write("link", []byte("new"), 0o600), Write(os.DevNull, nil, 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	data, _ := os.ReadFile("file")
	info, _ := os.Stat("file")
	entries, _ := os.ReadDir(".")
	if string(data) != "new" || info.Mode() != 0o640 || len(entries) != 2 {
		t.Errorf("the file holds %q with mode %v, among %v", data, info.Mode(), entries)
	}
	if !Same("file", "link") || !Same("absent", "./absent") || Same("file", "absent") || Same("a", "b") {
		t.Error("Same is wrong")
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("kept", nil, 0o400); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		".": "it is a folder", "no/file": "there is no folder no", "new/": "there is no folder new",
		"kept": "it is read-only", "kept/file": "not a directory",
	} {
		for _, err := range []error{Check(path), Write(path, nil, 0o600)} {
			if err == nil || !strings.HasSuffix(err.Error(), path+": "+want) {
				t.Errorf("%s: %v, want %q", path, err, want)
			}
		}
	}
}
