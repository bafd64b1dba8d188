package adopt

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/goedit"
)

// replaceImport changes one import of a file in the given module. The new one goes where
// goimports would put it: in order, in the first group of other modules' packages, or in
// a new group after the standard library's.
func replaceImport(source []byte, r *replacement, module string) []byte {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, "", source, parser.ImportsOnly|parser.ParseComments)
	if err != nil {
		return source
	}
	var changes []goedit.Change
	for _, decl := range syntax.Decls {
		block := importBlock{source: source, file: positions.File(syntax.Pos()), decl: decl.(*ast.GenDecl), module: module}
		for _, spec := range block.decl.Specs {
			if spec := spec.(*ast.ImportSpec); importPath(spec) == r.from {
				if changes == nil {
					changes = block.move(spec, r.to)
				} else { // imported twice
					return replaceImport(goedit.Apply(source, changes), r, module)
				}
			}
		}
	}
	return goedit.Apply(source, changes)
}

// An importBlock is one import declaration.
type importBlock struct {
	source []byte
	file   *token.File
	decl   *ast.GenDecl
	module string
}

// An importGroup is imports without a blank line between them.
type importGroup []*ast.ImportSpec

func (b importBlock) move(spec *ast.ImportSpec, path string) []goedit.Change {
	inPlace := goedit.Change{From: b.file.Offset(spec.Path.Pos()), To: b.file.Offset(spec.Path.End()), Text: strconv.Quote(path)}
	groups := b.groups()
	own := slices.IndexFunc(groups, func(g importGroup) bool { return slices.Contains(g, spec) })
	if own < 0 {
		return []goedit.Change{inPlace}
	}
	isForeign := func(g importGroup) bool { return slices.ContainsFunc(g, b.isForeign) }
	target := own
	if !isForeign(groups[own]) {
		target = slices.IndexFunc(groups, isForeign)
	}
	alone := len(groups[own]) == 1
	if alone && (target < 0 || target == own) {
		return []goedit.Change{inPlace}
	}

	from, to := b.start(spec, groups[own]), b.end(spec)
	lines := string(goedit.Splice(b.source[:to], []goedit.Change{inPlace})[from:])
	switch {
	case alone && own > 0:
		from = b.end(groups[own-1][len(groups[own-1])-1])
	case alone:
		to = b.lineStart(top(groups[1][0]))
	}
	var at int
	if target < 0 {
		at, lines = b.end(groups[own][len(groups[own])-1]), "\n"+lines
	} else if i := slices.IndexFunc(groups[target], func(s *ast.ImportSpec) bool { return s != spec && importPath(s) > path }); i >= 0 {
		at = b.start(groups[target][i], groups[target])
	} else {
		at = b.end(groups[target][len(groups[target])-1])
	}
	return []goedit.Change{{From: at, To: at, Text: lines}, {From: from, To: to}}
}

// groups returns nil unless each import has its lines to itself.
func (b importBlock) groups() (groups []importGroup) {
	last := b.line(b.decl.Pos())
	for _, spec := range b.decl.Specs {
		spec := spec.(*ast.ImportSpec)
		switch first := b.line(top(spec)); {
		case first == last:
			return nil
		case groups == nil || first > last+1:
			groups = append(groups, nil)
		}
		groups[len(groups)-1], last = append(groups[len(groups)-1], spec), b.line(bottom(spec))
	}
	if b.line(b.decl.Rparen) == last {
		return nil
	}
	return groups
}

func (b importBlock) isForeign(spec *ast.ImportSpec) bool {
	host, _, _ := strings.Cut(importPath(spec), "/")
	return strings.Contains(host, ".") && !strings.HasPrefix(importPath(spec)+"/", b.module+"/")
}

func (b importBlock) line(pos token.Pos) int { return b.file.PositionFor(pos, false).Line }

func top(spec *ast.ImportSpec) token.Pos {
	if spec.Doc != nil {
		return spec.Doc.Pos()
	}
	return spec.Pos()
}

func bottom(spec *ast.ImportSpec) token.Pos {
	if spec.Comment != nil {
		return spec.Comment.End()
	}
	return spec.End()
}

// start returns the offset of an import's lines. A comment above the first of several is
// taken for the heading of the group.
func (b importBlock) start(spec *ast.ImportSpec, in importGroup) int {
	if len(in) > 1 && spec == in[0] {
		return b.lineStart(spec.Pos())
	}
	return b.lineStart(top(spec))
}

func (b importBlock) lineStart(pos token.Pos) int {
	return bytes.LastIndexByte(b.source[:b.file.Offset(pos)], '\n') + 1
}

func (b importBlock) end(spec *ast.ImportSpec) int {
	offset := b.file.Offset(bottom(spec))
	return offset + bytes.IndexByte(b.source[offset:], '\n') + 1
}
