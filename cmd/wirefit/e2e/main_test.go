//go:build e2e && unix

// Package e2e tests the installed command. The tests run in the repository's root.
package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// binary is the command as go install makes it from a clone, which is then removed.
// sharedCache holds the programs that it builds, for the tests that do not examine a cache.
var binary, sharedCache string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "wirefit-e2e")
	if err != nil {
		log.Fatal(err)
	}
	binary, sharedCache = filepath.Join(dir, "wirefit"), filepath.Join(dir, "a cache")
	code := 1
	if err := errors.Join(os.Chdir("../../.."), install(dir)); err != nil {
		log.Print(err)
	} else {
		code = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

func install(bin string) error {
	source := filepath.Join(bin, "clone")
	if err := clone(source); err != nil {
		return err
	}
	_, err := output(context.Background(), source, []string{"GOBIN=" + bin}, "go", "install", "./cmd/wirefit")
	return errors.Join(err, os.RemoveAll(source))
}

// clone makes a repository of the files as they are now, committed or not.
func clone(dir string) error {
	git := func(dir string, args ...string) (string, error) {
		return output(context.Background(), dir, nil, "git", args...)
	}
	names, err := git(".", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(names, "\x00") {
		data, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		to := filepath.Join(dir, name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, 0o644)); err != nil {
			return err
		}
	}
	for _, args := range []string{
		"init --quiet", "add .", "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet --message=Test",
	} {
		if _, err := git(dir, strings.Fields(args)...); err != nil {
			return err
		}
	}
	return nil
}

// checkout is a clone for one test.
func checkout(t *testing.T) string {
	dir := t.TempDir()
	if err := clone(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// output runs a command in dir, with env added to the environment.
func output(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %v: %w\n%s", name, args, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func must(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	out, err := output(t.Context(), dir, env, name, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}
