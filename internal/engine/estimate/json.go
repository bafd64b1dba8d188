package estimate

import (
	"encoding/json"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// JSON returns the bytes that a value of the Shape takes beyond its own, once it has been
// decoded from text. The text must be valid.
func JSON(s *Shape, text string) uint64 {
	w := jsonWalk{text: text}
	w.value(Slot{Shape: s}, 0)
	return w.total
}

type jsonWalk struct {
	text  string
	total uint64
}

// value counts the value at i, and returns the index of the first token after it.
func (w *jsonWalk) value(slot Slot, i int) int {
	i = simd.SkipSpace(w.text, i)
	w.total += slot.Size
	opener, s := w.text[i], slot.Shape
	if s == nil || opener != '[' && opener != '{' {
		end, _ := simd.SkipValue(w.text, i, fault.MaxDepth)
		if s != nil && opener == '"' {
			w.total += uint64(end - i)
		}
		return simd.SkipSpace(w.text, end)
	}
	if opener == '{' && s.IsMap {
		w.total += 4 * s.Elem.Size // a map starts with a whole group of slots
	}
	for i = simd.SkipSpace(w.text, i+1); w.text[i] != ']' && w.text[i] != '}'; {
		member := s.Elem
		if opener == '{' {
			end, _ := simd.SkipValue(w.text, i, 0)
			if !s.IsMap {
				member = s.field(w.text[i:end])
			}
			i = simd.SkipSpace(w.text, end) + len(":")
		}
		if i = w.value(member, i); w.text[i] == ',' {
			i = simd.SkipSpace(w.text, i+1)
		}
	}
	return simd.SkipSpace(w.text, i+1)
}

func (s *Shape) field(quoted string) Slot {
	if slot, ok := s.ByName[quoted[1:len(quoted)-1]]; ok {
		return slot
	}
	if strings.Contains(quoted, `\`) {
		var name string
		_ = json.Unmarshal(mem.Bytes(quoted), &name) // it is valid
		return s.ByName[Fold(name)]
	}
	return s.ByName[Fold(quoted[1:len(quoted)-1])]
}
