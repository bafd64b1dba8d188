package numbering

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/goedit"
)

// rewrite turns the numbers into edits.
func (p *plan) rewrite(s *source) error {
	p.Tags = map[*types.Var]reflect.StructTag{}
	for _, m := range p.messages {
		for _, u := range m.uses {
			if m.typ != nil && u.isNew && u.tag.Number != 0 {
				p.Tags[u.member.Origin()] = u.addTo(u.member.tags)
			}
		}
	}
	byFile := map[string]map[place]*field{}
	for at, f := range p.fields {
		if f.isNew && f.tag.Number != 0 {
			if byFile[at.path] == nil {
				byFile[at.path] = map[place]*field{}
			}
			byFile[at.path][at] = f
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		r := rewriter{positions: token.NewFileSet(), fields: byFile[path]}
		var err error
		if r.text, err = os.ReadFile(path); err != nil {
			return err
		}
		syntax, err := parser.ParseFile(r.positions, path, r.text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		edit := files.Edit{Path: path, Old: r.text, New: goedit.Apply(r.text, r.changes(syntax))}
		const convert = "convert it to a struct of your own with proto.Convert"
		switch {
		case s.importPath(filepath.Dir(path)) == "":
			p.lock(edit, "is declared outside your module", convert+", or add the tags in its own module")
		case goedit.IsGenerated(syntax):
			p.lock(edit, "is declared in a generated file", "have its generator write the tags, or "+convert)
		default:
			p.Edits = append(p.Edits, edit)
			p.Numbered += len(r.fields)
		}
	}
	return nil
}

// lock sets an edit aside, and reports each struct in it.
func (p *plan) lock(edit files.Edit, reason, fix string) {
	p.Locked = append(p.Locked, edit)
	reported := map[string]bool{}
	for _, f := range p.added {
		if f.at.path == edit.Path && !reported[f.owner] {
			reported[f.owner] = true
			p.report(Locked, f.at, f.owner, reason, fix)
		}
	}
}

// A rewriter adds tags to one file.
type rewriter struct {
	positions *token.FileSet
	text      []byte
	fields    map[place]*field
}

func (r *rewriter) offset(pos token.Pos) int { return r.positions.File(pos).Offset(pos) }

func (r *rewriter) changes(within ast.Node) (changes []goedit.Change) {
	ast.Inspect(within, func(n ast.Node) bool {
		if s, ok := n.(*ast.StructType); ok {
			for _, f := range s.Fields.List {
				changes = append(changes, r.fieldChanges(f)...)
			}
		}
		return true
	})
	return changes
}

// fieldChanges tags a field. One with several names is split, since each needs its own tag.
func (r *rewriter) fieldChanges(f *ast.Field) (changes []goedit.Change) {
	names := namesOf(f)
	if !slices.ContainsFunc(names, func(name *ast.Ident) bool { return r.fields[placeOf(r.positions, name.Pos())] != nil }) {
		return nil
	}
	for i, name := range names[:len(names)-1] {
		from, next := r.offset(name.End()), r.offset(names[i+1].Pos())
		between := withoutComma(string(r.text[from:next]))
		if !strings.HasSuffix(strings.TrimRight(between, " \t"), "\n") {
			between = strings.TrimRight(between, " \t") + r.newline(from)
		}
		changes = append(changes, goedit.Change{From: from, To: next, Text: " " + r.typeText(f.Type) + r.tagText(f, name) + between})
	}
	end, text := r.offset(f.Type.End()), r.tagText(f, names[len(names)-1])
	if f.Tag == nil {
		return append(changes, goedit.Change{From: end, To: end, Text: text})
	}
	return append(changes, goedit.Change{From: r.offset(f.Tag.Pos()), To: r.tagEnd(f.Tag), Text: text[1:]})
}

// withoutComma takes the comma out of the text between two names, which may also have comments.
func withoutComma(between string) string {
	for i := 0; ; i++ {
		if strings.HasPrefix(between[i:], "/*") {
			i += strings.Index(between[i:], "*/")
		} else if between[i] == ',' {
			return between[:i] + between[i+1:]
		}
	}
}

// tagEnd allows for carriage returns within backquotes, which the parser drops.
func (r *rewriter) tagEnd(tag *ast.BasicLit) int {
	from := r.offset(tag.Pos())
	if tag.Value[0] == '"' {
		return from + len(tag.Value)
	}
	return from + 2 + bytes.IndexByte(r.text[from+1:], '`')
}

// newline returns a line break and the indentation of the line that holds the offset.
func (r *rewriter) newline(offset int) string {
	line := r.text[bytes.LastIndexByte(r.text[:offset], '\n')+1:]
	return "\n" + string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// typeText returns a type as it is spelled, with the tags of the structs within it.
func (r *rewriter) typeText(t ast.Expr) string {
	return string(goedit.Splice(r.text[:r.offset(t.End())], r.changes(t))[r.offset(t.Pos()):])
}

// tagText returns a space and the tag for one name of f, in the quotes that f has, or "".
func (r *rewriter) tagText(f *ast.Field, name *ast.Ident) string {
	added := r.fields[placeOf(r.positions, name.Pos())]
	switch {
	case added == nil && f.Tag == nil:
		return ""
	case added == nil:
		return " " + f.Tag.Value
	}
	tags := string(added.addTo(tagsOf(f)))
	if f.Tag != nil && f.Tag.Value[0] == '"' {
		return " " + strconv.Quote(tags)
	}
	return " `" + tags + "`"
}

// addTo returns the old tags with f's added.
func (f *field) addTo(old reflect.StructTag) reflect.StructTag {
	pair := fmt.Sprintf("protobuf:%q", f.tag.Short())
	if tags := reflect.StructTag(strings.TrimLeft(strings.TrimRight(string(old), " ")+" "+pair, " ")); hasTag(tags) {
		return tags
	}
	return reflect.StructTag(pair) + " " + old // package reflect stops reading at a malformed pair
}
