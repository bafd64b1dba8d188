package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	oldestGo        = "go1.26"
	languageVersion = "1.26.0" // as in go.mod
	installGo       = "install Go 1.26 or later from https://go.dev/dl/ and put its bin folder on your PATH"
)

// A toolchain is the user's go command.
type toolchain struct {
	goEnv
	path, dir string
	env       []string
}

// goEnv holds the settings of the go command that change what it builds.
type goEnv struct {
	GOROOT, GOVERSION, GOFLAGS, GOEXPERIMENT, GOOS, GOARCH, GOAMD64, GOARM64, CGO_ENABLED string //nolint:revive // named by "go env"
}

// findToolchain asks in the module's own folder, since a go.mod can select
// another toolchain.
func findToolchain(ctx context.Context, moduleDir, tempDir string) (toolchain, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return toolchain{}, errors.New("the codecs are compiled for your data, which needs the go command: " + installGo)
	}
	work := filepath.Join(moduleDir, "go.work")
	if _, err := os.Stat(work); err != nil {
		work = "off"
	}
	t := toolchain{path: path, dir: moduleDir, env: append(os.Environ(),
		"GOWORK="+work, "GO111MODULE=on", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+tempDir)}
	out, err := t.run(ctx, io.Discard, "env", "-json")
	if err == nil {
		err = json.Unmarshal(out, &t.goEnv)
	}
	if err != nil {
		return toolchain{}, fmt.Errorf("%s does not work (%w): %s", path, err, installGo)
	}
	if v, _, _ := strings.Cut(t.GOVERSION, " "); version.IsValid(v) && version.Compare(v, oldestGo) < 0 {
		return toolchain{}, fmt.Errorf("%s is %s, which is too old: %s", path, v, installGo)
	}
	return t, nil
}

// run returns the standard output of a go command, and copies its standard
// error to log.
func (t toolchain) run(ctx context.Context, log io.Writer, args ...string) ([]byte, error) {
	return t.pipe(ctx, nil, log, args...)
}

// buildFlags override the user's GOFLAGS. With -trimpath, what one run compiled
// serves the next, although its work folder has another name.
var buildFlags = []string{"-mod=readonly", "-buildvcs=false", "-trimpath"}

// build is run for a command that takes the flags of "go build".
func (t toolchain) build(ctx context.Context, log io.Writer, command string, args ...string) ([]byte, error) {
	return t.run(ctx, log, slices.Concat([]string{command}, buildFlags, args)...)
}

// pipe is run with a standard input.
func (t toolchain) pipe(ctx context.Context, stdin io.Reader, log io.Writer, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := command(ctx, t.path, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = t.dir, t.env, stdin, io.MultiWriter(&stderr, log)
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, errors.New(firstComplaint(stderr.String(), err))
	}
	return out, nil
}

// firstComplaint picks the line of a failed go command's output that says why.
func firstComplaint(output string, exit error) string {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, downloading) {
			return line
		}
	}
	return exit.Error()
}
