package infer

import (
	"bytes"
	"fmt"
	"go/format"
	"go/token"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
)

// Go returns a formatted Go file in package pkg that declares the root type
// and all it needs. The root is an alias where a defined type would lose its
// meaning: for raw JSON, time.Time and pointers. Every field has a json and a
// protobuf tag.
func (s *Schema) Go(pkg string) ([]byte, error) {
	if !token.IsIdentifier(pkg) {
		return nil, fmt.Errorf("%q is not a Go package name", pkg)
	}
	order, uses := findUses(s.root)
	w := goWriter{names: s.typeNames(order, uses), imports: map[string]bool{}}
	if w.names[s.root.record] != s.name {
		root, alias := w.typeOf(s.root, false), ""
		if root[0] == '*' || s.root.isRaw() || s.root.kind == timeKind {
			alias = "= "
		}
		fmt.Fprintf(&w.body, "\n// %s is one message.\ntype %[1]s %s%s\n", s.name, alias, root)
	}
	for _, r := range s.records {
		w.record(r, uses[r])
	}
	header := "package " + pkg + "\n"
	switch {
	case w.imports["json"] && w.imports["time"]:
		header += "\nimport (\n\"encoding/json\"\n\"time\"\n)\n"
	case w.imports["json"]:
		header += "\nimport \"encoding/json\"\n"
	case w.imports["time"]:
		header += "\nimport \"time\"\n"
	}
	return format.Source(append([]byte(header), w.body.Bytes()...))
}

type goWriter struct {
	body    bytes.Buffer
	names   map[*record]string
	imports map[string]bool
}

func (w *goWriter) record(r *record, uses []use) {
	what := "the object at " + uses[0].path
	switch {
	case uses[0].path == jsonwalk.Root:
		what = "one message"
	case len(uses) > 1:
		what += " and elsewhere"
	}
	fmt.Fprintf(&w.body, "\n// %s is %s.\ntype %[1]s struct {\n", w.names[r], what)
	names, tags := fieldNames(r), protobufTags(r)
	for _, m := range r.members {
		tag, comment := m.key, ""
		if m.optional {
			tag += ",omitempty"
		}
		if why := remark(m); why != "" {
			comment = " // " + why
		}
		fmt.Fprintf(&w.body, "%s %s `json:\"%s\" protobuf:\"%s\"`%s\n", names[m.key], w.typeOf(m.shape, m.optional), tag, tags[m], comment)
	}
	w.body.WriteString("}\n")
}

// remark explains a type that is vaguer than a reader would expect.
func remark(m *member) string {
	s := m.shape
	for s.elem != nil {
		s = s.elem
	}
	switch {
	case s.unseen() && s.kind == rawKind:
		return schema.NeverSeen + "; raw to tell null from missing"
	case s.unseen():
		return schema.NeverSeen
	case s.kind == decimalKind, s.kind == rawKind && s.digits:
		return kindNames(s.seen) + "; raw to keep every digit"
	case s.kind == openKind, s.kind == rawKind:
		return kindNames(s.seen)
	}
	return ""
}

func kindNames(seen traits) string {
	var names []string
	for i, name := range []string{"bool", "number", "string", "array", "object"} {
		if seen.has(sawBool << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// typeOf adds a pointer where nil must stand for null or for a missing key.
// That leaves omitempty enough, and several libraries ignore omitzero.
func (w *goWriter) typeOf(s *shape, optional bool) string {
	pointer := s.nullable || optional
	switch s.kind {
	case openKind, rawKind, decimalKind:
		pointer = false
	case listKind, mapKind:
		if optional && s.elem.unseen() && !s.elem.nullable {
			return goTypes[openKind] // plainer than a pointer, behind which easyjson turns {} into null
		}
		pointer = optional && s.empty
	case stringKind:
		pointer = s.nullable || optional && s.empty
	}
	if pointer {
		return "*" + w.baseType(s)
	}
	return w.baseType(s)
}

// A long number is raw JSON and not a json.Number, which easyjson writes as a
// string and json v2 refuses outside the standard library.
var goTypes = map[kind]string{
	openKind: "any", rawKind: "json.RawMessage", boolKind: "bool", intKind: "int64", uintKind: "uint64",
	floatKind: "float64", decimalKind: "json.RawMessage", stringKind: "string", timeKind: "time.Time",
}

func (w *goWriter) baseType(s *shape) string {
	switch s.kind {
	case listKind:
		return "[]" + w.typeOf(s.elem, false)
	case mapKind:
		return "map[string]" + w.typeOf(s.elem, false)
	case recordKind:
		return w.names[s.record]
	case rawKind, decimalKind:
		w.imports["json"] = true
	case timeKind:
		w.imports["time"] = true
	}
	return goTypes[s.kind]
}
