package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A packer turns JSON into MessagePack in one pass. Its methods take the index at
// which a value starts, and return the one after it.
type packer struct {
	pathTracker
	text    string
	out     []byte
	long    []longHead
	scratch []byte
}

func newPacker(losses *loss.Counter) *packer {
	p := new(packer)
	p.losses, p.keyAt = losses, p.spellKey
	return p
}

// A longHead is a container that turned out too long for the one byte left for its head.
type longHead struct{ at, count int }

// convert requires valid UTF-8 and valid JSON without white space, as a [records.JSONReader]
// gives it.
func (p *packer) convert(dst, text []byte) ([]byte, error) {
	p.text, p.out, p.long, p.err = mem.String(text), dst, p.long[:0], nil
	p.value(0)
	p.widenHeads()
	return p.out, p.err
}

func (p *packer) value(i int) int {
	switch p.text[i] {
	case '"':
		return p.string(i)
	case '{':
		return p.container(i, fixMap)
	case '[':
		return p.container(i, fixArray)
	case 'n':
		return p.word(i, "null", codeNil)
	case 'f':
		return p.word(i, "false", codeFalse)
	case 't':
		return p.word(i, "true", codeTrue)
	}
	return p.number(i)
}

func (p *packer) word(i int, word string, code byte) int {
	p.out = append(p.out, code)
	return i + len(word)
}

func (p *packer) container(i int, fix byte) int {
	head := p.open(fix)
	if p.text[i+1] == p.text[i]+2 { // the closing bracket
		return i + 2
	}
	count, depth := 0, p.enter(fix == fixMap)
	for more := true; more; more = p.text[i] == ',' {
		if fix == fixMap {
			p.steps[depth].at = i + 1
			i = p.value(i + 1)
		} else {
			p.steps[depth].at = count
		}
		i = p.value(i + 1)
		count++
	}
	p.leave()
	p.close(head, count)
	return i + 1
}

// open starts an array or a map whose count is not known yet, and returns where.
func (p *packer) open(fix byte) int {
	p.out = append(p.out, fix)
	return len(p.out) - 1
}

func (p *packer) close(head, count int) {
	if count <= maxFixCount {
		p.out[head] |= byte(count)
	} else {
		p.long = append(p.long, longHead{head, count})
	}
}

// widenHeads inserts the long heads starting from the end, so that each byte moves
// once however deep it lies.
func (p *packer) widenHeads() {
	var space [5]byte
	end, shift := len(p.out), 0
	for _, h := range p.long {
		shift += len(appendLongHead(space[:0], 0, h.count)) - 1
	}
	p.out = slices.Grow(p.out, shift)[:end+shift]
	slices.SortFunc(p.long, func(a, b longHead) int { return cmp.Compare(b.at, a.at) })
	for _, h := range p.long {
		head := appendLongHead(space[:0], p.out[h.at], h.count)
		copy(p.out[h.at+1+shift:], p.out[h.at+1:end])
		shift -= len(head) - 1
		copy(p.out[h.at+shift:], head)
		end = h.at
	}
}

func (p *packer) string(i int) int {
	end, _ := simd.ScanString(p.text, i+1)
	if p.text[end] == '"' {
		p.out = appendStr(p.out, p.text[i+1:end])
		return end + 1
	}
	p.scratch = append(p.scratch[:0], p.text[i+1:end]...)
	for p.text[end] == '\\' {
		i = p.escape(end)
		end, _ = simd.ScanString(p.text, i)
		p.scratch = append(p.scratch, p.text[i:end]...)
	}
	p.out = appendStr(p.out, mem.String(p.scratch))
	return end + 1
}

const halfSurrogate = "half a surrogate pair has no UTF-8 form (lossy: U+FFFD)"

func (p *packer) escape(i int) int {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	const size = len(`\u0000`)
	if c := p.text[i+1]; c != 'u' {
		p.scratch = append(p.scratch, meanings[strings.IndexByte(letters, c)])
		return i + 2
	}
	r := codeUnit(p.text[i:])
	if i += size; utf16.IsSurrogate(r) {
		if r = utf16.DecodeRune(r, codeUnit(p.text[i:])); r == utf8.RuneError {
			p.lose(halfSurrogate)
		} else {
			i += size
		}
	}
	p.scratch = utf8.AppendRune(p.scratch, r)
	return i
}

// codeUnit returns the value of the \u escape that s starts with, or else zero.
func codeUnit(s string) (r rune) {
	if !strings.HasPrefix(s, `\u`) {
		return 0
	}
	for _, digit := range []byte(s[2:6]) {
		r = r<<4 | rune(digit&15+9*(digit>>6)) // letters of either case have bit 6
	}
	return r
}

// number writes an integer where the text is one, and else a float.
func (p *packer) number(i int) int {
	if p.text[i] != '-' {
		if n, end := numtext.ConsumeUint(p.text, i); end >= 0 {
			p.out = appendUint(p.out, n)
			return end
		}
	} else if n, end := numtext.ConsumeUint(p.text, i+1); end >= 0 && n != 0 && n <= 1<<63 { // only a float has -0
		p.out = appendNegative(p.out, int64(-n))
		return end
	}
	f, end := numtext.ConsumeFloat64(p.text, i)
	if end < 0 {
		end, _ = numtext.SkipNumber(p.text, i)
		f, _ = strconv.ParseFloat(p.text[i:end], 64) // an infinity
		p.lose("a number past the range of float64 (lossy: an infinity)")
	} else {
		p.checkDigits(p.text[i:end], f)
	}
	p.out = appendFloat64(p.out, f)
	return end
}

// checkDigits reports a loss unless f, written shortest, is the same number as text.
func (p *packer) checkDigits(text string, f float64) {
	const safeDigits = 15
	if len(text) <= safeDigits+1 && (f > 1e-300 || f < -1e-300) { // at least one byte is no digit
		return
	}
	var space numtext.Space
	switch shortest := space[:numtext.PutFloat64(&space, f)]; {
	case f != 0 && !strings.ContainsAny(text, ".eE"):
		p.loseAs(loss.Precision, "an integer past 64 bits (lossy: the nearest float64)")
	case f == 0 && (text == "0.0" || text == "-0.0"):
	case !jsonwalk.SameNumber(mem.Bytes(text), shortest):
		p.loseAs(loss.Precision, "a decimal that float64 would change (lossy: the nearest float64)")
	}
}

func (p *packer) spellKey(i int) string {
	key := mem.Bytes(p.text[i:])
	return loss.ClipKey(jsonwalk.Unquote(key[:jsonwalk.StringLen(key)]))
}
