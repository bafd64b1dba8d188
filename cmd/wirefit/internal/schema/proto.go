package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

const (
	indentation = "  "
	exactRemark = "comments that start like this one keep the shape of the JSON."
)

// Proto returns a proto3 file in which the root message comes first.
func (b *Blueprint) Proto() (string, error) {
	if err := naming.CheckPackage(b.Package, false); err != nil && b.Package != "" {
		return "", err
	}
	b.nameAll()
	p := newProtoFile(b)
	if b.Root.Kind != Record {
		if b.Root.Name != "" || b.Root.IsMessage() { // only these can hold themselves
			p.named[b.Root.signature()] = b.rootName()
		}
		p.addWrapper(b.Root, b.rootName())
	}
	for _, at := range b.declared() {
		switch d := at.declaration(); {
		case d.foreign != nil:
		case at.Kind == Record:
			p.add(d.Name, at.doc(d.Name), "message", p.structBody(at.Struct))
		case at.Kind == Enumerated:
			p.add(d.Name, d.Doc, "enum", enumBody(at.Enum))
		}
	}
	for ; len(p.pending) > 0; p.pending = p.pending[1:] {
		p.pending[0]()
	}
	return p.text(), nil
}

// Imports returns the other files that declare some of b's types.
func (b *Blueprint) Imports() (files []protoreflect.FileDescriptor) {
	for _, at := range b.declared() {
		if d := at.declaration().foreign; d != nil {
			files = append(files, d.ParentFile())
		}
	}
	return files
}

// A protoFile is a .proto file that is being written.
type protoFile struct {
	*Blueprint
	top     block
	imports map[string]bool
	taken   naming.Scope
	inner   map[string]bool   // the names of nested declarations, which may hide others
	named   map[string]string // the wrappers so far, by signature
	pending []func()          // each writes a wrapper that has been named
}

// A block is a message or an enum.
type block struct {
	doc, keyword, name string
	lines              []string
	nested             []*block
}

func newProtoFile(b *Blueprint) *protoFile {
	p := &protoFile{Blueprint: b, taken: b.scope(), imports: map[string]bool{}, inner: map[string]bool{}, named: map[string]string{}}
	for _, name := range b.names() {
		for _, part := range strings.Split(name, ".")[1:] {
			p.inner[part] = true
		}
	}
	return p
}

// add declares a name, and as empty messages those that it is nested in.
func (p *protoFile) add(name, doc, keyword string, lines []string) {
	at := &p.top
	for part := range strings.SplitSeq(name, ".") {
		i := slices.IndexFunc(at.nested, func(b *block) bool { return b.name == part })
		if i < 0 {
			i, at.nested = len(at.nested), append(at.nested, &block{keyword: "message", name: part})
		}
		at = at.nested[i]
	}
	at.doc, at.keyword, at.lines = doc, keyword, lines
}

func (p *protoFile) text() string {
	var imports []string
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		imports = append(imports, "import "+quote(path)+";")
	}
	var out strings.Builder
	if p.header != "" {
		out.WriteString(above(p.header, "") + "\n")
	}
	out.WriteString(above(marks.Exact.String()+"; "+exactRemark, ""))
	out.WriteString("syntax = \"proto3\";\n")
	if p.Package != "" {
		out.WriteString("\npackage " + p.Package + ";\n")
	}
	for _, lines := range [][]string{imports, p.options} {
		if len(lines) > 0 {
			out.WriteString("\n" + strings.Join(lines, "\n") + "\n")
		}
	}
	for _, b := range p.top.nested {
		b.write(&out, "")
	}
	return out.String()
}

func (b *block) write(out *strings.Builder, indent string) {
	fmt.Fprintf(out, "\n%s%s%s %s {", above(b.doc, indent), indent, b.keyword, b.name)
	if len(b.lines)+len(b.nested) == 0 {
		out.WriteString("}\n")
		return
	}
	out.WriteString("\n")
	for _, line := range b.lines {
		out.WriteString(strings.TrimRight(indent+indentation+line, " ") + "\n")
	}
	for _, inner := range b.nested {
		inner.write(out, indent+indentation)
	}
	out.WriteString(indent + "}\n")
}

func (p *protoFile) structBody(s *Struct) (lines []string) {
	done := map[string]bool{}
	for _, f := range s.Fields {
		if f.Oneof == "" {
			lines = append(lines, p.fieldLines(f)...)
		} else if !done[f.Oneof] {
			done[f.Oneof], lines = true, append(lines, p.oneofLines(f.Oneof, s.Fields)...)
		}
	}
	return append(lines, s.reserved.lines(int(protowire.MaxValidNumber))...)
}

func (p *protoFile) oneofLines(name string, fields []*Field) []string {
	lines := []string{"oneof " + name + " {"}
	for _, f := range fields {
		if f.Oneof == name {
			for _, line := range p.fieldLines(f) {
				lines = append(lines, indentation+line)
			}
		}
	}
	return append(lines, "}")
}

