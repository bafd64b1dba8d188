package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gosource"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// GoOptions control [Model.Go].
type GoOptions struct {
	Package string

	// ForHarness prints the copy that bench gives to other libraries and their code generators:
	//
	//   - Tags say omitempty, since jsoniter, segmentio, vmihailenco and shamaton ignore omitzero.
	//     The two mean the same for inferred types, which have a pointer wherever they would differ.
	//   - There are no msgpack tags, since the harness adds those that each library reads.
	//   - No field has the name of a generated method, and a scalar root can be given methods.
	ForHarness bool
}

// Go returns a formatted Go file that declares the types. Each field has tags for JSON,
// MessagePack and Protobuf, and only the standard library is imported.
func (m *Model) Go(o GoOptions) ([]byte, error) {
	if err := naming.CheckPackage(o.Package, true); err != nil {
		return nil, err
	}
	m.nameAll()
	g := goFile{
		File: gosource.New(), GoOptions: o, taken: protoprint.Scope{},
		names: map[*Declaration]string{}, collections: map[*Type]string{}, byName: map[*Enum]bool{},
	}
	if m.Root.Kind != Record {
		g.collections[m.Root] = g.taken.Claim(m.Name)
	}
	declared := m.declared()
	for _, at := range declared {
		g.names[at.declaration()] = g.taken.Claim(at.declaration().goName())
	}
	for at := range m.places() {
		g.byName[at.Enum] = g.byName[at.Enum] || !at.Numeric && (at.field != nil || at.path[0] == jsonwalk.Root[0])
	}
	if m.Root.Kind != Record {
		g.root(m.Root)
	}
	for _, at := range declared {
		name := g.names[at.declaration()]
		g.Line("")
		g.comment(renamed(at.doc(name), at.declaration(), name))
		if at.Kind == Record {
			g.record(at.Struct, name)
		} else {
			g.enum(at.Enum, name)
		}
	}
	for ; len(g.pending) > 0; g.pending = g.pending[1:] {
		g.Line("\ntype %s %s", g.collections[g.pending[0]], g.pending[0].goLiteral(g.nameOf))
	}
	if o.ForHarness {
		return g.Format(gosource.GeneratedHeader, o.Package)
	}
	return g.Format("", o.Package)
}

// renamed replaces the Protobuf name at the start of a comment.
func renamed(doc string, d *Declaration, goName string) string {
	if rest, ok := strings.CutPrefix(doc, d.Name[strings.LastIndex(d.Name, ".")+1:]+" "); ok {
		return goName + " " + rest
	}
	return doc
}

type goFile struct {
	*gosource.File
	GoOptions
	names       map[*Declaration]string
	collections map[*Type]string // those with a name
	pending     []*Type          // of these, the ones still to be declared
	byName      map[*Enum]bool   // JSON has the names of its values somewhere
	taken       protoprint.Scope
}

func (g *goFile) comment(text string) {
	for _, line := range protoprint.CommentLines(text) {
		g.Line("%s", line)
	}
}

// root declares an alias where a defined type would be encoded differently.
func (g *goFile) root(t *Type) {
	alias := "= "
	if t.isCollection() || t.Name != "" || g.ForHarness && t.Kind == Scalar {
		alias = ""
	}
	literal := t.goLiteral(g.nameOf)
	if t.Kind == Enumerated {
		literal = g.nameOf(t)
	}
	g.Line("\n// %s is one message.\ntype %[1]s %s%s", g.collections[t], alias, literal)
}

func (g *goFile) record(s *Struct, name string) {
	if len(s.Fields) == 0 && !s.keepsUnknown {
		g.Line("type %s struct{}", name)
		return
	}
	taken := protoprint.Scope{}
	if g.ForHarness {
		taken = protoprint.NewScope(naming.GeneratedMethods...)
	}
	g.Block("type "+name+" struct", func() {
		for _, f := range s.Fields {
			g.comment(f.Doc)
			g.Line("%s %s %#q%s", taken.Claim(f.goName()), f.Type.Go(g.nameOf), g.tags(f), protoprint.TrailingComment(f.goRemark()))
		}
		if s.keepsUnknown {
			g.Line("\n%s []byte `json:\"-\" msgpack:\"-\" protobuf:\",unknown\"` // groups and extensions", taken.Claim("Unknown"))
		}
	})
}

