package simd

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

func key(name string) Step { return Step{Key: name, Index: -1} }

func (b fixture) checkFind(s string, maxDepth int, path ...Step) {
	b.place(s, func(s string) {
		var want, wantTaken int
		asFallback(func() { want, wantTaken = findGo(s, 0, maxDepth, path) })
		if at, taken := Find(s, 0, maxDepth, path); at != want || taken != wantTaken {
			b.Fatalf("Find(%q, %v) = %d, %d, fallback %d, %d", s, path, at, taken, want, wantTaken)
		}
	})
}

// checkScans is the lighter part of checkValue, and Find on a few paths.
func (b fixture) checkScans(s string) {
	b.place(s, func(s string) {
		want, wantSpaced := skipAsFallback(s, 0, 100)
		if end, spaced := SkipValue(s, 0, 100); end != want || spaced != wantSpaced {
			b.Fatalf("SkipValue(%q) = %d, %v, fallback %d, %v", s, end, spaced, want, wantSpaced)
		}
	})
	b.checkFind(s, 100, Step{Index: 2})
	b.checkFind(s, 100, Step{Index: 1}, key("k"))
}

func TestStepLayout(t *testing.T) {
	var step Step
	if word := unsafe.Sizeof(0); unsafe.Offsetof(step.Index) != 2*word || unsafe.Sizeof(step) != 3*word {
		t.Error("the layout of Step is not the one in _gen/find.go")
	}
}

func TestFind(t *testing.T) {
	b := newFixture(t)
	const text = ` {"":0, "a" : [ [], {"ab":1,"a":[true]}, "x" ],"a":2,"b\"":{},"名":null}`
	paths := map[string][]Step{ // by the text that each reaches
		text[1:]: nil, `0,`: {key("")}, `[ [`: {key("a"), key("a")}, `"x"`: {key("a"), {Index: 2}},
		`[], `: {key("a"), {}, {}}, `true`: {key("a"), {Index: 1}, key("a"), {}}, `[ []`: {key("a"), {Index: 3}},
		`{},`: {key(`b"`), key("")}, `null`: {key("名"), {}}, `{"":`: {key(`":0, "a`)}, `{"ab`: {key("a"), {Index: 1}, key("abc")},
	}
	for want, path := range paths {
		if at, _ := Find(text, 0, 4, path); at < 0 || !strings.HasPrefix(text[at:], want) {
			t.Errorf("Find(%v) = %d, want the index of %s", path, at, want)
		}
		for maxDepth := range 5 {
			b.checkFind(text, maxDepth, path...)
		}
		for at := range len(text) {
			b.checkFind(text[:at], 4, path...)
			b.checkFind(text[:at]+text[at+1:], 4, path...)
			for _, c := range []byte("\x00 \"\\,:[]{}0t") {
				b.checkFind(text[:at]+string([]byte{c})+text[at+1:], 4, path...)
			}
		}
	}
	for depth := range 100 {
		nested := strings.Repeat("[", depth) + "1,2" + strings.Repeat("]", depth)
		b.checkFind(nested, 100, make([]Step, depth)...)
		b.checkFind("["+nested+",3]", 100, Step{Index: 1})
	}
}

var (
	values = strings.Fields(`0 -0 7 1234567890 -12.50 0.5e10 1E+25 -1e-07 true false null "" [] {} {"k":1} [[1],2]
		01 -01 - 1. .5 1.e1 1e 1e+ 1.2.3 1e1e1 1e1.1 +1 --1 1x tru truee nul1 fals 1"" ""1 \" [} {"k"} {"k":1,} [1,]`)
	spacedValues = []string{"1 2", "1 .5", "1. 5", "1 e5", "1e 5", "1e+ 5", "1.5 e5", "- 1", "t rue", "\t1\r\n", "\f1", "{ \"k\" : 1 }"}
	stringParts  = append(strings.Fields(`\" \\ \\\" \\\\ \\\\\" \/\b\f\n\r\t \u00e9 \uD83D\uDE00 \\u \\\u0041 é
		\ \\\ \x \é \U0041 \u \u1 \u12 \u123 \u123g \ug123 \u\u0041 \u00\n " ,]`), "\x00", "\n", "\x1f", " ", "\\\n", "\x7f\xff")
)

