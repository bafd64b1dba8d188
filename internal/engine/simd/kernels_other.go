//go:build !(amd64 || arm64) || purego

package simd

func path() string { return "go" }

// ScanString is the kernel that [scanStringGo] defines.
func ScanString(s string, i int) (end int, validUTF8 bool) { return scanStringGo(s, i) }

// SkipSpace is the kernel that [skipSpaceGo] defines.
func SkipSpace(s string, i int) int { return skipSpaceGo(s, i) }

// SkipValue is the kernel that [skipValueGo] defines.
func SkipValue(s string, i, maxDepth int) (end int, spaced bool) {
	return skipValueGo(s, i, maxDepth)
}

// Escape is the kernel that [escapeGo] defines.
func Escape(dst *byte, s string, rules *Escapes) int { return escapeGo(dst, s, rules) }

// ValidUTF8 is the kernel that [validUTF8Go] defines.
func ValidUTF8(s string) bool { return validUTF8Go(s) }

// CopyUTF8 is the kernel that [copyUTF8Go] defines.
func CopyUTF8(dst *byte, s string) bool { return copyUTF8Go(dst, s) }

func encodeBase64Blocks(_, _ []byte) int { return 0 }

func decodeBase64Blocks(_ []byte, _ string) int { return 0 }
