package protojson

import (
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A FieldMask is one string of its paths, with commas between them and a_b written as aB.

const toUpper = 'a' - 'A'

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func (e *encoder) fieldMask(paths []string, start int) int {
	n := start
	for _, path := range paths {
		if !protoreflect.FullName(path).IsValid() {
			return failed
		}
		e.Out.Reserve(n, 1+len(path))
		n = e.put(n, ',')
		for i := 0; i < len(path); i++ {
			c := path[i]
			if c == '_' && i+1 < len(path) && isUpper(path[i+1]-toUpper) {
				i++
				c = path[i] - toUpper
			} else if c == '_' || isUpper(c) { // it would not read back
				return failed
			}
			n = e.put(n, c)
		}
	}
	return e.enclose(start, n, '"', '"')
}

var stringType = mem.TypeFor[string]()

func (d *decoder) fieldMask(paths *[]string, i int) int {
	text, end := d.string(i)
	if text = strings.TrimSpace(text); text == "" {
		return end
	}
	if strings.Contains(text, "_") {
		return failed
	}
	d.alloc.Grow(stringType, mem.As[mem.Slice](mem.PointerTo(paths)), 1+strings.Count(text, ","))
	for name := range strings.SplitSeq(text, ",") {
		path := d.scratch[:0]
		for _, c := range mem.Bytes(name) {
			if isUpper(c) {
				path, c = append(path, '_'), c+toUpper
			}
			path = append(path, c)
		}
		if !protoreflect.FullName(mem.String(path)).IsValid() {
			return failed
		}
		*paths = append(*paths, d.alloc.CopyString(mem.String(path), len(d.src)-end))
	}
	return end
}
