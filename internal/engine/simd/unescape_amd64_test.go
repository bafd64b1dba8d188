//go:build !purego

package simd

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

// checkUnescape compares as much as the kernel takes with encoding/json.
func (b fixture) checkUnescape(s string) (read int) {
	out := b.output(len(s))
	read, written := Unescape(&out[0], s)
	var want string
	if err := json.Unmarshal([]byte(`"`+s[:read]+`"`), &want); err != nil || want != string(out[:written]) {
		b.Fatalf("Unescape(%q) made %q of %d bytes: %v", s, out[:written], read, err)
	}
	return read
}

func TestUnescape(t *testing.T) {
	b, r := newFixture(t), rand.New(rand.NewPCG(1, 2))
	taken := []string{
		`\"`, `\\`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, "n", "/", "\x7f", "some plain text",
		`\u0000`, `\u007F`, `\u0080`, `\u07ff`, `\u0800`, `\u54Cd`, `\ud7ff`, `\uE000`, `\uffff`, "é", "名字", "😀",
	}
	left := []string{`"`, "\n", "\x00", "\xff", "\x80", "\xe5\x90", "\xf0\x9f\x98", `\ud800`, `\uDFFF`, `\ug000`, `\u0g00`, `\u00g1`, `\u001g`, `\x`, "\\\x00", "\\\xee"}
	for range 20000 {
		text := randomText(r, taken[:1+r.IntN(len(taken))], 80)
		s := text + left[r.IntN(len(left))] + strings.Repeat("n", r.IntN(100))
		sure := len(text)
		if !utf8.ValidString(s) {
			sure -= 64
		}
		b.place(s, func(s string) {
			if read := b.checkUnescape(s); read > len(text) || useAVX2 && read < min(sure, len(s)-72) {
				b.Fatalf("Unescape(%q) stopped at %d", s, read)
			}
		})
	}
}

func TestUnescapeEveryCodeUnit(t *testing.T) {
	b, filler := newFixture(t), strings.Repeat("a", 150)
	for unit := range rune(0x10000) {
		before := filler[:unit%71]
		b.place(before+fmt.Sprintf([]string{`\u%04x`, `\u%04X`}[unit%2], unit)+filler, func(s string) {
			if taken := b.checkUnescape(s) > len(before); useAVX2 && taken == utf16.IsSurrogate(unit) {
				t.Fatalf("on %s, Unescape(%q) took the escape: %v", Path(), s, taken)
			}
		})
	}
}

func FuzzUnescape(f *testing.F) {
	f.Add(strings.Repeat(`\n\"text\u54cd名字\\😀`, 8) + `\ud83d\ude00"`)
	in, out := guarded(f), guarded(f)
	f.Fuzz(func(t *testing.T, s string) {
		if b := (fixture{t, in, out}); s != "" && len(s) <= guardedSize {
			b.place(s, func(s string) { b.checkUnescape(s) })
		}
	})
}
