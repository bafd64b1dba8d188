package build

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
)

const (
	oldestGo  = "go1.26"
	installGo = "install Go 1.26 or later from https://go.dev/dl/ and put its bin folder on your PATH"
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
	var theirs struct{ GOFLAGS string }
	switch err := (gocmd.Runner{Dir: moduleDir, Env: []string{"GOWORK=off"}}).Decode(ctx, &theirs, "env", "-json", "GOFLAGS"); {
	case errors.Is(err, gocmd.ErrNotFound):
		return toolchain{}, errors.New("the codecs are compiled for your data, which needs the go command: " + installGo)
	case err != nil:
		return toolchain{}, fmt.Errorf("the go command does not work (%w): %s", err, installGo)
	}
	return newToolchain(ctx, gomodule.NewRunner(moduleDir, theirs.GOFLAGS), theirs.GOFLAGS, tempDir)
}

// newToolchain records goflags, the user's, in place of the runner's.
func newToolchain(ctx context.Context, runner gocmd.Runner, goflags, tempDir string) (toolchain, error) {
	t := toolchain{Runner: runner}
	t.Env = append(t.Env, "GOTMPDIR="+tempDir)
	if err := t.Decode(ctx, &t.GoEnv, "env", "-json"); err != nil {
		return t, fmt.Errorf("the go command does not work (%w): %s", err, installGo)
	}
	t.GOFLAGS = goflags
	if v, _, _ := strings.Cut(t.GOVERSION, " "); version.IsValid(v) && version.Compare(v, oldestGo) < 0 {
		return t, fmt.Errorf("the go command in %s is %s, which is too old: %s", t.GOROOT, v, installGo)
	}
	return t, nil
}

// WhyNoV2 says why the standard library lacks encoding/json/v2, or nothing if it has that.
func (e GoEnv) WhyNoV2() string {
	switch v, _, _ := strings.Cut(e.GOVERSION, " "); {
	case version.IsValid(v) && version.Compare(version.Lang(v), "go1.27") < 0:
		return "needs Go 1.27 or later, and the go command is " + v
	case slices.Contains(strings.Split(e.GOEXPERIMENT, ","), "nojsonv2"):
		return "needs encoding/json/v2, which GOEXPERIMENT turns off"
	}
	return ""
}

// build runs a subcommand that takes the flags of "go build".
func (t toolchain) build(ctx context.Context, command string, args ...string) ([]byte, error) {
	return t.Run(ctx, append([]string{command}, args...)...)
}

// sourcePosition starts a compiler's error. It is in the harness, so it would not help the user.
var sourcePosition = regexp.MustCompile(`^.*?\.go:\d+:\d+: `)

// reason shortens an error to the one line that a report shows. If the go command said more,
// the user is shown all of it, once for each cause.
func (w *Workspace) reason(err error) string {
	failed, ok := errors.AsType[*gocmd.Error](err)
	if !ok {
		return err.Error()
	}
	if whole := failed.Error(); strings.Contains(whole, "\n") {
		if _, again := w.shown.LoadOrStore(whole, true); !again {
			w.showing.Lock()
			defer w.showing.Unlock()
			for line := range strings.SplitSeq(strings.ReplaceAll(whole, "\n", "\n  "), "\n") {
				w.observer.Notice(line)
			}
		}
	}
	return sourcePosition.ReplaceAllString(failed.FirstLine(), "")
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
	return "-tags=" + strings.TrimPrefix(gomodule.Flag(goflags, "tags")+","+tag, ",")
}
