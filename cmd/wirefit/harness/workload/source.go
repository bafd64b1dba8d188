package workload

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// A source generates random values from a seed. Its people and addresses are random
// combinations of common words, and its host names are reserved for examples.
type source struct{ *rand.Rand }

func newSource(seed uint64) source { return source{rand.New(rand.NewPCG(seed, 0))} }

// between returns a number from lo to hi inclusive.
func (s source) between(lo, hi int) int { return lo + s.IntN(hi-lo+1) }

func (s source) chance(percent int) bool { return s.IntN(100) < percent }

func (s source) pick(list ...string) string { return list[s.IntN(len(list))] }

// digits returns a positive number of lo to hi digits, with each length equally likely. A
// uniformly distributed number would nearly always have hi digits.
func (s source) digits(lo, hi int) int64 {
	least := int64(math.Pow10(s.between(lo, hi) - 1))
	return least + s.Int64N(9*least)
}

// unix returns a Unix time in the years 2023 to 2025.
func (s source) unix() int64 { return 1_672_531_200 + s.Int64N(3*365*24*3600) }

func (s source) hex(n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = "0123456789abcdef"[s.IntN(16)]
	}
	return string(out)
}

func (s source) uuid() string {
	return fmt.Sprintf("%s-%s-4%s-a%s-%s", s.hex(8), s.hex(4), s.hex(3), s.hex(3), s.hex(12))
}

// phrase joins lo to hi common words with sep.
func (s source) phrase(lo, hi int, sep string) string {
	return strings.Join(listOf(s.between(lo, hi), func() string { return s.pick(words...) }), sep)
}

// chinese returns lo to hi Chinese characters.
func (s source) chinese(lo, hi int) string {
	return string(listOf(s.between(lo, hi), func() rune { return hanzi[s.IntN(len(hanzi))] }))
}

func (s source) fullName() string { return s.pick(givenNames...) + " " + s.pick(familyNames...) }

func (s source) username() string {
	return fmt.Sprint(strings.ToLower(s.pick(givenNames...)), s.pick("", "_", "."), s.pick(words...), s.digits(1, 4))
}

func (s source) email() string {
	return s.username() + "@" + s.pick("example.com", "example.org", "mail.example.net", "corp.example")
}

func (s source) url() string {
	url := "https://" + s.pick("www", "shop", "m") + ".example.com/" + s.phrase(1, 4, "/")
	if s.chance(50) {
		url += fmt.Sprintf("?q=%s&page=%d", s.phrase(1, 3, "+"), s.digits(1, 2))
	}
	return url
}

// listOf returns n results of next.
func listOf[T any](n int, next func() T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = next()
	}
	return list
}
