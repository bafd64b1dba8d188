package view

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// jsonVersion changes only if a field of the JSON changes its meaning or goes.
const jsonVersion = 1

// quote returns a JSON string in which all that does not print is escaped. encoding/json
// would let through the control codes above 0x7f.
func quote(text string) string {
	b := append(make([]byte, 0, len(text)+2), '"')
	for _, r := range text {
		b = appendEscaped(b, r)
	}
	return string(append(b, '"'))
}

func appendEscaped(dst []byte, r rune) []byte {
	switch r {
	case '"', '\\':
		return append(dst, '\\', byte(r))
	case '\n':
		return append(dst, `\n`...)
	}
	return text.AppendJSONRune(dst, r)
}

// putQuoted is quote for a value, whose escapes may be too long to hold.
func (p page) putQuoted(text []byte) {
	p.put(`"`)
	for _, r := range string(text) {
		_, _ = p.Write(appendEscaped(p.AvailableBuffer(), r)) // Flush reports it
	}
	p.put(`"`)
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// member adds a member to an object that has some, unless its text is empty.
func (p page) member(name, text string) {
	if text != "" {
		p.put(`,"`, name, `":`, quote(text))
	}
}

func (p page) integer(name string, n int64) { p.put(`,"`, name, `":`, strconv.FormatInt(n, 10)) }

func separator(i int) string {
	if i == 0 {
		return ""
	}
	return ","
}

func (p page) startJSON() {
	fmt.Fprintf(p, `{"version":%d,"input":%s,"format":"%s","framing":"%s"`, jsonVersion, quote(p.Input), p.Format, p.Framing)
	if !p.ByHeader {
		p.member("message", p.Message)
	}
	p.member("suspicion", p.Suspicion)
	fmt.Fprintf(p, `,"guessed":%t,"doubted":%t,"also":[`, p.Guessed, p.Doubtful)
	for i, r := range p.Alternatives {
		fmt.Fprintf(p, `%s{"format":"%s","framing":"%s"}`, separator(i), r.Format, r.Framing)
	}
	p.put(`],"notes":`, quoteAll(p.Notes))
}

func (p page) finishJSON(s Summary) error {
	fmt.Fprintf(p, ",\n"+`"count":%d,"size":%d,"damaged":%d,"damage":[`, s.Records, s.Size, s.Damaged)
	for i, d := range s.Damage {
		fmt.Fprintf(p, "%s\n"+`{"offset":%d,"record":%d,"cause":%s`, separator(i), d.Offset, d.Record, quote(d.Cause))
		p.member("path", d.Path)
		fmt.Fprintf(p, `,"cut":%t,"limit":%t,"decompressed":%t,"around":{"offset":%d,"hex":"%x"}}`, d.Cut, d.Limit, d.Decompressed, d.AroundOffset, d.Around)
	}
	p.put("]}\n")
	return p.Flush()
}

// A jsonTree writes each node as an object, and each record on a line.
type jsonTree struct {
	page
	first bool // no node has been written in the open list
}

func newJSONTree(p page) *jsonTree {
	p.put(`,"records":[`)
	return &jsonTree{page: p, first: true}
}

var roleNames = [...]string{
	tree.Record: "record", tree.Field: "field", tree.Root: "root", tree.Element: "element",
	tree.Entry: "entry", tree.Key: "key", tree.KeyValue: "value", tree.Unread: "unread",
}

func (j *jsonTree) Enter(n *tree.Node) {
	if !j.first {
		j.put(",")
	}
	if n.Role == tree.Record {
		j.put("\n")
	}
	j.put(`{"role":"`, roleNames[n.Role], `"`)
	j.integer("offset", n.Offset)
	switch n.Role {
	case tree.Record, tree.Field:
		j.integer("number", int64(n.Number))
	case tree.Element:
		j.integer("index", int64(n.Number))
	case tree.Entry:
		j.put(`,"key":{`)
		j.reading(n.Key)
		j.put("}")
	}
	j.member("name", n.Name)
	j.member("wire", n.Wire)
	j.member("type", n.Type)
	if n.IsExt {
		j.integer("ext", int64(n.ExtType))
	}
	if h := n.Confluent; h != nil {
		j.integer("schema_id", int64(h.SchemaID))
		if len(h.Indexes) > 0 {
			j.put(`,"message_indexes":`, strings.ReplaceAll(fmt.Sprint(h.Indexes), " ", ","))
		}
	}
	j.readings(n)
	if n.Marks != 0 {
		j.put(`,"marks":`, quoteAll(n.Marks.Names()))
	}
	j.member("note", n.Note)
	if j.first = n.Branch; n.Branch {
		j.put(`,"children":[`)
	}
}

func (j *jsonTree) Leave(n *tree.Node) {
	if n.Branch {
		j.put("]")
	}
	j.integer("size", int64(n.Size))
	j.put("}")
	j.first = false
}

func (j *jsonTree) readings(n *tree.Node) {
	if n.Value.Kind == tree.Message || n.Value.Kind == tree.None { // the latter is a group
		j.put(`,"kind":"message"`)
	} else {
		j.put(",")
		j.reading(n.Value)
	}
	if len(n.Also) == 0 {
		return
	}
	j.put(`,"also":[`)
	for i, v := range n.Also {
		j.put(separator(i), "{")
		j.reading(v)
		j.put("}")
	}
	j.put("]")
}

// reading writes the members that tell of a value.
func (j *jsonTree) reading(v tree.Value) {
	j.put(`"kind":"`, v.Kind.String(), `"`)
	switch v.Kind {
	case tree.Array, tree.Map:
		j.integer("count", int64(v.Bits))
	case tree.Packed:
		j.member("item", v.Item())
		j.put(`,"value":[`)
		i := 0
		for item := range v.Items() {
			j.put(separator(i), scalarJSON(item))
			i++
		}
		j.put("]")
	case tree.String:
		j.put(`,"value":`)
		j.putQuoted(v.Bytes)
	default:
		j.put(`,"value":`, scalarJSON(v))
	}
	switch {
	case v.Kind == tree.Enum:
		j.integer("enum", int64(v.Bits))
	case v.Kind == tree.String && !utf8.Valid(v.Bytes):
		j.put(`,"hex":"`, hex.EncodeToString(v.Bytes), `"`)
	case v.InBin:
		j.member("wire", "bin")
	case v.Kind == tree.Extension:
		j.member("meaning", v.Reading())
	}
}

// scalarJSON puts an integer in quotes if a reader that makes a float of it could round it.
func scalarJSON(v tree.Value) string {
	const exact = 1<<53 - 1
	switch v.Kind {
	case tree.Nil:
		return "null"
	case tree.Bool:
		return v.String()
	case tree.Uint:
		if v.Bits <= exact {
			return v.String()
		}
	case tree.Int, tree.Sint:
		if n := int64(v.Bits); -exact <= n && n <= exact {
			return v.String()
		}
	case tree.Float, tree.Double:
		if f := v.Float(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return v.String()
		}
	case tree.Bytes:
		return `"` + hex.EncodeToString(v.Bytes) + `"`
	case tree.Enum:
		return quote(v.Text)
	}
	return quote(v.String())
}

func (j *jsonTree) Finish(s Summary) error {
	j.put("]")
	return j.finishJSON(s)
}
