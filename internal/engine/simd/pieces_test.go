package simd

import (
	"bytes"
	"encoding/base64"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// fill returns n bytes that end with as many of the pattern as fit.
func fill(pattern string, n int) string {
	return strings.Repeat("a", n%len(pattern)) + strings.Repeat(pattern, n/len(pattern))
}

// nearPieceEnds returns the offsets within reach of the end of the first two pieces.
func nearPieceEnds(reach int) (offsets []int) {
	for d := -reach; d <= reach; d++ {
		if testing.Short() && (d < -4 || d > 1) && d%16 != 0 {
			continue
		}
		offsets = append(offsets, pieceSize+d, 2*pieceSize+d)
	}
	return offsets
}

func whenYielding(t *testing.T, f func()) {
	onYield = f
	t.Cleanup(func() { onYield = nil })
}

func TestKernelsYieldAfterEachPiece(t *testing.T) {
	if Path() == "go" {
		t.Skip("no assembly runs here")
	}
	const pieces = 16
	long := func(pattern string) string { return fill(pattern, pieces*pieceSize) }
	many := func(pattern string) string { return strings.Repeat(pattern, pieces*pieceSize/len(pattern)) }
	out := make([]byte, 2*pieces*pieceSize)
	scan := func(s string) bool { end, valid := ScanString(s, 0); return valid && end == len(s) }
	skip := func(s string) bool { end, _ := SkipValue(s, 0, 100); return end == len(s) }
	find := func(s string) bool { at, _ := Find(s, 0, 100, []Step{key("k")}); return at == len(s)-len("7}") }
	copied := func(s string) bool { return CopyUTF8(&out[0], s) }
	tests := map[string]struct {
		run   func(s string) bool
		input string
	}{
		"ScanString, ASCII":     {scan, long("a")},
		"ScanString, Unicode":   {scan, long("名")},
		"SkipSpace":             {func(s string) bool { return SkipSpace(s, 0) == len(s) }, long(" ")},
		"ValidUTF8, ASCII":      {ValidUTF8, long("a")},
		"ValidUTF8, Unicode":    {ValidUTF8, long("名")},
		"CopyUTF8, ASCII":       {copied, long("a")},
		"CopyUTF8, Unicode":     {copied, long("名")},
		"EncodeBase64":          {func(s string) bool { EncodeBase64(out, mem.Bytes(s)); return true }, long("a")},
		"DecodeBase64":          {func(s string) bool { _, ok := DecodeBase64(out, s); return ok }, long("a")},
		"SkipValue, document":   {skip, "[" + many(document+",") + "0]"},
		"SkipValue, seems tiny": {skip, `["]",` + many("1,") + "0]"},
		"SkipValue, string":     {skip, `"` + long("a") + `"`},
		"SkipValue, escapes":    {skip, `"` + long(`\n`) + `"`},
		"SkipValue, member":     {skip, `["` + long("a") + `"]`},
		"SkipValue, digits":     {skip, "[" + long("1") + "]"},
		"SkipValue, space":      {skip, long(" ") + "[]"},
		"Find, members":         {find, "{" + many(`"a":`+document+",") + `"k":7}`},
		"Find, one member":      {find, `{"a":"` + long("a") + `","k":7}`},
	}
	yields := 0
	whenYielding(t, func() { yields++ })
	for name, test := range tests {
		onEachPath(func() {
			if yields = 0; !test.run(test.input) || yields < pieces-2 {
				t.Errorf("%s on %s: a wrong result, or only %d yields in %d pieces", name, Path(), yields, pieces)
			}
		})
	}
}

func TestShortInputDoesNotYield(t *testing.T) {
	whenYielding(t, func() { t.Error("a kernel yielded") })
	s := document + fill("a", 3*pieceSize)
	onEachPath(func() {
		SkipSpace(s, 0)
		ScanString(s, 0)
		SkipValue(s, 0, 100)
		Find(s, 0, 100, []Step{key("absent")})
	})
}

func TestTextAcrossPieces(t *testing.T) {
	b := newFixture(t)
	odd := []string{"", `"`, "😀", "\x80", "\xff", "\xf0\x9f\x98", "😀\x80", "\xed\xa0\x80"}
	for _, at := range nearPieceEnds(70) {
		for _, filler := range []string{"a", "名😀"} {
			for _, piece := range odd {
				for _, rest := range []string{"", fill(filler, 100)} {
					b.checkLongText(fill(filler, at) + piece + rest)
				}
			}
		}
		b.checkLongText("\xff" + fill("a", at))
		b.place(fill(" ", at)+"1 ", func(s string) {
			if before, whole := SkipSpace(s, 0), SkipSpace(s[:at], 0); before != at || whole != at {
				t.Fatalf("SkipSpace passed %d and %d of %d bytes", before, whole, at)
			}
		})
	}
}

func (b fixture) checkLongText(text string) {
	wantEnd, wantBefore := scanStringGo(text, 0)
	want, out := utf8.ValidString(text), b.output(len(text))
	b.place(text, func(s string) {
		clear(out)
		end, before := ScanString(s, 0)
		if end != wantEnd || before != wantBefore || ValidUTF8(s) != want || CopyUTF8(&out[0], s) != want || mem.String(out) != s {
			b.Fatalf("on %s, a wrong result for %d bytes that end in %q", Path(), len(s), s[len(s)-120:])
		}
	})
}

func TestValuesAcrossPieces(t *testing.T) {
	b := newFixture(t)
	tails := []string{
		`-12.5e+10,false,"\\\"\u00e9",{"k" : [null]}`, `1 2`, `01`, `1.e1`, `"\u00g9"`, `[{"k":1]}`, `fals`, "\"\n\"",
	}
	for _, at := range nearPieceEnds(70) {
		text := fill("a", at)
		for _, tail := range tails {
			b.checkLongValue(`[["` + text[5:] + `",` + tail + `],{"k":0},2]`)
			b.checkLongValue(`["]","` + text[8:] + `",` + tail + `]`) // which seems short
		}
		for _, end := range []string{``, `"`, `\""`, `\u00e9"`, `\u00g9"`} {
			b.checkLongValue(`"` + text + end)
		}
		for _, end := range []string{"", ".5 ", ".", "e1"} {
			b.checkLongValue(fill("1", at) + end)
			b.checkLongValue("[0," + fill("1", at) + end + ",2]")
		}
		for _, end := range []string{"", "12", "true", `"a"`, `[0,{"k":1}]`} {
			b.checkLongValue(fill(" ", at) + end)
		}
		b.checkLongValue(`[0,{"` + text[12:] + `":0,"k":1},2]`)
		b.checkLongValue(`["` + text[50:] + `",` + strings.Repeat("[", 62) + strings.Repeat("]", 63))
		b.checkFind(`{"`+text+`":1}`, 100, key(text))
	}
}

func (b fixture) checkLongValue(text string) {
	path := []Step{{Index: 1}, key("k")}
	want, wantSpaced := skipAsFallback(text, 0, 100)
	var wantAt, wantTaken int
	asFallback(func() { wantAt, wantTaken = findGo(text, 0, 100, path) })
	b.place(text, func(s string) {
		end, spaced := SkipValue(s, 0, 100)
		if at, taken := Find(s, 0, 100, path); end != want || spaced != wantSpaced || at != wantAt || taken != wantTaken {
			b.Fatalf("on %s, a wrong result for the %d bytes %q ... %q", Path(), len(s), s[:20], s[len(s)-120:])
		}
	})
}

func TestBase64AcrossPieces(t *testing.T) {
	b := newFixture(t)
	letters := strings.Repeat("AZaz09+/", 3*pieceSize/8)
	for _, at := range nearPieceEnds(5) {
		for _, text := range []string{letters[:at], letters[:at] + "\n" + letters[at:], letters[:at] + "!" + letters[at+1:]} {
			b.checkBase64(text[:min(len(text), 2*pieceSize+101)])
		}
		data := []byte(letters[:at/4*3+at%4])
		text := b.output(base64.StdEncoding.EncodedLen(len(data)))
		if EncodeBase64(text, data); !bytes.Equal(text, base64.StdEncoding.AppendEncode(nil, data)) {
			t.Fatalf("EncodeBase64 is wrong for %d bytes", len(data))
		}
	}
}

// useStack needs that many bytes of stack.
func useStack(n int) byte {
	var frame [4096]byte
	if frame[n%len(frame)] = 1; n > 0 {
		return useStack(n-len(frame)) + frame[n/2%len(frame)]
	}
	return 0
}

// The input and the path may be on a stack that moves while a kernel yields.
func TestStackMovesDuringYield(t *testing.T) {
	whenYielding(t, func() { useStack(8 * pieceSize); runtime.GC() })
	long := `"` + fill("a", pieceSize+200) + `"`
	for _, text := range []string{long, `{"a": 0,` + long + `:1,"k":[0,7]}`, `{"k":[` + long + `,7]}`, `{"k":[` + long + `]}`} {
		onEachPath(func() {
			for _, kernel := range []string{"SkipValue", "Find"} {
				done := make(chan bool)
				go func() { done <- sameOnStack(kernel, text) }() // which starts with a small stack
				if !<-done {
					t.Errorf("%s on %s lost its place in %q ...", kernel, Path(), text[:20])
				}
			}
		})
	}
}

func sameOnStack(kernel, text string) bool {
	var space [pieceSize + 300]byte
	s := mem.String(space[:copy(space[:], text)])
	if kernel == "SkipValue" {
		end, spaced := SkipValue(s, 0, 100)
		return end == len(s) && spaced == strings.Contains(text, " ")
	}
	path := []Step{key("k"), {Index: 1}}
	at, taken := Find(s, 0, 100, path)
	wantAt, wantTaken := findGo(text, 0, 100, path)
	return at == wantAt && taken == wantTaken
}
