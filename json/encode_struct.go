package json

import (
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodeField is a struct field with its key ready to be copied.
type encodeField struct {
	typeinfo.Source
	plan *encodePlan
	key  keys.Encoded // `,"name":`
}

func encodeStruct(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if level += bracketLevel; tooDeep(level) {
		return e.fail(depthError(n))
	}
	start := n
	for _, f := range plan.fields {
		var value mem.Pointer
		switch {
		case f.IsEmpty(p):
			continue
		case f.When != typeinfo.IfFound:
			value = p.Add(f.Offset)
		default:
			if value = f.Find(p); value.IsNil() {
				continue
			}
		}
		e.Out.Reserve(n, len(f.key.Text)+mem.Slack)
		if f.key.PutHead(e.Out.At(n)); len(f.key.Text) > keys.HeadSize {
			copy(e.Out.B[n:], f.key.Text)
		}
		if n = f.plan.encode(e, f.plan, value, n+len(f.key.Text), level); n < 0 {
			return failed
		}
	}
	return e.enclose(start, n, '{', '}')
}

// enclose puts brackets around what was written from start to n. Each member
// brought its own comma, so the first of these becomes the opening bracket.
func (e *encoder) enclose(start, n int, opening, closing byte) int {
	n = max(n, start+1)
	e.Out.Reserve(n, 1)
	e.Out.B[start], e.Out.B[n] = opening, closing
	return n + 1
}
