//go:build !purego

#include "neon_arm64.h"

#define start  R8
#define faults R9

// func ScanString(s string, i int) (end int, validUTF8 bool)
TEXT ·ScanString(SB), NOSPLIT, $0-33
	MOVD s_base+0(FP), start
	MOVD s_len+8(FP), limit
	MOVD i+16(FP), p
	ADD  start, limit
	ADD  start, p
	MOVD ZR, faults
	STRING_CONSTANTS

ascii:
	LOAD(whole_ascii)
	DELIMITERS
	STOP_AT_CONTROLS_OR_HIGH
	ADVANCE(ascii)
	CMP   limit, p
	BEQ   done
	MOVBU (p), R3
	TBZ   $7, R3, done
	UTF8_START

unicode:
	LOAD(whole_unicode)
	DELIMITERS
	STOP_AT_CONTROLS
	UTF8_FAULTS
	FAULTS_UP_TO_STOP
	ORR R3, faults
	ADVANCE(unicode)

done:
	SUB  start, p
	MOVD p, end+24(FP)
	CMP  $0, faults
	CSET EQ, R3
	MOVB R3, validUTF8+32(FP)
	RET

// func SkipSpace(s string, i int) int
TEXT ·SkipSpace(SB), NOSPLIT, $0-32
	MOVD s_base+0(FP), start
	MOVD s_len+8(FP), limit
	MOVD i+16(FP), p
	ADD  start, limit
	ADD  start, p
	SPACE_CONSTANTS

space:
	LOAD(whole)
	STOP_AFTER_SPACE
	ADVANCE(space)
	SUB  start, p
	MOVD p, ret+24(FP)
	RET