func (p *protoFile) fieldLines(f *Field) []string {
	var options []string
	if f.Key != defaultKey(f.Name) {
		options = append(options, "json_name = "+quote(f.Key))
	}
	if f.Unpacked {
		options = append(options, "packed = false")
	}
	line := fmt.Sprintf("%s %s = %d", p.fieldType(f), f.Name, f.Number)
	if options != nil {
		line += " [" + strings.Join(options, ", ") + "]"
	}
	comment := strings.Join(slices.DeleteFunc([]string{f.marks().String(), f.Remark}, func(s string) bool { return s == "" }), "; ")
	return append(commentLines(f.Doc), line+";"+trailing(comment))
}

// held returns the type of each value that a field of type t has.
func (t *Type) held() *Type {
	if t.isCollection() {
		return t.element()
	}
	return t.Pointee()
}

func (p *protoFile) fieldType(f *Field) string {
	held := f.Type.held()
	switch name := p.valueType(held); {
	case f.Type.Kind == List:
		return "repeated " + name
	case f.Type.Kind == Map:
		return fmt.Sprintf("map<%s, %s>", f.Type.Key.protoKind(), name)
	case f.Type.Kind == Pointer && f.Oneof == "" && !held.IsMessage() && held.Kind < Pointer:
		return "optional " + name
	default:
		return name
	}
}

func (p *protoFile) valueType(t *Type) string {
	switch d := t.declaration(); {
	case t.Kind == Time || t.Kind == Duration:
		p.imports["google/protobuf/"+strings.ToLower(kindNames[t.Kind])+".proto"] = true
		return p.imported("google.protobuf." + kindNames[t.Kind])
	case d != nil && d.foreign != nil:
		p.imports[d.foreign.ParentFile().Path()] = true
		return p.imported(string(d.foreign.FullName()))
	case d != nil:
		return p.own(d.Name)
	case t.IsMessage() || t.Kind >= Pointer:
		return p.own(p.wrapper(t))
	}
	return t.protoKind().String()
}

// own spells a name of this file in full if a nested one could hide it. A map field
// declares a message whose name ends in Entry.
func (p *protoFile) own(name string) string {
	if first, _, _ := strings.Cut(name, "."); p.inner[first] || strings.HasSuffix(first, "Entry") {
		return strings.TrimSuffix("."+p.Package, ".") + "." + name
	}
	return name
}

// imported puts a dot before a full name whose start could mean something nearer.
func (p *protoFile) imported(name string) string {
	first, _, _ := strings.Cut(name, ".")
	if first != "google" || p.inner[first] || strings.Contains(p.Package+".", ".google.") {
		return "." + name
	}
	return name
}

// hasPresence reports whether Protobuf tells a field of type t that is unset from one
// that is zero.
func (t *Type) hasPresence() bool { return t.Kind == Pointer || t.IsMessage() }

func (f *Field) marks() marks.Set {
	set := f.Type.held().marks()
	switch presence := f.Type.hasPresence(); {
	case f.Unset == Null:
		set |= marks.Null
	case f.Unset == Missing && !presence:
		set |= marks.Omit
	case f.Unset == Zero && presence:
		set |= marks.Zero
	}
	return set
}

func (t *Type) marks() (set marks.Set) {
	for mark, applies := range map[marks.Set]bool{marks.JSON: t.Kind == Raw, marks.Quoted: t.Quoted, marks.Nanos: t.Nanos, marks.Number: t.Numeric} {
		if applies {
			set |= mark
		}
	}
	return set
}

func enumBody(e *Enum) (lines []string) {
	numbers := map[int]bool{}
	for _, v := range e.Values {
		numbers[v.Number] = true
		lines = append(append(lines, commentLines(v.Doc)...), fmt.Sprintf("%s = %d;%s", v.Name, v.Number, trailing(v.Remark)))
	}
	if len(numbers) < len(e.Values) {
		lines = slices.Insert(lines, 0, "option allow_alias = true;")
	}
	return append(lines, e.reserved.lines(1<<31-1)...)
}

func (r reservations) lines(highest int) (lines []string) {
	var numbers, names []string
	for _, span := range slices.SortedFunc(slices.Values(r.numbers), func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) }) {
		switch first, last := span[0], span[1]; {
		case first == last:
			numbers = append(numbers, fmt.Sprint(first))
		case last >= highest:
			numbers = append(numbers, fmt.Sprint(first, " to max"))
		default:
			numbers = append(numbers, fmt.Sprint(first, " to ", last))
		}
	}
	for _, name := range r.names {
		names = append(names, quote(name))
	}
	for _, list := range [][]string{numbers, names} {
		if list != nil {
			lines = append(lines, "reserved "+strings.Join(list, ", ")+";")
		}
	}
	if lines == nil {
		return nil
	}
	return append([]string{""}, lines...)
}

// quote returns a string literal of Protobuf's.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return `"` + out.String() + `"`
}