// taggable reports whether Go has the field in JSON and MessagePack.
func (f *Field) taggable() bool { return !f.Hidden && (f.JSONTag != "" || naming.FitsTag(f.Key)) }

func (f *Field) goRemark() string {
	if !f.Hidden && !f.taggable() {
		return "no tag can spell the key " + strconv.Quote(f.Key)
	}
	return f.Remark
}

func (g *goFile) tags(f *Field) string {
	text := cmp.Or(f.JSONTag, f.jsonTag(f.OmitEmpty || g.ForHarness))
	if g.ForHarness {
		return fmt.Sprintf("json:%q %s", text, f.protobufTags())
	}
	return fmt.Sprintf("json:%q msgpack:%q %s", text, strings.TrimSuffix(text, ",string"), f.protobufTags())
}

func (f *Field) jsonTag(omitEmpty bool) string {
	if !f.taggable() {
		return "-"
	}
	tag := f.Key
	switch {
	case f.Unset == Missing && omitEmpty:
		tag += ",omitempty"
	case f.Unset == Missing:
		tag += ",omitzero"
	}
	if f.Type.Pointee().Quoted {
		tag += ",string"
	}
	return tag
}

// protobufTags uses the long form of protoc-gen-go for what the short one cannot say.
func (f *Field) protobufTags() string {
	switch t := f.Type; {
	case f.Unpacked:
		return fmt.Sprintf(`protobuf:"%s,%d,rep"`, t.Elem.wire(), f.Number)
	case t.Kind == Map && t.Key.Encoding != prototag.Default:
		return fmt.Sprintf(`protobuf:"bytes,%d,rep" protobuf_key:"%s,1" protobuf_val:"%s,2"`, f.Number, t.Key.wire(), t.Elem.wire())
	}
	tag := prototag.Tag{Number: protowire.Number(f.Number), Oneof: f.Oneof}
	tag.Encoding, tag.Nullable = f.Type.leaf().Encoding, slices.ContainsFunc(f.Type.chain(), (*Type).wrapsMessages)
	return fmt.Sprintf("protobuf:%q", tag.Short())
}

// wrapsMessages reports whether t is a list or map in which a message may be null.
func (t *Type) wrapsMessages() bool {
	return t.isCollection() && t.Elem.Kind == Pointer && t.Elem.Elem.IsMessage() && !t.Elem.NeverNil
}

// nameOf returns the name of a struct, an enum or a named collection in this file.
func (g *goFile) nameOf(t *Type) string {
	switch {
	case t.Numeric && g.byName[t.Enum]:
		return "int32" // the enum's methods would write a name
	case t.declaration() != nil:
		return g.names[t.declaration()]
	case g.collections[t] == "":
		g.collections[t] = g.taken.Claim(cmp.Or(t.GoName, naming.Exported(naming.Words(t.Name), "List")))
		g.pending = append(g.pending, t)
	}
	return g.collections[t]
}

// Go returns t as a Go expression. It asks name for the types that need a declaration:
// structs, enums, and those with a Name.
func (t *Type) Go(name func(*Type) string) string {
	if t.Name != "" || t.declaration() != nil {
		return name(t)
	}
	return t.goLiteral(name)
}

func (t *Type) goLiteral(name func(*Type) string) string {
	switch {
	case t.SQLNull == "Null":
		return "sql.Null[" + t.Elem.Go(name) + "]"
	case t.SQLNull != "":
		return "sql." + t.SQLNull
	case t.Kind == Pointer:
		return "*" + t.Elem.Go(name)
	case t.Kind == List:
		return "[]" + t.Elem.Go(name)
	case t.Kind == Map:
		return "map[" + t.Key.Go(name) + "]" + t.Elem.Go(name)
	case t.ArrayLen != nil:
		return fmt.Sprintf("[%d]byte", *t.ArrayLen)
	}
	return cmp.Or(kinds[t.Kind].inGo, t.Basic.String())
}
