package view

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// smallShare is the part of all bytes below which the paths under one parent share a row.
const smallShare = 0.005

// A sizesView writes its byteCounts at the end.
type sizesView struct {
	page
	byteCounts
	whole  int64 // the bytes that shares are of, which are those after decompression
	rows   [][]string
	folded bool
}

func (v *sizesView) Finish(s Summary) error {
	var all pathCount
	v.root.sum(&all)
	if v.JSON {
		fmt.Fprintf(v, `,"totals":{"tags":%d,"lengths":%d,"values":%d,"framing":%d,"unread":%d,"compression":%d},"paths":[`,
			all.tags, all.lengths, all.values, v.framing, v.unread, v.compression)
		v.pathsJSON(&v.root, jsonwalk.Root)
		v.put("]")
		return v.finishJSON(s)
	}

	v.whole = s.Size + v.compression
	tags := "tags"
	if v.Format == records.Msgpack {
		tags = "keys"
	}
	v.rows = [][]string{{"bytes", "share", "count", tags, "lengths", "values", "path"}}
	v.addPaths(&v.root, jsonwalk.Root)
	v.addOther(v.framing, "(framing)")
	v.addOther(v.unread, "(unread)")
	v.addOther(-v.compression, "(compression)")
	v.table()

	v.put("\n")
	v.line("%s, %s. Of the messages, %s take %s, lengths %s and values %s.", v.count(s), records.ByteCount(s.Size),
		tags, percent(all.tags, v.root.total), percent(all.lengths, v.root.total), percent(all.values, v.root.total))
	v.line("Bytes include the paths below; %s, lengths and values do not.", tags)
	if v.folded {
		v.line("--full lists every path.")
	}
	v.damage(s)
	return v.Flush()
}

func (v *sizesView) pathsJSON(a *pathCount, path string) {
	if a != &v.root {
		v.put(",")
	}
	fmt.Fprintf(v, "\n"+`{"path":%s,"count":%d,"bytes":%d,"tags":%d,"lengths":%d,"values":%d}`, quote(path), a.count, a.total, a.tags, a.lengths, a.values)
	for _, child := range a.largestFirst() {
		v.pathsJSON(child, path+child.step)
	}
}

func (v *sizesView) addPaths(a *pathCount, path string) {
	v.addRow(a, path)
	children := a.largestFirst()
	small := slices.IndexFunc(children, func(c *pathCount) bool { return float64(c.total) < smallShare*float64(v.whole) })
	if v.Full || small < 0 || small == len(children)-1 && children[small].children == nil {
		small = len(children)
	}
	for _, child := range children[:small] {
		v.addPaths(child, path+child.step)
	}
	if small == len(children) {
		return
	}
	var rest pathCount
	for _, child := range children[small:] {
		child.sum(&rest)
		rest.total += child.total
	}
	v.addRow(&rest, fmt.Sprintf("%s (%d more)", path, len(children)-small))
	v.folded = true
}

func (v *sizesView) addRow(a *pathCount, path string) {
	v.rows = append(v.rows, []string{digits(a.total), percent(a.total, v.whole), digits(a.count), digits(a.tags), digits(a.lengths), digits(a.values), path})
}

func (v *sizesView) addOther(size int64, name string) {
	if size != 0 {
		v.rows = append(v.rows, []string{digits(size), percent(size, v.whole), "", "", "", "", name})
	}
}

// table aligns all cells but the last to the right.
func (v *sizesView) table() {
	widths := make([]int, len(v.rows[0])-1)
	for _, r := range v.rows {
		for i := range widths {
			widths[i] = max(widths[i], len(r[i]))
		}
	}
	for _, r := range v.rows {
		for i, width := range widths {
			v.put(spaces(width-len(r[i])), r[i], "  ")
		}
		v.line("%s", r[len(widths)])
	}
}

func digits(n int64) string { return strconv.FormatInt(n, 10) }

func percent(part, whole int64) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}
