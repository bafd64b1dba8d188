//go:build linux || darwin

package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func checkContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
	}
	if left, _ := filepath.Glob(".wirefit-*"); left != nil {
		t.Errorf("left behind: %q", left)
	}
}

func TestWriteFollowsDanglingLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o700), os.Symlink("a/b", "short"), os.Symlink("short/second", "first"),
		os.Symlink("../target", "a/b/second"), os.Symlink("gone/file", "astray"), os.Symlink("loop", "loop"))
	if !Same("first", "a/target") || Same("first", "target") {
		t.Error("Same does not follow the links")
	}
	must(t, Check("first"), Write("first", []byte("new"), 0o600))
	checkContent(t, "a/target", "new")
	checkContent(t, "first", "new")
	for path, want := range map[string]string{"astray": "there is no folder gone", "loop": "too many levels"} {
		if err := Write(path, nil, 0o600); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", path, err, want)
		}
	}
}

func TestWriteKeepsHardLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("one", []byte("old"), 0o600), os.Link("one", "two"))
	f, err := Create("one", 0o600)
	must(t, err)
	_, err = f.Write([]byte("dropped"))
	must(t, err)
	f.Discard()
	checkContent(t, "two", "old")
	for _, content := range []string{"longer than before", "short", ""} {
		must(t, Write("one", []byte(content), 0o600))
		checkContent(t, "two", content)
	}
}

func TestWriteKeepsOwnerAndMode(t *testing.T) {
	t.Chdir(t.TempDir())
	const mode = 0o750 | os.ModeSetgid
	must(t, os.WriteFile("file", nil, 0o600))
	if err := os.Chown("file", 1234, 5678); err != nil {
		t.Skip("only root gives files away:", err)
	}
	must(t, os.Chmod("file", mode), Write("file", []byte("new"), 0o666))
	info, err := os.Stat("file")
	must(t, err)
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 1234 || owner.Gid != 5678 || info.Mode() != mode {
		t.Errorf("now %d:%d %v", owner.Uid, owner.Gid, info.Mode())
	}
	checkContent(t, "file", "new")
}

func TestWriteKeepsAttributes(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", nil, 0o600))
	if err := unix.Setxattr("file", "user.origin", []byte("export"), 0); err != nil {
		t.Skip("no extended attributes here:", err)
	}
	must(t, Write("file", []byte("new"), 0o600))
	value := make([]byte, len("export"))
	if _, err := unix.Getxattr("file", "user.origin", value); string(value) != "export" {
		t.Errorf("the attribute is %q: %v", value, err)
	}
}

func TestWriteToPipeAndDescriptor(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, unix.Mkfifo("pipe", 0o600), os.Symlink("pipe", "link"), Check("link"))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, Write("link", []byte("new"), 0o600))
	if got, err := io.ReadAll(reader); string(got) != "new" {
		t.Errorf("the pipe gave %q: %v", got, err)
	}

	must(t, os.WriteFile("log", []byte("old "), 0o600))
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer log.Close()
	must(t, Write(fmt.Sprint("/dev/fd/", log.Fd()), []byte("new"), 0o600))
	checkContent(t, "log", "old new")
}
