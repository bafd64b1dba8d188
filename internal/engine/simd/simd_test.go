package simd

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

const guardedSize = 4 * pieceSize

// A fixture runs kernels on input and output that touch guard pages.
type fixture struct {
	*testing.T
	in, out []byte
}

func newFixture(t *testing.T) fixture { return fixture{t, guarded(t), guarded(t)} }

// place calls check with s at the very start of the input memory, then at its end,
// on each path.
func (b fixture) place(s string, check func(s string)) {
	onEachPath(func() {
		check(mem.String(b.in[:copy(b.in, s)]))
		end := b.in[len(b.in)-len(s):]
		copy(end, s)
		check(mem.String(end))
	})
}

func (b fixture) output(n int) []byte { return b.out[len(b.out)-n:] }

var (
	controls  = "\x00\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"
	htmlRules = NewEscapes(controls+`"\<>&`, `\ufffd`)
	allRules  = []*Escapes{htmlRules, NewEscapes(controls+`"\`, "\ufffd"), NewEscapes("<>&", "")}
)

func (b fixture) checkText(s string) {
	b.place(s, func(s string) {
		for _, i := range []int{0, min(len(s), 3)} {
			wantEnd := i
			for wantEnd < len(s) && s[wantEnd] >= ' ' && s[wantEnd] != '"' && s[wantEnd] != '\\' {
				wantEnd++
			}
			for _, scan := range []func(string, int) (int, bool){ScanString, scanStringGo} {
				if end, valid := scan(s, i); end != wantEnd || valid != utf8.ValidString(s[i:end]) {
					b.Fatalf("ScanString(%q, %d) = %d, %v", s, i, end, valid)
				}
			}
			wantEnd = len(s) - len(strings.TrimLeft(s[i:], " \t\r\n"))
			if got, fallback := SkipSpace(s, i), skipSpaceGo(s, i); got != wantEnd || fallback != wantEnd {
				b.Fatalf("SkipSpace(%q, %d) = %d, fallback %d, want %d", s, i, got, fallback, wantEnd)
			}
		}
		b.checkUTF8(s)
		for _, rules := range allRules {
			out := b.output(EscapeRoom(len(s)))
			want := string(out[:escapeGo(&out[0], s, rules)])
			clear(out)
			if got := out[:Escape(&out[0], s, rules)]; string(got) != want {
				b.Fatalf("Escape(%q) = %q, fallback %q", s, got, want)
			}
		}
	})
}

func (b fixture) checkUTF8(s string) {
	want := validUTF8Go(s)
	if ValidUTF8(s) != want {
		b.Fatalf("ValidUTF8(%q) = %v", s, !want)
	}
	for _, out := range [][]byte{b.out[:len(s)], b.output(len(s))} {
		for _, kernel := range []func(*byte, string) bool{CopyUTF8, copyUTF8Go} {
			clear(out)
			if valid := kernel(unsafe.SliceData(out), s); valid != want || string(out) != s {
				b.Fatalf("CopyUTF8(%q) = %q, %v", s, out, valid)
			}
		}
	}
}

func TestTextAtEveryLength(t *testing.T) {
	b := newFixture(t)
	odd := []string{
		"", `"`, `\`, "\x00", "\x1f", "\x7f", "<", ">", "&", "\n", "é", "名", "😀", "\u2028", "\u2029", "\u2027",
		"\x80", "\xff", "\xe5\x90", "\xf0\x9f\x98", "\xed\xa0\x80", "\xc0\x80", "\xf4\x90\x80\x80",
	}
	for _, filler := range []string{"a", " ", "字", "😀é"} {
		for length := range 131 {
			text := strings.Repeat(filler, 131)[:length]
			for at := 0; at <= length; at++ {
				if testing.Short() && (at+length)%5 != 0 {
					continue
				}
				for _, piece := range odd {
					b.checkText(text[:at] + piece + text[at:])
				}
			}
		}
	}
}

// randomText joins fewer than limit of the pieces.
func randomText(r *rand.Rand, pieces []string, limit int) string {
	var text strings.Builder
	for range r.IntN(limit) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func TestDenseEscapes(t *testing.T) {
	b, r := newFixture(t), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\x01", `"`, `\`, "<", "a", "\n", "some plain text", "é", "名字", "😀"}
	odd := []string{"", "", "\u2028", "\u2029", "\x80", "\xe5\x90", "\xf0\x9f\x98"}
	for range 10000 {
		some := pieces[r.IntN(len(pieces)):]
		some = some[:1+r.IntN(len(some))]
		b.checkText(randomText(r, some, 100) + odd[r.IntN(len(odd))] + randomText(r, some, 100))
	}
}

func TestTextAfterLongASCII(t *testing.T) {
	b := newFixture(t)
	text := strings.Repeat("a", 300)
	for at := range len(text) {
		for _, piece := range []string{"", "é", "😀", "\x80", "\xe5\x90", `"`, `\`, "\x1f", "\u2028"} {
			b.checkText(text[:at] + piece)
			b.checkText(text[:at] + piece + text)
		}
	}
}

func TestEveryUTF8Boundary(t *testing.T) {
	b := newFixture(t)
	onEachPath(func() {
		b.checkEveryUTF8Boundary(32)
		b.checkEveryUTF8Boundary(64)
	})
}

