package simd

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomNames returns a value, and whether a name repeats in one of its objects.
func randomNames(r *rand.Rand, depth int) (text string, repeats bool) {
	if depth == 0 || r.IntN(4) == 0 {
		return []string{"1", `"a"`, `"}"`, " null"}[r.IntN(4)], false
	}
	parts, seen, isObject := make([]string, r.IntN(5)), map[string]bool{}, r.IntN(3) > 0
	for i := range parts {
		var within bool
		parts[i], within = randomNames(r, depth-1)
		if repeats = repeats || within; isObject {
			name := strings.Repeat("n", []int{0, 0, 6, 7, 8, 15, 31, 70}[r.IntN(8)]) + []string{"", "a", "b"}[r.IntN(3)]
			parts[i], repeats = `"`+name+`":`+parts[i], repeats || seen[name]
			seen[name] = true
		}
	}
	if isObject {
		return "{" + strings.Join(parts, ",") + "}", repeats
	}
	return "[" + strings.Join(parts, ",") + "]", repeats
}

func TestSkipDistinct(t *testing.T) {
	b, r := newFixture(t), rand.New(rand.NewPCG(1, 2))
	hasKernel := func() bool { end, _ := SkipDistinct("[1,2,3,4]", 0, 1); return end > 0 }
	for range 3000 {
		text, repeats := randomNames(r, 4)
		b.place(text, func(s string) {
			want := len(s)
			if repeats || len(s) < 8 || !hasKernel() {
				want = -1
			}
			if end, spaced := SkipDistinct(s, 0, 4); end != want || end > 0 && spaced != strings.Contains(s, " ") {
				t.Fatalf("on %s, got %d and %v for %s", Path(), end, spaced, s)
			}
		})
	}
}

func TestSkipDistinctFindsARepeatInAnyObject(t *testing.T) {
	b := newFixture(t)
	members, long := "", fill("a", pieceSize+200)
	for i := range 200 {
		members += fmt.Sprintf(`"%d":{"0":[]},`, i)
		for _, text := range []string{
			"{" + members + `"0":1}`, "{" + members + `"0" :1}`, fmt.Sprintf(`{%s"%d":1}`, members, i),
			strings.Repeat(`{"a":`, i+1) + "0" + strings.Repeat("}", i) + `,"a":1}`,
			`{"a":"` + long[i:] + `","a":1}`,
		} {
			b.place(text, func(s string) {
				if end, _ := SkipDistinct(s, 0, 1000); end >= 0 {
					t.Fatalf("on %s, accepted %.300s", Path(), s)
				}
			})
		}
	}
}

func TestPassString(t *testing.T) {
	b := newFixture(t)
	for n := range 100 {
		for _, last := range []string{"", `\\`, `\"`, `\"a`, "é"} {
			quoted := `"` + fill("a", n) + last + `"`
			b.place(quoted+`,"b"`, func(s string) {
				end, escaped := PassString(s, 0)
				cut, _ := PassString(s[:len(quoted)-1], 0)
				if end != len(quoted) || escaped != strings.Contains(last, `\`) || cut >= 0 {
					t.Fatalf("on %s, got %d, %v and %d for %s", Path(), end, escaped, cut, s)
				}
			})
		}
	}
}
