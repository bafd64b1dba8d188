//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// spliceStrictly is [encoder.splice] by the rules of json/v2.
func (e *encoder) spliceStrictly(result outcome, t *mem.Type, n, level int) int {
	if result.err == nil {
		if text, ok := e.checkRaw(mem.String(result.text), level); ok {
			return e.writeRaw(n, text)
		}
	}
	return e.substitute(&jsonStub{result}, t, n)
}

// checkRaw returns JSON without its white space, unless the options refuse it. The result
// lasts until Scratch is used again.
func (e *encoder) checkRaw(text string, level int) (compact string, ok bool) {
	e.checker.AllowDuplicates, e.checker.AllowInvalidUTF8 = e.style.Has(jsonrules.AllowDuplicateNames), e.style.Has(jsonrules.AllowInvalidUTF8)
	end, spaced := e.checker.SkipQuickly(text, 0, fault.MaxDepth-level)
	checked := end == len(text)
	if !checked {
		if ok, spaced = validate(text, fault.MaxDepth-level); !ok {
			return "", false
		}
	}
	if spaced {
		e.Scratch.Reserve(0, len(text))
		text = mem.String(jsonwire.AppendCompact(e.Scratch.B[:0], text))
	}
	if !checked {
		checked = e.checker.Accepts(text)
		e.checker.Trim(len(text))
	}
	return text, checked
}

// writeRaw writes JSON that has passed checkRaw. Unless the options preserve its strings, it
// spells them as it would Go's.
func (e *encoder) writeRaw(n int, text string) int {
	asItIs := func(s string) int {
		if e.style.raw == nil {
			return e.write(n, s)
		}
		return jsonwire.PutEscaped(&e.Out, n, s, e.style.raw)
	}
	if e.style.Has(jsonrules.PreserveRawStrings) {
		return asItIs(text)
	}
	if e.style.Has(jsonrules.AllowInvalidUTF8) && !simd.ValidUTF8(text) {
		text = replaceInvalid(text)
	}
	for rest := text; ; {
		backslash := strings.IndexByte(rest, '\\')
		if backslash < 0 {
			e.unquoter.Trim(len(text))
			return asItIs(rest)
		}
		meant, end := e.unquoter.Escapes(rest, backslash)
		n, rest = jsonwire.PutEscaped(&e.Out, asItIs(rest[:backslash]), meant, e.style.text), rest[end:]
	}
}
