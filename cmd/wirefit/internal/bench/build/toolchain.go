package build

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

const (
	oldestGo        = "go1.26"
	languageVersion = "1.26.0" // as in go.mod
	installGo       = "install Go 1.26 or later from https://go.dev/dl/ and put its bin folder on your PATH"
)

// A toolchain is the user's go command, set up for the harness's module.
type toolchain struct {
	gocmd.Runner
	GoEnv
}

// GoEnv holds the settings of the go command that change what it builds.
type GoEnv struct {
	GOROOT, GOVERSION, GOFLAGS, GOEXPERIMENT, GOOS, GOARCH, GOAMD64, GOARM64, CGO_ENABLED string //nolint:revive // named by "go env"
}

// findToolchain runs "go env" in the module's own folder, since a go.mod can select another
// toolchain.
func findToolchain(ctx context.Context, moduleDir, tempDir string) (toolchain, error) {
	work := filepath.Join(moduleDir, "go.work")
	if _, err := os.Stat(work); err != nil {
		work = "off"
	}
	t := toolchain{Runner: gocmd.Runner{Dir: moduleDir, Env: []string{
		"GOWORK=" + work, "GO111MODULE=on", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOTMPDIR=" + tempDir,
	}}}
	switch err := t.Decode(ctx, &t.GoEnv, "env", "-json"); {
	case errors.Is(err, gocmd.ErrNotFound):
		return t, errors.New("the codecs are compiled for your data, which needs the go command: " + installGo)
	case err != nil:
		return t, fmt.Errorf("the go command does not work (%w): %s", err, installGo)
	}
	if v, _, _ := strings.Cut(t.GOVERSION, " "); version.IsValid(v) && version.Compare(v, oldestGo) < 0 {
		return t, fmt.Errorf("the go command in %s is %s, which is too old: %s", t.GOROOT, v, installGo)
	}
	return t, nil
}

// buildFlags override the user's GOFLAGS. With -trimpath, what one run compiled
// serves the next, although its work folder has another name.
var buildFlags = []string{"-mod=readonly", "-buildvcs=false", "-trimpath"}

// build runs a subcommand that takes the flags of "go build".
func (t toolchain) build(ctx context.Context, command string, args ...string) ([]byte, error) {
	return t.Run(ctx, slices.Concat([]string{command}, buildFlags, args)...)
}

// sourcePosition starts a compiler's error. It is in the harness, so it would not help the user.
var sourcePosition = regexp.MustCompile(`^.*?\.go:\d+:\d+: `)

// reason shortens an error to the one line that a report shows.
func reason(err error) string {
	if failed, ok := errors.AsType[*gocmd.Error](err); ok {
		return sourcePosition.ReplaceAllString(failed.FirstLine(), "")
	}
	return err.Error()
}

// tagFlags are the build flags that only this program needs.
func (b *Builder) tagFlags(p *Program) []string {
	if !b.NoSIMD || p.SIMD.Tag == "" {
		return nil
	}
	return []string{withTag(b.tool.GOFLAGS, p.SIMD.Tag)}
}

// withTag returns a -tags flag that keeps the tags of GOFLAGS, which it overrides.
func withTag(goflags, tag string) string {
	var theirs string
	for flag := range strings.FieldsSeq(goflags) {
		if tags, ok := strings.CutPrefix(strings.TrimLeft(strings.Trim(flag, `'"`), "-"), "tags="); ok {
			theirs = tags
		}
	}
	return "-tags=" + strings.TrimPrefix(theirs+","+tag, ",")
}
