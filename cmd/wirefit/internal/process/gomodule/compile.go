package gomodule

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
)

// RunWithOverlay runs a go command as if the files had the given contents, by their absolute paths.
func RunWithOverlay(ctx context.Context, tool gocmd.Runner, overlay map[string][]byte, args ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "wirefit-overlay-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writeFiles(dir, overlayFiles(overlay, dir)); err != nil {
		return nil, err
	}
	words := 1
	if args[0] == "mod" {
		words = 2
	}
	return tool.Run(ctx, append(append(args[:words:words], "-overlay="+filepath.Join(dir, OverlayFile)), args[words:]...)...)
}

// A Failure is a package that does not compile.
type Failure struct {
	Dir    string
	IsTest bool
	Output string // empty if only a package that it imports is at fault
	own    string // the user's package that it is or tests; empty for a dependency
}

// storedPrefix is what stands before the name of an overlay's file in a message of the compiler.
var storedPrefix = regexp.MustCompile(`(?m)^.*_overlay[/\\]\d+-`)

// Compile compiles all packages of the module or workspace and their tests, and links and runs
// none. It returns those that fail, by the name that go list gives them.
func Compile(ctx context.Context, tool gocmd.Runner, overlay map[string][]byte) (map[string]Failure, error) {
	return compile(ctx, tool, overlay, "work")
}

// CompileUnchanged compiles the packages of failures as they are on disk, and returns what fails
// there too.
func CompileUnchanged(ctx context.Context, tool gocmd.Runner, failures map[string]Failure) (map[string]Failure, error) {
	var patterns []string
	for _, f := range failures {
		if f.own != "" { // a dependency comes with those that import it, unless it is new
			patterns = append(patterns, f.own)
		}
	}
	if patterns == nil {
		return nil, nil
	}
	return compile(ctx, tool, nil, Patterns(patterns)...)
}

// Patterns returns the arguments by which go takes at least these packages of the user's. It
// sorts the list.
func Patterns(packages []string) []string {
	const most = 100 // Windows has a short command line
	slices.Sort(packages)
	if packages = slices.Compact(packages); len(packages) > most {
		return []string{"work"}
	}
	return packages
}

func compile(ctx context.Context, tool gocmd.Runner, overlay map[string][]byte, patterns ...string) (map[string]Failure, error) {
	args := append([]string{"list", "-e", "-export", "-deps", "-test", "-json=ImportPath,Dir,ForTest,Error,Export,GoFiles,DepOnly"}, patterns...)
	out, err := RunWithOverlay(ctx, tool, overlay, args...)
	if err != nil {
		return nil, err
	}
	failures := map[string]Failure{}
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p struct {
			ImportPath, Dir, ForTest, Export string
			GoFiles                          []string
			DepOnly                          bool
			Error                            struct{ Err string }
		}
		if err := d.Decode(&p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		if p.Error.Err != "" || p.Export == "" && len(p.GoFiles) > 0 && p.ImportPath != "unsafe" {
			isTest := p.ForTest != "" || strings.HasSuffix(p.ImportPath, ".test")
			own := p.ForTest
			if own == "" && !p.DepOnly {
				own = strings.TrimSuffix(p.ImportPath, ".test")
			}
			failures[p.ImportPath] = Failure{p.Dir, isTest, storedPrefix.ReplaceAllString(p.Error.Err, ""), own}
		}
	}
	return failures, nil
}

// Err is the compiler's output as an error.
func (f Failure) Err() error { return &gocmd.Error{Args: []string{"build"}, Stderr: f.Output} }
