//go:build !purego

#include "neon_arm64.h"

#define out      R8
#define size     R9
#define seen     R10 // the OR of the bytes that were copied
#define outLimit R11

#define faults V9

#define HIGH_BITS $0x8080808080808080

// VALIDATE sets R3 to whether the bytes from p to limit are UTF-8. It passes
// leading ASCII without the tables. The last vector always has padding, at which
// a cut-off sequence shows.
#define VALIDATE \
leading_ascii:                               \
	SUB   p, limit, R3                   \
	CMP   $16, R3                        \
	BLO   tables                         \
	LDP.P 16(p), (R3, R4)                \
	ORR   R4, R3                         \
	TST   HIGH_BITS, R3                  \
	BEQ   leading_ascii                  \
	SUB   $16, p                         \
tables:                                      \
	UTF8_START                           \
	VMOVI $0, faults.B16                 \
vector:                                      \
	LOAD(whole)                          \
	UTF8_FAULTS                          \
	VORR  V1.B16, faults.B16, faults.B16 \
	ADD   $16, p                         \
	CMP   limit, p                       \
	BLS   vector                         \
	VMOV  faults.D[0], R3                \
	VMOV  faults.D[1], R4                \
	ORR   R4, R3                         \
	CMP   $0, R3                         \
	CSET  EQ, R3

// func ValidUTF8(s string) bool
TEXT ·ValidUTF8(SB), NOSPLIT, $0-17
	MOVD s_base+0(FP), p
	MOVD s_len+8(FP), limit
	CMP  $const_pieceSize, limit
	BHI  pieces
	ADD  p, limit
	VALIDATE
	MOVB R3, ret+16(FP)
	RET

pieces:
	B ·validUTF8InPieces(SB)

// COPY_ENDS copies the first and the last n bytes.
#define COPY_ENDS(n, move) \
	move (p), R3          \
	move -n(limit), R4    \
	move R3, (out)        \
	move R4, -n(outLimit) \
	ORR  R4, R3, seen

// CopyUTF8 moves the first and the last bytes in pieces that may overlap, as
// memmove does, and validates only if one of them has a high bit.
//
// func CopyUTF8(dst *byte, s string) bool
TEXT ·CopyUTF8(SB), NOSPLIT, $0-25
	MOVD dst+0(FP), out
	MOVD s_base+8(FP), p
	MOVD s_len+16(FP), size
	ADD  size, p, limit
	ADD  size, out, outLimit
	CMP  $16, size
	BHI  long
	CMP  $8, size
	BLO  under_8
	COPY_ENDS(8, MOVD)

decide:
	TST HIGH_BITS, seen
	BNE not_ascii

ascii:
	MOVD $1, R3
	MOVB R3, ret+24(FP)
	RET

under_8:
	TBZ $2, size, under_4
	COPY_ENDS(4, MOVWU)
	B   decide

under_4:
	CBZ   size, ascii
	COPY_ENDS(1, MOVBU)
	LSR   $1, size
	MOVBU (p)(size), R3
	MOVB  R3, (out)(size)
	ORR   R3, seen
	B     decide

long:
	CMP  $const_pieceSize, size
	BHI  pieces
	LDP  -16(limit), (R3, R4)
	STP  (R3, R4), -16(outLimit)
	ORR  R4, R3, seen
	MOVD p, R5

forwards:
	LDP.P 16(R5), (R3, R4)
	STP.P (R3, R4), 16(out)
	ORR   R4, R3
	ORR   R3, seen
	SUB   $16, size
	CMP   $16, size
	BHI   forwards
	B     decide

not_ascii:
	VALIDATE
	MOVB R3, ret+24(FP)
	RET

pieces:
	B ·copyUTF8InPieces(SB)
