package keys

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func TestOrderOfStrings(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for name, key := range map[string]func(i int) string{
		"random":         func(int) string { return fmt.Sprintf("%x", r.Uint64()>>r.IntN(64)) },
		"any bytes":      func(int) string { return string([]byte{byte(r.Int()), byte(r.Int()), byte(r.Int())}) },
		"common start":   func(i int) string { return fmt.Sprint("example.com/labels/", i) },
		"two starts":     func(i int) string { return fmt.Sprint(i%2, "-a-long-middle-part-", i) },
		"each in a next": func(i int) string { return strings.Repeat("a", i) },
		"zero bytes":     func(i int) string { return strings.Repeat("\x00", i%70) + "ab"[:i%3] },
		"repeated":       func(i int) string { return fmt.Sprint("the same key ", i%3) },
	} {
		t.Run(name, func(t *testing.T) { testOrder(t, r, key) })
	}
}

func TestOrderOfIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	testOrder(t, r, func(i int) int16 { return int16(i - 100) })
	testOrder(t, r, func(i int) int64 { return int64(r.Uint64()>>r.IntN(52)<<12) + int64(i) })
	testOrder(t, r, func(i int) uint64 { return uint64(i) << 52 })
}

func testOrder[K cmp.Ordered](t *testing.T, r *rand.Rand, key func(i int) K) {
	t.Helper()
	var stack Stack // each order stays on it, as that of an outer map does
	for _, n := range []int{0, 1, few, few + 1, 100, 3000} {
		list := new(mem.Lists).NewList(mem.TypeFor[K](), mem.Slice{})
		for at, i := range r.Perm(n) {
			*mem.As[K](list.At(at)) = key(i)
		}
		keys, got := mem.Elements[K](list, n), make([]K, n)
		order := stack.Push(mem.TypeFor[K](), list, n)
		for i := range got {
			got[i] = keys[stack.Index(order, i)]
		}
		if !slices.Equal(got, slices.Sorted(slices.Values(keys))) {
			t.Errorf("%d keys of type %T are out of order", n, keys)
		}
	}
}
