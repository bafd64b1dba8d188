package bridge

import (
	"maps"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gosource"
)

// finishFile adds the helpers that f uses, and formats it.
func finishFile(f *gosource.File, pkgName string) ([]byte, error) {
	used := f.Identifiers()
	for _, name := range slices.Sorted(maps.Keys(helpers)) {
		if used[name] {
			f.Line("\n%s", helpers[name])
		}
	}
	return f.Format(gosource.GeneratedHeader, pkgName)
}

// helpers let a bridge handle the types that it cannot name: unexported ones,
// unnamed structs, and those of packages that it may not import.
var helpers = map[string]string{
	"newLike":   "func newLike[P ~*T, T any](P) *T { return new(T) }",
	"sliceLike": "func sliceLike[S ~[]E, E any](_ S, n int) S { return make(S, n) }",
	"mapLike":   "func mapLike[M ~map[K]V, K comparable, V any](_ M, n int) M { return make(M, n) }",
	"keyLike":   "func keyLike[M ~map[K]V, K comparable, V any](M) (key K) { return key }",
	"valueLike": "func valueLike[M ~map[K]V, K comparable, V any](M) (value V) { return value }",
	"like":      "func like[T any](p any, _ *T) *T { return p.(*T) }",
	"isZero":    "func isZero[T comparable](v T) bool { return v == *new(T) }",
	"setBool":   "func setBool[T ~bool](p *T, v bool) { *p = T(v) }",
	"setString": "func setString[T ~string](p *T, v string) { *p = T(v) }",
	"setNumber": `type number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

func setNumber[T, V number](p *T, v V) { *p = T(v) }`,
}