func (b fixture) checkEveryUTF8Boundary(vectorSize int) {
	later := []byte{'a', '"', 0x7f, 0x80, 0xbf, 0xc2}
	for first := 0x80; first < 0x100; first++ {
		for second := range 0x100 {
			for _, third := range later {
				for _, fourth := range later[2:] {
					s := strings.Repeat("é", vectorSize/2-2+second%3) + string([]byte{byte(first), byte(second), third, fourth})
					if end, valid := ScanString(s, 0); valid != utf8.ValidString(s[:end]) {
						b.Fatalf("ScanString(%q) = %d, %v", s, end, valid)
					}
					if valid := ValidUTF8(s); valid != utf8.ValidString(s) {
						b.Fatalf("ValidUTF8(%q) = %v", s, valid)
					}
				}
			}
		}
	}
}

func TestEscapeAsEncodingJSON(t *testing.T) {
	for c := range rune(0x2100) {
		s := "12345" + string(c) + "6789012345"
		want, _ := json.Marshal(s)
		out := make([]byte, EscapeRoom(len(s)))
		if got := out[:escapeGo(&out[0], s, htmlRules)]; !bytes.Equal(got, want[1:len(want)-1]) {
			t.Errorf("escapeGo(%q) = %s, want %s", s, got, want)
		}
	}
}

func (b fixture) checkValue(s string, maxDepth int) {
	b.place(s, func(s string) {
		if quick, _ := SkipDistinct(s, 0, maxDepth); quick >= 0 {
			if end, _ := SkipValue(s, 0, maxDepth); quick != end {
				b.Fatalf("on %s, SkipDistinct(%q) = %d, and SkipValue gives %d", Path(), s, quick, end)
			}
		}
		want, wantSpaced := skipAsFallback(s, 0, maxDepth)
		if end, spaced := SkipValue(s, 0, maxDepth); end != want || spaced != wantSpaced {
			b.Fatalf("SkipValue(%q) = %d, %v, fallback %d, %v", s, end, spaced, want, wantSpaced)
		}
		if whole := want >= 0 && skipSpaceGo(s, want) == len(s); maxDepth == 10000 && whole != json.Valid([]byte(s)) {
			b.Fatalf("SkipValue(%q) = %d, against json.Valid", s, want)
		}

		k, outcome := Skipper{MaxDepth: maxDepth}, Incomplete
		for n := 0; n <= len(s) && outcome == Incomplete; n++ {
			outcome = k.Run(s[:n], n == len(s))
		}
		if (outcome == Complete) != (want >= 0) || want >= 0 && k.Pos != want {
			b.Fatalf("byte by byte, %q gives outcome %d at %d, want %d", s, outcome, k.Pos, want)
		}
	})
}

const document = ` {"a":[1,-0,0.5,-12.25e+10,3E7,0e-1,true,false,null,[],{}],"名\u00e9\"\\\/\b\f\n\r\t" : ` +
	"\r\n\t                                    " + `{ "k" :[ "a string that is longer than one vector" , {"":0} ] } } `

func TestSkipValue(t *testing.T) {
	b := newFixture(t)
	for at := range len(document) {
		b.checkValue(document[:at], 10000)
		b.checkValue(document[at:], 10000)
		b.checkValue(document[:at]+document[at+1:], 10000)
		for _, c := range []byte("\x00\x1f \"\\,:[]{}019.+-eEutfnG\x80\xb0") {
			b.checkValue(document[:at]+string([]byte{c})+document[at+1:], 10000)
		}
	}
	for depth := range 200 {
		nested := strings.Repeat(`[{"":`, depth) + "[7]" + strings.Repeat("}]", depth)
		b.checkValue(nested, 10000)
		b.checkValue(nested[:len(nested)-1]+"}", 10000)
		if end, _ := SkipValue(nested, 0, 2*depth+1); end != len(nested) {
			t.Errorf("depth %d is refused at its own limit", 2*depth+1)
		}
		if end, _ := SkipValue(nested, 0, 2*depth); end >= 0 {
			t.Errorf("depth %d passes a lower limit", 2*depth+1)
		}
	}
}

func (b fixture) checkBase64(s string) {
	b.place(s, func(s string) {
		text := b.output(base64.StdEncoding.EncodedLen(len(s)))
		if EncodeBase64(text, mem.Bytes(s)); string(text) != base64.StdEncoding.EncodeToString([]byte(s)) {
			b.Fatalf("EncodeBase64(%q) = %s", s, text)
		}
		want, err := base64.StdEncoding.DecodeString(s)
		out := b.output(base64.StdEncoding.DecodedLen(len(s)))
		if n, ok := DecodeBase64(out, s); ok != (err == nil) || ok && !bytes.Equal(out[:n], want) {
			b.Fatalf("DecodeBase64(%q) = %x, %v", s, out[:n], ok)
		}
	})
}

func TestBase64(t *testing.T) {
	b, random := newFixture(t), rand.NewChaCha8([32]byte{})
	for length := range 200 {
		data := make([]byte, length)
		_, _ = random.Read(data)
		b.checkBase64(string(data))
		text := base64.StdEncoding.EncodeToString(data)
		b.checkBase64(text)
		for c := 0; c < 0x100 && length > 0; c++ {
			damaged := []byte(text)
			damaged[(c+length)%len(text)] = byte(c)
			b.checkBase64(string(damaged))
		}
	}
}

func FuzzKernels(f *testing.F) {
	f.Add(document, 3)
	f.Add("QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVowMTIzNDU2Nzg5Ky8=", 0)
	in, out := guarded(f), guarded(f)
	f.Fuzz(func(t *testing.T, s string, maxDepth int) {
		b := fixture{t, in, out}
		s = s[:min(len(s), 8<<10)]
		b.checkText(s)
		b.checkValue(s, 10000)
		b.checkValue(s, maxDepth&127)
		b.checkBase64(s)
	})
}
