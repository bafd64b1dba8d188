package adopt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/version"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/goedit"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// The reasons for which a file keeps its version of the language.
const (
	loopReason = "a loop may rely on sharing its variables, which ends with Go 1.22"
	vetReason  = "go test would refuse a printf call under a later one"
)

// keepLanguage gives a build constraint with the old version of Go to each file that would mean
// something else under its module's new go line. The compiler takes the language from there.
func (j *job) keepLanguage(ctx context.Context, b *build) error {
	refused, err := j.newlyRefused(ctx, b)
	if err != nil {
		return err
	}
	kept := map[string]int{}
	for _, f := range j.files {
		from, raised := b.oldGo[f.pkg.ModuleDir]
		old := version.Lang("go" + from)
		var reason string
		switch {
		case !raised || f.Syntax.GoVersion != "":
			continue
		case version.Compare(old, "go1.22") < 0 && noticesLoopVariables(f):
			reason = loopReason
		case refused[fileID(f.pkg.Types.Path(), f.Path)]:
			reason = vetReason
		default:
			continue
		}
		if version.Compare(old, "go1.21") < 0 { // the earliest that a file can ask for
			old = "go1.21"
		}
		if b.sources[f], err = constrain(b.source(f), old, reason); err != nil {
			return err
		}
		kept[fmt.Sprintf("//go:build %s keeps the language of %%s as it was: %s.", old, reason)]++
	}
	for _, format := range slices.Sorted(maps.Keys(kept)) {
		b.note(format, text.Count(kept[format], "file"))
	}
	return nil
}

// newlyRefused returns the fileID of each file in which the printf check of go test finds fault
// only under the new go line.
func (j *job) newlyRefused(ctx context.Context, b *build) (map[string]bool, error) {
	if !slices.ContainsFunc(slices.Collect(maps.Values(b.oldGo)), func(from string) bool { return version.Compare("go"+from, "go1.26") < 0 }) {
		return nil, nil
	}
	after, err := j.vet(ctx, &build{modFiles: b.modFiles}, "work")
	if err != nil || len(after) == 0 {
		return nil, err
	}
	var dirs []string
	for _, f := range j.files {
		id := fileID(f.pkg.Types.Path(), f.Path)
		if slices.ContainsFunc(after, func(found finding) bool { return found.file() == id }) {
			dirs = append(dirs, f.pkg.Dir)
		}
	}
	before, err := j.vet(ctx, new(build), gomodule.Patterns(dirs)...)
	refused := map[string]bool{}
	for _, finding := range after {
		if !slices.Contains(before, finding) {
			refused[finding.file()] = true
		}
	}
	return refused, err
}

var lineAndColumn = regexp.MustCompile(`:\d+:\d+$`)

// fileID names a file without its folder. Under -trimpath, go vet may answer from its cache with
// the folder of another copy of the module.
func fileID(pkg, path string) string {
	pkg, _, _ = strings.Cut(pkg, " [")
	return strings.TrimSuffix(pkg, "_test") + "/" + filepath.Base(path)
}

type finding struct{ Posn, Message string }

func (f finding) file() string { return lineAndColumn.ReplaceAllString(f.Posn, "") }

func (j *job) vet(ctx context.Context, b *build, patterns ...string) (findings []finding, err error) {
	tool, err := j.runner(b)
	if err != nil {
		return nil, err
	}
	out, err := gomodule.RunWithOverlay(ctx, tool, b.overlay(), append([]string{"vet", "-printf", "-json"}, patterns...)...)
	if failed, ok := errors.AsType[*gocmd.Error](err); ok { // some package does not compile, as before
		out, err = []byte(failed.Stdout), nil
	}
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var packages map[string]struct{ Printf json.RawMessage }
		if err := d.Decode(&packages); err != nil {
			return nil, fmt.Errorf("go vet: %w", err)
		}
		for name, p := range packages {
			var found []finding
			if json.Unmarshal(p.Printf, &found) == nil { // else it is why the package was not checked
				for _, one := range found {
					findings = append(findings, finding{fileID(name, one.Posn), one.Message})
				}
			}
		}
	}
	return findings, err
}

// constrain adds a version of Go to a file's build constraint.
func constrain(source []byte, language, reason string) ([]byte, error) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, "", source, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil {
		return nil, err
	}
	offset := positions.File(syntax.Pos()).Offset
	var current, legacy constraint.Expr
	var changes []goedit.Change
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			expr, err := constraint.Parse(comment.Text)
			switch {
			case err != nil || comment.Pos() > syntax.Package:
				continue
			case constraint.IsGoBuild(comment.Text):
				current = expr
			default:
				legacy = and(legacy, expr)
			}
			from := offset(comment.Pos())
			changes = append(changes, goedit.Change{From: from, To: from + bytes.IndexByte(source[from:], '\n') + 1})
		}
	}
	if current == nil {
		current = legacy
	}
	lines := fmt.Sprintf("// This file keeps its version of Go: %s.\n//go:build %s\n", reason, and(current, &constraint.TagExpr{Tag: language}))
	if changes == nil {
		// It goes below a licence and above the package's comment, but cannot follow a /* */ comment.
		at := syntax.Package
		for _, group := range syntax.Comments {
			if group == syntax.Doc || slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return c.Text[1] == '*' }) {
				at = min(at, group.Pos())
			}
		}
		changes, lines = []goedit.Change{{From: offset(at), To: offset(at)}}, lines+"\n"
	}
	changes[0].Text = lines
	return goedit.Apply(source, changes), nil
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}
