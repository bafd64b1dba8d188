package schema

import (
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// Go returns a formatted file of package pkg. Each field has tags for JSON, MessagePack
// and Protobuf, and only the standard library is imported.
func (b *Blueprint) Go(pkg string) ([]byte, error) {
	if err := naming.CheckPackage(pkg, true); err != nil {
		return nil, err
	}
	b.nameAll()
	g := goFile{
		names: map[*Declaration]string{}, collections: map[*Type]string{}, spelled: map[*Enum]bool{},
		taken: naming.Scope{}, imports: map[string]bool{},
	}
	if b.Root.Kind != Record {
		g.collections[b.Root] = g.taken.Claim(b.Name)
	}
	declared := b.declared()
	for _, at := range declared {
		g.names[at.declaration()] = g.taken.Claim(at.declaration().goName())
	}
	for at := range b.places() {
		g.spelled[at.Enum] = g.spelled[at.Enum] || !at.Numeric && (at.field != nil || at.path[0] == jsonwalk.Root[0])
	}
	if b.Root.Kind != Record {
		g.root(b.Root)
	}
	for _, at := range declared {
		name := g.names[at.declaration()]
		g.printf("\n%s", above(renamed(at.doc(name), at.declaration(), name), ""))
		if at.Kind == Record {
			g.record(at.Struct, name)
		} else {
			g.enum(at.Enum, name)
		}
	}
	for ; len(g.pending) > 0; g.pending = g.pending[1:] {
		g.printf("\ntype %s %s\n", g.collections[g.pending[0]], g.literal(g.pending[0]))
	}
	return format.Source([]byte(g.head(pkg) + g.body.String()))
}

// renamed mends a comment that starts with the name in Protobuf.
func renamed(doc string, d *Declaration, goName string) string {
	if rest, ok := strings.CutPrefix(doc, d.Name[strings.LastIndex(d.Name, ".")+1:]+" "); ok {
		return goName + " " + rest
	}
	return doc
}

type goFile struct {
	body        strings.Builder
	names       map[*Declaration]string
	collections map[*Type]string // those with a name
	pending     []*Type          // of these, the ones still to be declared
	spelled     map[*Enum]bool   // JSON has its names somewhere
	taken       naming.Scope
	imports     map[string]bool
}

func (g *goFile) printf(format string, args ...any) { fmt.Fprintf(&g.body, format, args...) }

func (g *goFile) head(pkg string) string {
	paths := `"` + strings.Join(slices.Sorted(maps.Keys(g.imports)), "\"\n\"") + `"`
	switch len(g.imports) {
	case 0:
		return "package " + pkg + "\n"
	case 1:
		return "package " + pkg + "\n\nimport " + paths + "\n"
	}
	return "package " + pkg + "\n\nimport (\n" + paths + "\n)\n"
}

// root is an alias where a defined type would lose its meaning.
func (g *goFile) root(t *Type) {
	alias := "= "
	if t.isCollection() || t.Name != "" {
		alias = ""
	}
	g.printf("\n// %s is one message.\ntype %[1]s %s%s\n", g.collections[t], alias, g.literal(t))
}

func (g *goFile) record(s *Struct, name string) {
	if len(s.Fields) == 0 && !s.keepsUnknown {
		g.printf("type %s struct{}\n", name)
		return
	}
	g.printf("type %s struct {\n", name)
	taken := naming.Scope{}
	for _, f := range s.Fields {
		text := f.textTag()
		g.printf("%s%s %s `json:\"%s\" msgpack:\"%s\" %s`%s\n", above(f.Doc, ""), taken.Claim(f.goName()), g.typeOf(f.Type),
			text, strings.TrimSuffix(text, ",string"), f.protobufTag(), trailing(f.goRemark()))
	}
	if s.keepsUnknown {
		g.printf("\n%s []byte `json:\"-\" msgpack:\"-\" protobuf:\",unknown\"` // groups and extensions\n", taken.Claim("Unknown"))
	}
	g.printf("}\n")
}

// taggable reports whether Go has the field in JSON and MessagePack.
func (f *Field) taggable() bool { return !f.Hidden && naming.Spellable(f.Key) }

func (f *Field) goRemark() string {
	if !f.Hidden && !f.taggable() {
		return "no tag can spell the key " + strconv.Quote(f.Key)
	}
	return f.Remark
}

func (f *Field) textTag() string {
	if !f.taggable() {
		return "-"
	}
	tag := f.Key
	if f.Unset == Missing {
		tag += map[bool]string{true: ",omitempty", false: ",omitzero"}[f.OmitEmpty]
	}
	if f.Type.Pointee().Quoted {
		tag += ",string"
	}
	return tag
}

// protobufTag has the long form of protoc-gen-go for what the short one cannot say.
func (f *Field) protobufTag() string {
	t, tag := f.Type, strconv.Itoa(f.Number)
	switch {
	case f.Unpacked:
		return fmt.Sprintf(`protobuf:"%s,%d,rep"`, t.Elem.wireName(), f.Number)
	case t.Kind == Map && t.Key.Encoding != "":
		return fmt.Sprintf(`protobuf:"bytes,%d,rep" protobuf_key:"%s,1" protobuf_val:"%s,2"`, f.Number, t.Key.wireName(), t.Elem.wireName())
	case t.leaf().Encoding != "":
		tag += "," + t.leaf().Encoding
	}
	if slices.ContainsFunc(t.chain(), (*Type).wrapsMessages) {
		tag += ",nullable"
	}
	if f.Oneof != "" {
		tag += ",oneof=" + f.Oneof
	}
	return `protobuf:"` + tag + `"`
}

// wrapsMessages reports whether t is a list or map in which a message may be null.
func (t *Type) wrapsMessages() bool {
	return t.isCollection() && t.Elem.Kind == Pointer && t.Elem.Elem.IsMessage() && !t.Elem.NeverNil
}

func (g *goFile) typeOf(t *Type) string {
	if t.Name == "" {
		return g.literal(t)
	}
	if g.collections[t] == "" {
		g.collections[t], g.pending = g.taken.Claim(naming.Exported(naming.Words(t.Name), "List")), append(g.pending, t)
	}
	return g.collections[t]
}

var leafTypes = map[Kind][2]string{
	Open: {"any"}, Bytes: {"[]byte"}, Number: {"json.Number", "encoding/json"}, Raw: {"json.RawMessage", "encoding/json"},
	Time: {"time.Time", "time"}, Duration: {"time.Duration", "time"},
}

func (g *goFile) literal(t *Type) string {
	switch t.Kind {
	case Record, Enumerated:
		if t.Numeric && g.spelled[t.Enum] {
			return "int32"
		}
		return g.names[t.declaration()]
	case Pointer:
		return "*" + g.typeOf(t.Elem)
	case List:
		return "[]" + g.typeOf(t.Elem)
	case Map:
		return "map[" + t.Key.Basic + "]" + g.typeOf(t.Elem)
	}
	leaf := leafTypes[t.Kind]
	if leaf[1] != "" {
		g.imports[leaf[1]] = true
	}
	return cmp.Or(leaf[0], t.Basic)
}
