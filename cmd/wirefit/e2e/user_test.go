//go:build e2e && unix

package e2e

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A user has the command, a folder with the example in it, and a cache.
type user struct {
	binary, home, cache string
	env                 []string
}

// newUser has the shared cache, and lets the test run beside others.
func newUser(t *testing.T) user {
	t.Parallel()
	u := user{binary: binary, home: filepath.Join(t.TempDir(), "mes données"), cache: sharedCache}
	// The module shop would hide a test's own package of that name.
	if err := errors.Join(os.CopyFS(u.home, os.DirFS("examples")), os.RemoveAll(filepath.Join(u.home, "shop"))); err != nil {
		t.Fatal(err)
	}
	return u
}

// isolatedUser has an empty cache of its own, for a test that looks at the cache or at
// the processes that run from it.
func isolatedUser(t *testing.T) user {
	u := newUser(t)
	u.cache = filepath.Join(t.TempDir(), "a cache")
	return u
}

// environment is what the user adds to that of the test.
func (u user) environment() []string {
	return append([]string{"WIREFIT_CACHE=" + u.cache}, u.env...)
}

func (u user) cached(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(u.cache), "wirefit/"+pattern)
	return names
}

// processes lists those whose command line mentions the user's cache: harnesses,
// the go command, compilers and linkers.
func (u user) processes(t *testing.T) (found []string) {
	for line := range strings.Lines(must(t, ".", nil, "ps", "-A", "-ww", "-o", "args=")) {
		if strings.Contains(line, u.cache) {
			found = append(found, line)
		}
	}
	return found
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("gave up waiting for", what)
		}
	}
}

// localProxy serves the modules that this machine already has.
func localProxy(t *testing.T) string {
	return "GOPROXY=file://" + must(t, ".", nil, "go", "env", "GOMODCACHE") + "/cache/download"
}

func emptyModuleCache(t *testing.T) []string {
	return []string{"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOSUMDB=off"}
}

// download puts what some of the harness's packages import into this machine's module cache.
func download(t *testing.T, packages ...string) {
	must(t, "cmd/wirefit", []string{"GOWORK=off"}, "go", append([]string{"list", "-modfile=harness/peers.mod", "-deps"}, packages...)...)
}
