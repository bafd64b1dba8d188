//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPCLMULQDQ

// Requiring VBMI2 leaves out the early CPUs that lower their clock for 64-byte vectors.
var useAVX512 = useAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2

// ScanString is the kernel that [scanStringGo] defines.
//
//go:noescape
func ScanString(s string, i int) (end int, validUTF8 bool)

// SkipSpace is the kernel that [skipSpaceGo] defines.
//
//go:noescape
func SkipSpace(s string, i int) int

// SkipValue is the kernel that [skipValueGo] defines.
//
//go:noescape
func SkipValue(s string, i, maxDepth int) (end int, spaced bool)

// Escape is the kernel that [escapeGo] defines.
//
//go:noescape
func Escape(dst *byte, s string, rules *Escapes) int

// ValidUTF8 is the kernel that [validUTF8Go] defines.
//
//go:noescape
func ValidUTF8(s string) bool

// CopyUTF8 is the kernel that [copyUTF8Go] defines.
//
//go:noescape
func CopyUTF8(dst *byte, s string) bool

//go:noescape
func encodeBase64Blocks(dst, src []byte) int

//go:noescape
func decodeBase64Blocks(dst []byte, src string) int
