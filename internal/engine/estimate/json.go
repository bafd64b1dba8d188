package estimate

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// JSON returns the bytes that a value of the Shape takes beyond its own, once it has been
// decoded from text. The text must be valid.
func JSON(s *Shape, text string) uint64 {
	w := jsonWalk{text: text}
	w.value(Slot{Shape: s}, reflect.Value{}, simd.SkipSpace(text, 0))
	return w.total
}

// JSONInto is JSON for a target that exists. An interface in that may hold a value, whose type
// then takes the text. Since decoders differ in which of those they keep, the larger result counts.
func JSONInto(target reflect.Value, text string) uint64 {
	w, s := jsonWalk{text: text}, OfType(target.Type())
	if w.value(Slot{Shape: s}, target, simd.SkipSpace(text, 0)); w.merged {
		return max(w.total, JSON(s, text))
	}
	return w.total
}

type jsonWalk struct {
	text   string
	total  uint64
	merged bool // an interface held a value
}

// value counts the value at i, and returns the index after it. Held is what its place holds
// already, if that is known.
func (w *jsonWalk) value(slot Slot, held reflect.Value, i int) int {
	w.total += slot.Size
	opener, s := w.text[i], slot.Shape
	held, dynamic := follow(held)
	if dynamic != nil {
		s, w.merged = OfType(dynamic), true
	}
	if s == nil || opener != '[' && opener != '{' {
		end, _ := simd.SkipValue(w.text, i, fault.MaxDepth)
		if s != nil && opener == '"' {
			w.total += uint64(end - i)
		}
		return end
	}
	w.total += s.Opening(opener == '{')
	index := -1
	return Members(w.text, i, func(key string, i int) int {
		if index++; opener == '[' {
			return w.value(s.Element(index), heldElement(held, index), i)
		}
		member := s.Member(key)
		return w.value(member, heldMember(held, member.field, key), i)
	})
}

// Members calls visit for each member of the valid object or array at text[i], with its key
// and the index of its value. Both return the index after what they were given.
func Members(text string, i int, visit func(key string, i int) int) int {
	keyed := text[i] == '{'
	for i = simd.SkipSpace(text, i+1); text[i] != '}' && text[i] != ']'; {
		var key string
		if keyed {
			end, _ := simd.SkipValue(text, i, 0)
			key, i = Unquote(text[i:end]), simd.SkipSpace(text, simd.SkipSpace(text, end)+len(":"))
		}
		if i = simd.SkipSpace(text, visit(key, i)); text[i] == ',' {
			i = simd.SkipSpace(text, i+1)
		}
	}
	return i + 1
}

// Unquote returns the text of a valid JSON string.
func Unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(mem.Bytes(quoted), &text)
	return text
}
