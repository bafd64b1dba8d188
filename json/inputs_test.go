package json_test

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// hardNumbers lie at the limits of each type, or are hard to round.
var hardNumbers = strings.Fields(`0 -0 0.0 -0.0 0e0 -0E+5 0e999999 1 -1 1.0 1e2 1E+2 100e-2 1.5 0.1 0.000001 1e-7
	127 128 -128 -129 255 256 32767 32768 -32769 65535 65536 2147483647 2147483648 -2147483648 -2147483649
	4294967295 4294967296 9007199254740992 9007199254740993 9223372036854775807 9223372036854775808
	-9223372036854775808 -9223372036854775809 18446744073709551615 18446744073709551616 27670116110564327424
	99999999999999999999 184467440737095516160 123456789012345678901234567890 16777217 1e22 1e23 8.41e21
	3.4028235e38 3.4028235677973366e38 3.4028236e38 1e39 1.401298464324817e-45 7e-46 7.038531e-26
	1.00000005960464477539062500001 1.000000059604644775390625 1.7976931348623157e308 1.7976931348623159e308
	1e309 -1e309 2.2250738585072011e-308 4.9e-324 2.4703282292062327e-324 2.4703282292062328e-324 1e-400 -1e-400
	9007199254740993.0000000000000000001 0.00000000000000000000000000000000000001e38 1e0000000000000000000001
	1e4294967296 1e18446744073709551617 1e-18446744073709551617`)

var badNumbers = []string{
	"", "-", "+1", "01", "-01", "00", "1.", ".5", "-.5", "1.e2", "1e", "1e+", "1.2.3", "--1", "0x10", "1_000",
	"0x1p2", " 1", "1 ", "1f", "NaN", "Inf", "-Infinity", "１",
}

// escapes are all short escapes, and surrogates in every arrangement.
var escapes = strings.Fields(`\" \\ \/ \b \f \n \r \t \u0000 \u001f \u0022 \u0041 \u005c \u007f \u00e9 \u00E9 \u0800
	\u2028 \uFFFD \uffff \ud83d\ude00 \uD800\uDC00 \udbff\udfff \ud800 \udc00 \ud800\ud800 \udc00\ud800 \ud800\u0041
	\ud800\n \ud800\ud800\udc00 \\\" \\\\ \\u0041`)

var badEscapes = strings.Fields(`\ \' \a \0 \x41 \U0041 \u \u12 \u123g \u+123 \ud800\ \ud800\u \ud800\udc0 \é`)

// literals are values that mean something special to at least one type.
var literals = []string{
	`null`, `true`, `false`, `0`, `-0`, `7`, `-1`, `300`, `1.5`, `1e2`, `1e999`,
	`""`, `"x"`, `"7"`, `"-1"`, `"300"`, `"1.5"`, `" 7"`, `"07"`, `"+7"`, `"\u0037"`, `"true"`, `"null"`, `"nul"`,
	`"\"x\""`, `"\"7\""`, `"\"x"`, `"[]"`, `"AQID"`, `"AQ=="`, `"AQ"`, `"AQ\r\nID"`, `"A\/8="`, `"A-_="`, "\"\xff\"",
	`"2024-02-29T12:30:45.5+08:00"`, `"192.0.2.1"`,
	`[]`, `[null]`, `[1,2]`, `[1,"x",3,4]`, `[ [] , {} ]`,
	`{}`, `{"A":null}`, `{"A":1,"B":2,"ID":3,"Name":["x"]}`, `{"A":{"ID":1},"B":"x","key":"y"}`, `{"1":1,"x":2,"3":3}`,
}

