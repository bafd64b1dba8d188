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
	valid, spaced := validate(text, fault.MaxDepth-level)
	if !valid {
		return "", false
	}
	if spaced {
		e.Scratch.Reserve(0, len(text))
		text = mem.String(jsonwire.AppendCompact(e.Scratch.B[:0], text))
	}
	e.checker.AllowDuplicates, e.checker.AllowInvalidUTF8 = e.style.Has(jsonrules.AllowDuplicateNames), e.style.Has(jsonrules.AllowInvalidUTF8)
	ok = e.checker.Accepts(text)
	e.checker.Trim(len(text))
	return text, ok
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
	if e.style.Has(jsonrules.PreserveRawStrings) ||
		strings.IndexByte(text, '\\') < 0 && (!e.style.Has(jsonrules.AllowInvalidUTF8) || simd.ValidUTF8(text)) {
		return asItIs(text)
	}
	written := 0
	for i := 0; ; {
		quote := strings.IndexByte(text[i:], '"')
		if quote < 0 {
			e.unquoter.Trim(len(text))
			return asItIs(text[written:])
		}
		quote += i
		stop, valid := simd.ScanString(text, quote+1)
		if i = stop + 1; !valid || text[stop] != '"' {
			var s string
			s, i = e.unquoter.Unescape(text, quote+1, stop, valid)
			n = asItIs(text[written:quote])
			n, written = jsonwire.PutString(&e.Out, n, s, e.style.text), i
		}
	}
}
