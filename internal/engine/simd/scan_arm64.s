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
	ADD  $const_pieceSize, p, pieceEnd
	MOVD ZR, faults
	STRING_CONSTANTS

ascii:
	LOAD(whole_ascii)
	DELIMITERS
	STOP_AT_CONTROLS_OR_HIGH
	ADVANCE_IN_PIECE(ascii, long)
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
	ADVANCE_IN_PIECE(unicode, long)

done:
	SUB  start, p
	MOVD p, end+24(FP)
	CMP  $0, faults
	CSET EQ, R3
	MOVB R3, validUTF8+32(FP)
	RET

long:
	CBNZ faults, rare
	SUB  start, p
	MOVD p, i+16(FP)
	B    ·resumeScanString(SB)

rare:
	B ·scanStringGo(SB)

// func SkipSpace(s string, i int) int
TEXT ·SkipSpace(SB), NOSPLIT, $0-32
	MOVD s_base+0(FP), start
	MOVD s_len+8(FP), limit
	MOVD i+16(FP), p
	ADD  start, limit
	ADD  start, p
	ADD  $const_pieceSize, p, pieceEnd
	SPACE_CONSTANTS

space:
	LOAD(whole)
	STOP_AFTER_SPACE
	ADVANCE_IN_PIECE(space, long)
	SUB  start, p
	MOVD p, ret+24(FP)
	RET

long:
	SUB  start, p
	MOVD p, i+16(FP)
	B    ·resumeSkipSpace(SB)
