//go:build !purego

#include "neon_arm64.h"

#define out   R8
#define texts R9 // Escapes.ascii

#define escaped V9 // Escapes.byNibble

// U+2028 and U+2029 are E2 80 A8 and E2 80 A9.
#define separatorLead V10
#define separatorLast V11
#define ones          V12

// COPY copies a vector, and marks in V1 what is printable but must be escaped.
#define COPY(whole) \
	LOAD(whole)                             \
	VST1  [text.B16], (out)                 \
	MEMBERS(escaped)                        \
	VCMEQ backslashes.B16, text.B16, V2.B16 \
	VORR  V2.B16, V1.B16, V1.B16

// Escape copies a vector at a time and then steps back to the first byte that
// needs escaping. Invalid UTF-8, U+2028 and U+2029 make the Go fallback start over.
//
// func Escape(dst *byte, s string, rules *Escapes) int
TEXT ·Escape(SB), NOSPLIT, $0-40
	MOVD  dst+0(FP), out
	MOVD  s_base+8(FP), p
	MOVD  s_len+16(FP), limit
	MOVD  rules+24(FP), R3
	ADD   p, limit
	FMOVQ Escapes_byNibble(R3), F9
	ADD   $Escapes_ascii, R3, texts
	VMOVI $0x0f, lowNibbles.B16
	STRING_CONSTANTS

ascii:
	COPY(whole_ascii)
	STOP_AT_CONTROLS_OR_HIGH
	CBNZ stops, stopped
	ADD  $16, p
	ADD  $16, out
	B    ascii

stopped:
	FIRST_STOP
	ADD   stops, p
	ADD   stops, out
	CMP   limit, p
	BEQ   done
	MOVBU (p), R3
	TBNZ  $7, R3, not_ascii
	MOVD  (texts)(R3<<3), R3
	MOVD  R3, (out)
	ADD   R3>>56, out
	ADD   $1, p
	B     ascii

done:
	MOVD dst+0(FP), R3
	SUB  R3, out
	MOVD out, ret+32(FP)
	RET

not_ascii:
	UTF8_START
	VMOVI $0xe2, separatorLead.B16
	VMOVI $0xa9, separatorLast.B16
	VMOVI $1, ones.B16

unicode:
	COPY(whole_unicode)
	STOP_AT_CONTROLS
	UTF8_FAULTS
	VCMEQ separatorLead.B16, V6.B16, V6.B16
	VCMEQ highBits.B16, V5.B16, V5.B16
	VORR  ones.B16, text.B16, V2.B16
	VCMEQ separatorLast.B16, V2.B16, V2.B16
	VAND  V6.B16, V5.B16, V5.B16
	VAND  V5.B16, V2.B16, V2.B16
	VORR  V2.B16, V1.B16, V1.B16
	FAULTS_UP_TO_STOP
	CBNZ  R3, rare
	CBNZ  stops, stopped
	ADD   $16, p
	ADD   $16, out
	B     unicode

rare:
	B ·escapeGo(SB)