// TestTokensAcrossBlocks moves each construct over the edges of the blocks, with
// the input ending soon after it or much later.
func TestTokensAcrossBlocks(t *testing.T) {
	b := newFixture(t)
	for n := range 330 {
		if testing.Short() && n%64 > 2 && n%64 < 50 {
			continue
		}
		filler := strings.Repeat("x", n)
		for _, rest := range []string{"", ",0]", `,"` + strings.Repeat("y", 200) + `"] \`} {
			for _, value := range append(values, spacedValues...) {
				b.checkScans(`["` + filler + `",` + value + rest)
			}
			for _, part := range stringParts {
				b.checkScans(`[[],"` + filler + part + `"` + rest)
				b.checkScans(`"\n\n\n\n\n` + filler + part + filler + `"` + rest)
			}
			b.checkScans(`[[],` + strings.Repeat("9", n) + rest)
			b.checkScans(`[[],` + strings.Repeat(" ", n) + "1" + rest)
			b.checkScans(`[[],"` + strings.Repeat(`\`, n) + `"` + rest)
		}
	}
}

func TestTokensOfEveryByte(t *testing.T) {
	b, long := newFixture(t), strings.Repeat("1", 32) // too long to go byte by byte
	for c := range 256 {
		for _, form := range []string{`?`, `1?`, `1?1`, `0?`, `-?`, `1.?`, `1e?`, `1e?1`, `"?"`, `"\?"`, `"\u?000"`, `"\u000?"`, `[1?`, `{"k"?1}`, `{"k":1?`} {
			value := strings.Replace(form, "?", string([]byte{byte(c)}), 1)
			b.checkScans(value)
			b.checkScans("[" + value + "]")
			b.checkScans("[[]," + value + "," + long + "]")
		}
	}
}

// TestShortContainers covers those that go byte by byte, being short or seeming so.
func TestShortContainers(t *testing.T) {
	b := newFixture(t)
	for _, value := range append(values, spacedValues...) {
		for _, form := range []string{`[?]`, `{"k":?}`, `[ [?] , {} ]`, `[{"":?},0]`, `[[?}]`, `["]",[?,0]]`} {
			b.checkValue(strings.Replace(form, "?", value, 1), 10000)
		}
	}
	for depth := range 12 {
		for maxDepth := range 14 {
			b.checkValue(`["]",`+strings.Repeat("[", depth)+"0"+strings.Repeat("]", depth+1), maxDepth)
		}
	}
}

func TestRandomTokens(t *testing.T) {
	b := newFixture(t)
	enginetest.Run(t, 20000, func(r enginetest.Rand) error {
		text := "["
		for range r.IntN(30) {
			if r.Chance(40) {
				text += `"` + strings.Repeat(enginetest.Pick(r, stringParts[:11]...), r.IntN(9)) + `",`
			} else {
				text += enginetest.Pick(r, values[:16]...) + enginetest.Pick(r, ",", ",", ",", " ,\n\t")
			}
		}
		text += "0]"
		b.checkScans(text)
		text = string(enginetest.Damage(r, []byte(text), stringParts...))
		b.checkScans(text)
		b.checkFind(text, 100, Step{Index: r.IntN(30)})
		return nil
	})
}

func FuzzFind(f *testing.F) {
	f.Add(document, "a", uint8(9), uint8(3))
	in := guarded(f)
	f.Fuzz(func(t *testing.T, s, name string, index, maxDepth uint8) {
		b, element := fixture{T: t, in: in}, Step{Index: int(index)}
		s = s[:min(len(s), guardedSize)]
		b.checkScans(s)
		b.checkFind(s, int(maxDepth), key(name), element)
		b.checkFind(s, int(maxDepth), element, key(name))
	})
}
