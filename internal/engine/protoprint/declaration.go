package protoprint

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// A Declaration is an enum if it has values, and otherwise a message.
type Declaration struct {
	Doc      string
	Fields   []Field
	Values   []EnumValue
	Reserved Reserved

	name   string
	nested []*Declaration
}

// A Field is a field of a message. The members of a oneof are printed together, at the
// position of the first.
type Field struct {
	Name   string
	Number int
	Type   string // of one value
	Oneof  string

	// At most one of these three is set.
	Repeated bool
	Optional bool // ignored in a oneof, whose members have presence anyway
	KeyType  string

	Unpacked    bool
	JSONName    *string // printed if it is not nil and differs from the default
	Doc, Remark string  // comments above the field and after it
}

// An EnumValue is a constant of an enum.
type EnumValue struct {
	Name        string
	Number      int
	Doc, Remark string // comments above the value and after it
}

// Reserved holds the numbers and names that a message or an enum may not use.
type Reserved struct {
	Numbers [][2]int // first and last
	Names   []string
}

func (w *writer) declaration(d *Declaration) {
	w.line("")
	w.comment(d.Doc)
	keyword, highest := "message", int(protowire.MaxValidNumber)
	if d.Values != nil {
		keyword, highest = "enum", math.MaxInt32
	}
	w.block(keyword+" "+d.name, func() {
		w.fields(d.Fields)
		w.values(d.Values)
		w.paragraph(d.Reserved.statements(highest)...)
		for _, inner := range d.nested {
			w.declaration(inner)
		}
	})
}

func (w *writer) fields(fields []Field) {
	printed := map[string]bool{}
	for _, f := range fields {
		if f.Oneof == "" {
			w.field(f)
		} else if !printed[f.Oneof] {
			printed[f.Oneof] = true
			w.oneof(f.Oneof, fields)
		}
	}
}

func (w *writer) oneof(name string, fields []Field) {
	w.block("oneof "+name, func() {
		for _, f := range fields {
			if f.Oneof == name {
				w.field(f)
			}
		}
	})
}

func (w *writer) field(f Field) {
	text := f.Type
	switch {
	case f.Repeated:
		text = "repeated " + text
	case f.KeyType != "":
		text = "map<" + f.KeyType + ", " + text + ">"
	case f.Optional && f.Oneof == "":
		text = "optional " + text
	}
	text += fmt.Sprintf(" %s = %d", f.Name, f.Number)
	var options []string
	if f.JSONName != nil && *f.JSONName != DefaultJSONName(f.Name) {
		options = append(options, "json_name = "+Quote(*f.JSONName))
	}
	if f.Unpacked {
		options = append(options, "packed = false")
	}
	if options != nil {
		text += " [" + strings.Join(options, ", ") + "]"
	}
	w.comment(f.Doc)
	w.line(text + ";" + TrailingComment(f.Remark))
}

func (w *writer) values(values []EnumValue) {
	numbers := map[int]bool{}
	for _, v := range values {
		numbers[v.Number] = true
	}
	if len(numbers) < len(values) {
		w.line("option allow_alias = true;")
	}
	for _, v := range values {
		w.comment(v.Doc)
		w.line(fmt.Sprintf("%s = %d;%s", v.Name, v.Number, TrailingComment(v.Remark)))
	}
}

// statements takes the highest number that the declaration can have, which is spelled max.
func (r Reserved) statements(highest int) (statements []string) {
	var numbers, names []string
	for _, span := range slices.SortedFunc(slices.Values(r.Numbers), func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) }) {
		switch first, last := span[0], span[1]; {
		case first == last:
			numbers = append(numbers, fmt.Sprint(first))
		case last >= highest:
			numbers = append(numbers, fmt.Sprint(first, " to max"))
		default:
			numbers = append(numbers, fmt.Sprint(first, " to ", last))
		}
	}
	for _, name := range r.Names {
		names = append(names, Quote(name))
	}
	for _, list := range [][]string{numbers, names} {
		if list != nil {
			statements = append(statements, "reserved "+strings.Join(list, ", ")+";")
		}
	}
	return statements
}
