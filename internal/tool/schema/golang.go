package schema

import (
	"bytes"
	"fmt"
	"go/format"
	"go/token"
)

// Go returns a formatted Go file in package pkg that declares the root type
// and all it needs. The root is an alias where a defined type would lose its
// meaning: for raw JSON, json.Number, time.Time and pointers.
func (s *Schema) Go(pkg string) ([]byte, error) {
	if !token.IsIdentifier(pkg) {
		return nil, fmt.Errorf("%q is not a Go package name", pkg)
	}
	w := goWriter{names: s.typeNames(), imports: map[string]bool{}}
	if w.names[s.root.record] != s.name {
		root, alias := w.typeOf(s.root, false), ""
		if k := s.root.kind; root[0] == '*' || k == rawKind || k == decimalKind || k == timeKind {
			alias = "= "
		}
		fmt.Fprintf(&w.body, "\n// %s is one message.\ntype %[1]s %s%s\n", s.name, alias, root)
	}
	for _, r := range s.records {
		w.record(r)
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

func (w *goWriter) record(r *record) {
	fmt.Fprintf(&w.body, "\n// %s is the object at %s.\ntype %[1]s struct {\n", w.names[r], r.path)
	names := fieldNames(r)
	for _, m := range r.members {
		tag, comment := m.key, ""
		if m.optional {
			tag += ",omitempty"
		}
		if m.unseen || m.elem != nil && m.elem.unseen {
			comment = " // never seen with a value"
		}
		fmt.Fprintf(&w.body, "%s %s `json:\"%s\"`%s\n", names[m.key], w.typeOf(m.shape, m.optional), tag, comment)
	}
	w.body.WriteString("}\n")
}

// typeOf adds a pointer where nil must stand for null or for a missing key.
// An optional number or bool always gets one, because json v2's omitempty
// keeps 0 and false.
func (w *goWriter) typeOf(s *shape, optional bool) string {
	pointer := s.nullable || optional
	switch s.kind {
	case openKind, rawKind:
		pointer = false
	case listKind, mapKind:
		pointer = optional && s.empty
	case stringKind:
		pointer = s.nullable || optional && s.empty
	}
	if pointer {
		return "*" + w.baseType(s)
	}
	return w.baseType(s)
}

var goTypes = map[kind]string{
	openKind: "any", rawKind: "json.RawMessage", boolKind: "bool", intKind: "int64", uintKind: "uint64",
	floatKind: "float64", decimalKind: "json.Number", stringKind: "string", timeKind: "time.Time",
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
