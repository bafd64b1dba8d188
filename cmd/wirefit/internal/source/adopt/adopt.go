// Package adopt changes a module's imports of encoding/json, its v2 and protojson to Wirefit's.
//
// It decides in three steps. What the source shows to be unsafe is left (uses.go). The rest
// is compiled, with the new go.mod and as an overlay, and what fails is left too (compile.go).
// Last, files that a later go line would give another meaning keep their version (language.go).
package adopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Request names the packages to change.
type Request struct {
	Dir      string
	Patterns []string // none mean all in and below Dir
	// Library is a version of the library, or a folder with a clone of it. By default it
	// is the one that the module has, or else the one that this program was built from.
	Library string
}

// A Result is a change that has not been made yet.
type Result struct {
	Edits   []files.Edit
	Adopted int // how many files get new imports
	Left    []Left
	Notes   []string

	vendor *vendorFolder // nil if there is none
}

// Left is an import that stays as it is.
type Left struct {
	Path   string
	Line   int
	Import string
	Reason string
}

// A replacement is a package that the library has the API of.
type replacement struct {
	from, to string
	name     string
	// ownTypes are the types that are not aliases of the original's, and makers the functions that return them.
	ownTypes, makers []string
}

var (
	jsonPackage      = &replacement{"encoding/json", gomodule.Library + "/json", "json", []string{"Decoder", "Encoder"}, []string{"NewDecoder", "NewEncoder"}}
	jsonV2Package    = &replacement{from: "encoding/json/v2", to: gomodule.Library + "/json/v2", name: "json"}
	protojsonPackage = &replacement{"google.golang.org/protobuf/encoding/protojson", gomodule.Library + "/protojson", "protojson", []string{"MarshalOptions", "UnmarshalOptions"}, nil}
	replacements     = []*replacement{jsonPackage, jsonV2Package, protojsonPackage}
)

// A job is the state of one call of [Plan].
type job struct {
	*gotype.Program
	library   string
	goFlags   string // the user's
	goVersion string // of their toolchain
	scratch   string
	files     []*file
	imports   []*candidate
	wasTidy   *bool // nil until it is known
}

// Plan works out the change. It writes nothing to the user's tree, and runs none of their code.
func Plan(ctx context.Context, r Request) (*Result, error) {
	named, err := gotype.LoadPackages(ctx, r.Dir, r.Patterns, false)
	if err != nil {
		return nil, err
	}
	var env struct{ GOFLAGS, GOVERSION string }
	if err := (gocmd.Runner{Dir: r.Dir}).Decode(ctx, &env, "env", "-json", "GOFLAGS", "GOVERSION"); err != nil {
		return nil, err
	}
	j := &job{library: r.Library, goFlags: env.GOFLAGS}
	j.goVersion, _, _ = strings.Cut(env.GOVERSION, " ")
	// Any package may use the named ones, and go.mod bears on all.
	if j.Program, err = gotype.LoadPackages(ctx, r.Dir, []string{"work"}, true); err != nil {
		return nil, err
	}
	if j.scratch, err = os.MkdirTemp("", "wirefit-adopt-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(j.scratch)
	j.readFiles()
	j.findImports(namedBy(r.Patterns, named))

	b, err := j.settle(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Adopted: len(b.sources)}
	if result.Adopted > 0 {
		if err := j.keepLanguage(ctx, b); err != nil {
			return nil, err
		}
		result.Notes, result.Edits = b.notes, slices.Concat(b.modFiles, b.sourceEdits())
		if j.Vendored {
			result.vendor = j.vendorFolder()
		}
	}
	tests := 0
	for _, c := range j.imports {
		if c.reason == testReason {
			tests++
		} else if c.named && c.reason != "" {
			result.Left = append(result.Left, Left{c.Path, c.line, c.from, c.reason})
		}
	}
	if tests > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("Left %s in tests, where the original package checks the change.", text.Count(tests, "import")))
	}
	slices.SortStableFunc(result.Left, func(a, b Left) int { return cmp.Compare(a.Path, b.Path) })
	return result, nil
}

func (b *build) sourceEdits() (edits []files.Edit) {
	for _, f := range slices.SortedFunc(maps.Keys(b.sources), func(a, b *file) int { return cmp.Compare(a.Path, b.Path) }) {
		edits = append(edits, files.Edit{Path: f.Path, Old: f.Source, New: b.sources[f]})
	}
	return edits
}

// VendorCommand returns the command that must follow the edits, or "".
func (r *Result) VendorCommand() string {
	if r.vendor == nil {
		return ""
	}
	return "go " + r.vendor.command + " vendor"
}

// Write makes all of the change or none, and brings a vendor folder up to date.
func (r *Result) Write(ctx context.Context) error {
	if r.vendor != nil {
		return r.vendor.applyWith(ctx, r.Edits)
	}
	return files.Apply(r.Edits)
}
