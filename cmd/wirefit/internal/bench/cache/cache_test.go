package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func begin(t *testing.T, c Cache) *Run {
	t.Helper()
	r, err := c.Begin()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.End)
	return r
}

// use gives a run a program that holds its label ten times, and reports whether it was cached.
func use(t *testing.T, r *Run, label string) (path string, cached bool) {
	t.Helper()
	if path, cached = r.Program(label, sha256.Sum256([]byte(label))); !cached {
		built := filepath.Join(r.Dir, "built")
		if err := errors.Join(os.WriteFile(built, []byte(strings.Repeat(label, 10)), 0o700), r.Store(built, path)); err != nil {
			t.Error(err)
		}
	}
	return path, cached
}

func expectProgram(t *testing.T, path, label string) {
	t.Helper()
	if text, err := os.ReadFile(path); err != nil || string(text) != strings.Repeat(label, 10) {
		t.Errorf("the run's program %s holds %q: %v", label, text, err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
		t.Fatal(err)
	}
}

func labels(t *testing.T, c Cache) (all string) {
	t.Helper()
	contents, err := c.Contents()
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range contents.Programs {
		all += e.Name[:1]
	}
	return all
}

func TestLeastRecentlyUsedGoesFirst(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 30}
	r := begin(t, c)
	for i, label := range []string{"a", "b", "c", "d", "e"} {
		path, _ := use(t, r, label)
		age(t, path, time.Duration(10-i)*time.Hour)
	}
	use(t, r, "a")
	r.End()
	if got := labels(t, c); got != "aed" {
		t.Errorf("the cache holds %q, want aed", got)
	}

	r = begin(t, c)
	path, cached := use(t, r, "e")
	age(t, path, keepPrograms+time.Hour)
	r.End()
	if got := labels(t, c); !cached || got != "ad" {
		t.Errorf("cached: %t; after a week the cache holds %q, want ad", cached, got)
	}
}

func TestRunsOutliveClearing(t *testing.T) {
	for name, linker := range map[string]func(string, string) error{
		"links": os.Link, "copies": func(string, string) error { return errors.ErrUnsupported },
	} {
		t.Run(name, func(t *testing.T) {
			link = linker
			t.Cleanup(func() { link = os.Link })
			c := Cache{Dir: t.TempDir(), Limit: defaultLimit}
			builder, borrower := begin(t, c), begin(t, c)
			built, _ := use(t, builder, "a")
			borrowed, cached := use(t, borrower, "a")
			age(t, builder.Dir, 2*presumedDead)
			age(t, builder.lock.Path(), 2*presumedDead)
			for range 2 {
				if removed, err := c.Clear(); err != nil || !cached || len(removed.Running) != 2 || labels(t, c) != "" {
					t.Errorf("cached: %t; removed %+v: %v", cached, removed, err)
				}
			}
			expectProgram(t, built, "a")
			expectProgram(t, borrowed, "a")
		})
	}
}

func TestManyAtOnce(t *testing.T) {
	c := Cache{Dir: t.TempDir(), Limit: 20}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 25 {
				r, err := c.Begin()
				if err != nil {
					t.Error(err)
					return
				}
				label := fmt.Sprint(i % 5)
				path, _ := use(t, r, label)
				_, _ = c.Clear() // on Windows it may meet another's open file
				expectProgram(t, path, label)
				r.End()
			}
		})
	}
	wg.Wait()
}

func TestOnlyLeftoversGo(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	killed := begin(t, c)
	write(t, filepath.Join(killed.Dir, "messages-1"), "private")
	killed.lock.Close() // as the system does
	const loneLock = runPrefix + "AAAAAAAAAAAA" + lockSuffix
	write(t, filepath.Join(c.workDir(), loneLock), "")

	spared := []string{
		"go.mod", "programs/notes.txt", "programs/sonic-1", "programs/sonic-0123456789abcdef01234567/file",
		"work/report.lock", "work/run-1/file",
	}
	for _, name := range spared {
		write(t, filepath.Join(c.Dir, name), "the user's")
		age(t, filepath.Join(c.Dir, name), 100*presumedDead)
	}
	for _, name := range []string{"run-1", loneLock} {
		age(t, filepath.Join(c.workDir(), name), 2*presumedDead)
	}
	if contents, err := c.Contents(); err != nil || Size(contents.Leftovers) != int64(len("private")) || len(contents.Running) != 0 {
		t.Errorf("%+v: %v", contents, err)
	}

	begin(t, c).End()
	var left []string
	err := fs.WalkDir(os.DirFS(c.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			left = append(left, name)
		}
		return err
	})
	slices.Sort(spared)
	if slices.Sort(left); err != nil || !slices.Equal(left, spared) {
		t.Errorf("left %q, want %q: %v", left, spared, err)
	}
}