// tokens are put into input to damage it.
var tokens = []string{
	"{", "}", "[", "]", ",", ":", `"`, `\`, `\u`, "0", "-", ".", "e", "null", "tru", " ", "\n", "\f", "\x00", "\x1f",
	"\xff", "\ufeff", "/**/", `"":`,
}

func randomNumber(r enginetest.Rand) string {
	switch r.IntN(6) {
	case 0:
		return enginetest.Pick(r, hardNumbers...)
	case 1:
		return strconv.FormatInt(int64(r.Bits()), 10)
	case 2:
		return fmt.Sprintf("%d.%0*d", r.IntN(1000), r.IntN(22), r.Uint64()>>r.IntN(64))
	case 3:
		return fmt.Sprint(int64(r.Bits()), enginetest.Pick(r, "e", "E", "e+", "e-", ".5e-"), r.IntN(enginetest.Pick(r, 25, 330)))
	case 4:
		return halfway(r)
	}
	return strconv.Itoa(r.IntN(200))
}

// halfway returns a decimal at or near the middle between two neighbouring floats.
func halfway(r enginetest.Rand) string {
	bits := enginetest.Pick(r, 24, 53)
	odd := 1<<bits | r.Int64N(1<<bits) | 1
	f := new(big.Float).SetInt64(odd)
	return f.Mul(f, big.NewFloat(math.Ldexp(1, r.IntN(100)-50-bits))).Text('e', enginetest.Pick(r, 8, 14, 16, 18, 19, 90))
}

func randomString(r enginetest.Rand) string {
	text := strings.Map(func(c rune) rune {
		if c < ' ' || c == '"' || c == '\\' {
			return -1
		}
		return c
	}, r.Text())
	if r.Chance(30) {
		text += enginetest.Pick(r, escapes...) + enginetest.Pick(r, "", "tail", "\xe4\xb8", "世")
	}
	return `"` + text + `"`
}

func randomKey(r enginetest.Rand) string {
	if r.Chance(30) {
		return randomString(r)
	}
	return string(quote(enginetest.Pick(r, enginetest.Pick(r, enginetest.FieldNames, tagNames, oddTagNames, hardNumbers)...)))
}

// A node is a JSON value that keeps its spelling, order and duplicates.
type node struct {
	key  string // quoted; empty outside an object
	text string // a whole scalar, or the opening bracket
	kids []node
}

func randomNode(r enginetest.Rand, depth int) node {
	switch {
	case depth > 0 && r.Chance(45):
		n := node{text: enginetest.Pick(r, "[", "{")}
		for range r.IntN(5) {
			kid := randomNode(r, depth-1)
			if n.text == "{" {
				kid.key = randomKey(r)
			}
			n.kids = append(n.kids, kid)
		}
		return n
	case r.Chance(35):
		return node{text: randomString(r)}
	case r.Chance(45):
		return node{text: randomNumber(r)}
	case r.Chance(50):
		return node{text: enginetest.Pick(r, literals...)}
	}
	return node{text: enginetest.Pick(r, "null", "true", "false")}
}

// parseNode consumes a value from the front of valid, compact JSON.
func parseNode(s string) (n node, rest string) {
	if s[0] != '[' && s[0] != '{' {
		end := scalarLength(s)
		return node{text: s[:end]}, s[end:]
	}
	n.text, s = s[:1], s[1:]
	for s[0] != ']' && s[0] != '}' {
		s = strings.TrimPrefix(s, ",")
		var key, kid node
		if n.text == "{" {
			key, s = parseNode(s)
			s = s[len(":"):]
		}
		kid, s = parseNode(s)
		kid.key = key.text
		n.kids = append(n.kids, kid)
	}
	return n, s[1:]
}

func scalarLength(s string) int {
	if s[0] != '"' {
		if end := strings.IndexAny(s, ",]}"); end >= 0 {
			return end
		}
		return len(s)
	}
	end := 1
	for ; s[end] != '"'; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	return end + 1
}

// A style gives, in percent, how often a writer departs from the exact encoding
// in each way.
type style struct {
	space, shuffle, fold, escape, duplicate, unknown, drop, null, wrong int
}

func randomStyle(r enginetest.Rand) style {
	if r.Chance(20) {
		return style{}
	}
	some := func(percent int) int { return enginetest.Pick(r, 0, 0, 0, percent) }
	return style{
		space: some(50), shuffle: some(100), fold: some(40), escape: some(30), duplicate: some(25),
		unknown: some(25), drop: some(25), null: some(15), wrong: some(enginetest.Pick(r, 5, 30)),
	}
}

// write appends n as valid JSON.
func (s style) write(r enginetest.Rand, out []byte, n node) []byte {
	switch {
	case r.Chance(s.null):
		n = node{text: "null"}
	case r.Chance(s.wrong):
		n, s.wrong = randomNode(r, 1), 0
	}
	if n.text != "[" && n.text != "{" {
		return s.pad(r, append(s.pad(r, out), s.rewriteText(r, n.text)...))
	}
	out = s.pad(r, append(s.pad(r, out), n.text...))
	for i, kid := range s.members(r, n) {
		if i > 0 {
			out = append(out, ',')
		}
		if kid.key != "" {
			out = append(s.pad(r, out), s.rewriteText(r, s.changeCase(r, kid.key))...)
			out = append(s.pad(r, out), ':')
		}
		out = s.write(r, out, kid)
	}
	return s.pad(r, append(out, n.text[0]+2)) // each closing bracket is two past its opening one
}

func (s style) members(r enginetest.Rand, n node) []node {
	var kids []node
	for _, kid := range n.kids {
		if n.text == "{" && r.Chance(s.unknown) {
			kids = append(kids, node{key: randomKey(r), text: string(style{}.write(r, nil, randomNode(r, 2)))})
		}
		if !r.Chance(s.drop) {
			kids = append(kids, kid)
		}
		if r.Chance(s.duplicate) {
			// A shorter second copy shows whether values are merged or replaced.
			kid.kids = kid.kids[r.IntN(len(kid.kids)+1):]
			kids = slices.Insert(kids, r.IntN(len(kids)+1), kid)
		}
	}
	if r.Chance(s.shuffle) {
		r.Shuffle(len(kids), func(i, j int) { kids[i], kids[j] = kids[j], kids[i] })
	}
	return kids
}

func (s style) pad(r enginetest.Rand, out []byte) []byte {
	if !r.Chance(s.space) {
		return out
	}
	return append(out, enginetest.Pick(r, " ", " ", "\t", "\r\n", "\n"+strings.Repeat(" ", r.IntN(70)))...)
}

// changeCase changes the case of a key, into the Kelvin sign and the long s too.
func (s style) changeCase(r enginetest.Rand, key string) string {
	if !r.Chance(s.fold) || strings.Contains(key, `\`) {
		return key
	}
	if r.Chance(10) {
		return strings.NewReplacer("_", "", "-", "_").Replace(key)
	}
	return strings.Map(func(c rune) rune {
		for range r.IntN(3) {
			c = unicode.SimpleFold(c)
		}
		return c
	}, key)
}

// rewriteText writes some characters of a string as escapes.
func (s style) rewriteText(r enginetest.Rand, text string) string {
	if text[0] != '"' || !r.Chance(s.escape) || strings.Contains(text, `\`) {
		return text
	}
	var out []byte
	for _, c := range text {
		if c == '"' || r.Chance(60) {
			out = append(out, string(c)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			out = fmt.Appendf(out, enginetest.Pick(r, `\u%04x`, `\u%04X`), unit)
		}
	}
	return string(out)
}

// randomJSON returns a valid document of no particular shape.
func randomJSON(r enginetest.Rand) []byte {
	return style{space: enginetest.Pick(r, 0, 40)}.write(r, nil, randomNode(r, 3))
}

// mostlyJSON returns a document that is now and then damaged.
func mostlyJSON(r enginetest.Rand) []byte { return damaged(r, 4, randomJSON(r)) }

func damaged(r enginetest.Rand, percent int, data []byte) []byte {
	if r.Chance(percent) {
		return enginetest.Damage(r, data, tokens...)
	}
	return data
}

// inputFor returns valid JSON that is more or less the encoding of a t.
func inputFor(r enginetest.Rand, t reflect.Type) []byte {
	for range 3 {
		if o := referenceEncoding(values.New(t, r.Uint64()).Interface()); o.err == "" {
			n, _ := parseNode(o.output)
			return randomStyle(r).write(r, nil, n)
		}
	}
	return randomJSON(r)
}
