//go:build !purego

package simd

// HasUnescape says whether [Unescape] may make progress in this build.
const HasUnescape = true

// Unescape copies the text of a JSON string to dst for as long as it is UTF-8, and
// decodes all the escapes but surrogates. It may overwrite all of the len(s) bytes
// at dst. It has no Go fallback: it may stop before any character, as it does near invalid
// UTF-8 and near the end of s, and the decoder's own loop goes on.
//
//go:noescape
func Unescape(dst *byte, s string) (read, written int)
