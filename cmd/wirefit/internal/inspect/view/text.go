package view

import (
	"fmt"
	"hash/maphash"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Widths in columns, past which text is cut.
const (
	valueWidth = 56
	otherWidth = 32 // of a key, or of another reading
)

const (
	gutter     = 2    // columns between cells
	blockRows  = 2000 // are aligned together
	maxIndent  = 24   // levels
	maxPadding = 48   // a wider cell pushes the rest of its row aside
	maxShown   = 100_000
)

// The cells of a row.
const (
	offsetCell = iota
	labelCell
	wireCell
	typeCell
	valueCell
	cellCount
)

type row struct {
	cells           [cellCount]string
	warning, remark string
}

// A textTree writes a row for each node.
type textTree struct {
	page
	rows   []row
	widths [cellCount]int // never shrink, so that a long output stays aligned

	record int
	paths  []uint64 // a hash of the path of each open node that has a row
	seed   maphash.Seed
	shown  map[uint64]bool // paths, each with the readings that it was shown to have

	cutValues, hidReadings bool
}

func newTextTree(p page) *textTree {
	t := &textTree{page: p, seed: maphash.MakeSeed(), shown: map[uint64]bool{}, paths: []uint64{0}}
	head := row{cells: [...]string{"offset", "field", "wire", "type", "value"}}
	if p.Format == records.Msgpack {
		head.cells[labelCell] = "key"
		if p.Message == "" {
			head.cells[typeCell] = ""
		}
	}
	t.rows = append(t.rows, head)
	return t
}

func (t *textTree) hidden(n *tree.Node) bool {
	return n.Role == tree.Record && t.Framing.IsBare()
}

func (t *textTree) Enter(n *tree.Node) {
	if n.Role == tree.Record {
		t.record = n.Number
	}
	if t.hidden(n) {
		return
	}
	r := row{warning: strings.Join(n.Marks.Names(), ", ")}
	r.cells = [...]string{strconv.FormatInt(n.Offset, 10), indent(len(t.paths)-1) + t.label(n), n.Wire, t.typeOf(n), t.value(n)}
	if n.IsExt {
		r.cells[wireCell] += fmt.Sprintf(" (%d)", n.ExtType)
	}
	if n.Note != "" {
		r.warning = strings.TrimPrefix(r.warning+": "+n.Note, ": ")
	}
	path := t.paths[len(t.paths)-1]
	if n.Role == tree.Field {
		path = maphash.Comparable(t.seed, [2]uint64{path, uint64(n.Number)})
	}
	t.paths = append(t.paths, path)
	if r.remark = t.otherReadings(n, path); n.Confluent != nil {
		r.remark = fmt.Sprint("schema id ", n.Confluent.SchemaID)
		if t.Format == records.Proto {
			r.remark += fmt.Sprint(", message indexes ", n.Confluent.Indexes)
		}
	}
	if t.rows = append(t.rows, r); len(t.rows) == blockRows || t.Full && len(r.cells[valueCell]) > 1<<16 {
		t.writeRows()
	}
}

func (t *textTree) Leave(n *tree.Node) {
	if !t.hidden(n) {
		t.paths = t.paths[:len(t.paths)-1]
	}
}

func indent(depth int) string {
	if depth > maxIndent {
		return fmt.Sprintf("%*s", 2*maxIndent, fmt.Sprintf("(depth %d) ", depth))
	}
	return spaces(2 * depth)
}

func (t *textTree) label(n *tree.Node) string {
	switch n.Role {
	case tree.Field:
		return strings.TrimSuffix(strconv.Itoa(n.Number)+" "+n.Name, " ")
	case tree.Element:
		return "[" + strconv.Itoa(n.Number) + "]"
	case tree.Entry:
		return t.clip(n.Key, otherWidth)
	case tree.Key:
		return "(key)"
	case tree.KeyValue:
		return "(value)"
	case tree.Unread:
		return "(unread)"
	case tree.Root:
		if !t.Framing.IsBare() {
			return "$"
		}
	}
	return "#" + strconv.Itoa(t.record)
}

// typeOf returns the declared type, or the one that is guessed.
func (t *textTree) typeOf(n *tree.Node) string {
	if n.Type != "" || n.Role != tree.Field || n.Marks&tree.Cut != 0 && n.Head == 0 {
		return n.Type
	}
	if t.Message != "" && n.Value.Kind != tree.None {
		return n.Value.Reading() + "?"
	}
	return n.Value.Reading()
}

func (t *textTree) value(n *tree.Node) string {
	if n.Value.Kind == tree.Message {
		return records.ByteCount(len(n.Value.Bytes))
	}
	text := t.clip(n.Value, valueWidth)
	if strings.HasSuffix(text, "…") { // a whole one ends with its quote or bracket
		text += " (" + records.ByteCount(len(n.Value.Bytes)) + ")"
	}
	return text
}

func (t *textTree) clip(v tree.Value, columns int) string {
	if t.Full || len(v.Bytes) == 0 {
		return v.String()
	}
	start := v.Start(columns * text.MaxBytesPerColumn)
	clipped := text.Clip(start, columns)
	t.cutValues = t.cutValues || clipped != start
	return clipped
}

// otherReadings lists them the first time that a field has these.
func (t *textTree) otherReadings(n *tree.Node, path uint64) string {
	if len(n.Also) == 0 {
		return ""
	}
	kinds := uint64(n.Value.Kind)
	for _, v := range n.Also {
		kinds = kinds<<8 | uint64(v.Kind)
	}
	key := maphash.Comparable(t.seed, [2]uint64{path, kinds})
	if t.shown[key] && t.Format == records.Proto { // in MessagePack, they are the only legible form
		t.hidReadings = true
		return ""
	}
	if !t.Full && len(t.shown) < maxShown {
		t.shown[key] = true
	}
	if !t.Full && isShortDouble(n.Value) {
		return "or a 64-bit integer"
	}
	var texts []string
	for _, v := range n.Also {
		texts = append(texts, "or "+v.Reading()+" "+t.clip(v, otherWidth))
	}
	return strings.Join(texts, ", ")
}

// isShortDouble reports whether v has so few digits that hardly an integer has its bits.
func isShortDouble(v tree.Value) bool {
	const digits = 12
	return v.Kind == tree.Double && len(v.String()) <= digits
}

func (t *textTree) writeRows() {
	for _, r := range t.rows {
		for i, cell := range r.cells {
			// A value widens its column only if something follows it.
			if w := text.Width(cell); i != valueCell || w <= maxPadding/2 && r.warning+r.remark != "" {
				t.widths[i] = max(t.widths[i], min(w, maxPadding))
			}
		}
	}
	for _, r := range t.rows {
		t.writeRow(r)
	}
	clear(t.rows)
	t.rows = t.rows[:0]
}

func (t *textTree) writeRow(r row) {
	t.put(spaces(t.widths[offsetCell]-len(r.cells[offsetCell])), t.paint(dim, r.cells[offsetCell]))
	pending := 0 // spaces, which only a further cell needs
	cell := func(s string, width int) {
		if s != "" {
			t.put(spaces(pending+gutter), s)
			pending = max(0, width-text.Width(s))
		} else if width > 0 {
			pending += gutter + width
		}
	}
	for i := labelCell; i < cellCount; i++ {
		cell(r.cells[i], t.widths[i])
	}
	if r.warning != "" {
		cell(t.paint(yellow, "! "+r.warning), 0)
	}
	cell(t.paint(dim, r.remark), 0)
	t.put("\n")
}

func (t *textTree) Flush() error {
	t.writeRows()
	return t.page.Flush()
}

func (t *textTree) Finish(s Summary) error {
	t.writeRows()
	t.put("\n", t.count(s), ", ", records.ByteCount(s.Size), ".")
	switch {
	case t.cutValues && t.hidReadings:
		t.put(" --full shows long values whole, and other readings on every row.")
	case t.cutValues:
		t.put(" --full shows long values whole.")
	case t.hidReadings:
		t.put(" Other readings are shown once for each field; --full shows all.")
	}
	t.put("\n")
	t.damage(s)
	return t.page.Flush()
}
