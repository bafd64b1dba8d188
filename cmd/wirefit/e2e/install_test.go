//go:build e2e && unix

package e2e

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestInstallFromArchive(t *testing.T) {
	u := isolatedUser(t)
	const native, windows = "wirefit_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH, "wirefit_v1.2.3_windows_amd64"
	source, home := checkout(t), t.TempDir()
	must(t, source, nil, "git", "-c", "tag.gpgsign=false", "tag", "v1.2.3")
	must(t, source, nil, "make", "dist", "PLATFORMS=windows/amd64 "+runtime.GOOS+"/"+runtime.GOARCH)
	commit, dist := must(t, source, nil, "git", "rev-parse", "HEAD"), os.DirFS(filepath.Join(source, "dist"))
	if status := must(t, source, nil, "git", "status", "--porcelain"); status != "" {
		t.Errorf("make dist left:\n%s", status)
	}

	sums, _ := fs.ReadFile(dist, "SHA256SUMS")
	for _, name := range []string{native + ".tar.gz", windows + ".zip"} {
		if data, err := fs.ReadFile(dist, name); err != nil || !strings.Contains(string(sums), fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)) {
			t.Errorf("%s is not in the checksums (%v):\n%s", name, err, sums)
		}
	}
	must(t, home, nil, "tar", "-xzf", filepath.Join(source, "dist", native+".tar.gz"))
	zipped, err := zip.OpenReader(filepath.Join(source, "dist", windows+".zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer zipped.Close()
	if program, err := fs.ReadFile(zipped, windows+"/wirefit.exe"); !strings.HasPrefix(string(program), "MZ") {
		t.Errorf("the zip has no program for Windows: %v", err)
	}
	for name, want := range map[string]string{
		"LICENSE": "MIT", "THIRD_PARTY_LICENSES": "spf13/cobra", "README.md": "# Wirefit", "completions/_wirefit": "#compdef wirefit",
	} {
		for folder, archive := range map[string]fs.FS{native: os.DirFS(home), windows: zipped} {
			if text, err := fs.ReadFile(archive, folder+"/"+name); !strings.Contains(string(text), want) {
				t.Errorf("%s/%s lacks %q: %v", folder, name, want, err)
			}
		}
	}

	if err := os.RemoveAll(source); err != nil {
		t.Fatal(err)
	}
	u.binary = filepath.Join(home, native, "wirefit")
	if version := must(t, home, nil, u.binary, "version"); !strings.Contains(version, " v1.2.3\n") || !strings.Contains(version, commit) {
		t.Errorf("want v1.2.3 and %s in:\n%s", commit, version)
	}
	u.bench(t, fewCodecs, filepath.Join(home, native, "examples", "orders.ndjson")).expect(t, result.OK, "easyjson")
}

func TestInstallFromGitURL(t *testing.T) {
	u := isolatedUser(t)
	const module = "github.com/wirefit/wirefit"
	source, bin, modules := checkout(t), t.TempDir(), t.TempDir()
	must(t, bin, []string{
		"GOBIN=" + bin, "GOMODCACHE=" + modules, "GOFLAGS=-modcacherw", "GOPRIVATE=" + module,
		localProxy(t) + "," + must(t, ".", nil, "go", "env", "GOPROXY"),
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + source + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", module+"/cmd/wirefit@latest")
	if err := errors.Join(os.RemoveAll(source), os.RemoveAll(modules)); err != nil {
		t.Fatal(err)
	}
	u.binary = filepath.Join(bin, "wirefit")
	u.bench(t, fewCodecs, "orders.ndjson").expect(t, result.OK, "easyjson")
}

// A module that imports the library gets no requirement but the library's two.
func TestImportingTheLibrary(t *testing.T) {
	t.Parallel()
	dir, env := t.TempDir(), []string{"GOWORK=off"}
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":  {Data: fmt.Appendf(nil, "module example.com/app\ngo 1.26.0\nreplace github.com/wirefit/wirefit => %q\n", checkout(t))},
		"main.go": {Data: []byte("package main\nimport _ \"github.com/wirefit/wirefit/httpcodec\"\nfunc main() {}\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	must(t, dir, env, "go", "mod", "tidy")
	must(t, dir, env, "go", "build")
	var required []string
	for line := range strings.Lines(must(t, dir, env, "go", "mod", "graph")) {
		if from, to, _ := strings.Cut(line, " "); strings.HasPrefix(from, "github.com/wirefit/wirefit@") {
			path, _, _ := strings.Cut(to, "@")
			required = append(required, path)
		}
	}
	if slices.Sort(required); !slices.Equal(required, []string{"go", "golang.org/x/sys", "google.golang.org/protobuf"}) {
		t.Errorf("the library requires %q", required)
	}
}
