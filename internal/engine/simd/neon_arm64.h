// What the NEON kernels share. They pass over text from p to limit, 16 bytes at
// a time. A macro may overwrite R2 to R7 and V1 to V7; R8 and up are the kernel's.

#include "go_asm.h"
#include "textflag.h"

#define p     R0
#define limit R1
#define stops R2 // four set bits for each byte at which a scan must stop

#define pieceEnd R19 // see pieceSize

#define text     V0
#define previous V8 // the text before, for UTF8_FAULTS

// Constants. Each kernel loads those that it needs.
#define quotes      V16
#define backslashes V17
#define blanks      V18
#define lowNibbles  V19
#define spaceTable  V20
#define firstHigh   V21
#define firstLow    V22
#define secondHigh  V23
#define lastLead2   V24
#define lastLead3   V25
#define highBits    V26

// Go 1.26 cannot assemble these three. They take the numbers of vector
// registers, with the destination last.
#define CMGT_B16(m, n, d) WORD $(0x4e203400 | m<<16 | n<<5 | d) // Vn > Vm, signed
#define CMHI_B16(m, n, d) WORD $(0x6e203400 | m<<16 | n<<5 | d) // Vn > Vm, unsigned
#define SHRN4_H8(n, d)    WORD $(0x0f0c8400 | n<<5 | d)         // the middle byte of each halfword

// PIECE loads into r the size bytes that the rest of R3 bytes at p has after its
// larger pieces, if it has that many. Otherwise it loads the zeros at R4.
#define PIECE(size, move, r) \
	AND  $-(2*size), R3, r \
	ADD  p, r              \
	TST  $size, R3         \
	CSEL NE, r, R4, r      \
	move (r), r

// LOAD sets text to the 16 bytes at p, with zeros in place of those from limit
// on, which it does not touch. Zero is a control character, so a scan stops
// there by itself. A short rest is put together from pieces of 8, 4, 2 and 1
// bytes, with no branch on its length. The argument names a label of its own.
#define LOAD(whole) \
	SUB   p, limit, R3       \
	CMP   $16, R3            \
	BHS   whole              \
	MOVD  $·zeroWord(SB), R4 \
	PIECE(8, MOVD, R2)       \
	PIECE(4, MOVWU, R6)      \
	PIECE(2, MOVHU, R7)      \
	PIECE(1, MOVBU, R5)      \
	TST   $2, R3             \
	ORR   R5<<16, R7, R7     \
	CSEL  NE, R7, R5, R7     \
	TST   $4, R3             \
	ORR   R7<<32, R6, R6     \
	CSEL  NE, R6, R7, R6     \
	TST   $8, R3             \
	CSEL  NE, R2, R6, R2     \
	CSEL  NE, R6, ZR, R6     \
	FMOVD R2, F0             \
	VMOV  R6, text.D[1]      \
	B     2(PC)              \
whole:                           \
	VLD1  (p), [text.B16]

// MASK sets four bits of r for each byte of V1, which is all ones or all zeros.
#define MASK(r) \
	SHRN4_H8(1, 1) \
	FMOVD F1, r

// FIRST_STOP turns stops, which is not zero, into the index of the first.
#define FIRST_STOP \
	RBIT stops, stops \
	CLZ  stops, stops \
	LSR  $2, stops

// ADVANCE moves p to the first stop, or on by a vector and to again if there is none.
#define ADVANCE(again) \
	CBNZ stops, 3(PC) \
	ADD  $16, p       \
	B    again        \
	FIRST_STOP        \
	ADD  stops, p

// ADVANCE_IN_PIECE is ADVANCE, but leaves for beyond once p has passed pieceEnd.
#define ADVANCE_IN_PIECE(again, beyond) \
	CBNZ stops, 5(PC) \
	ADD  $16, p       \
	CMP  pieceEnd, p  \
	BLS  again        \
	B    beyond       \
	FIRST_STOP        \
	ADD  stops, p

// STOP_AT_CONTROLS sets stops from the marks in V1 and the control characters.
#define STOP_AT_CONTROLS \
	CMHI_B16(0, 18, 2)          \ // blanks > text
	VORR V2.B16, V1.B16, V1.B16 \
	MASK(stops)

// STOP_AT_CONTROLS_OR_HIGH also stops past ASCII, where bytes are negative.
#define STOP_AT_CONTROLS_OR_HIGH \
	CMGT_B16(0, 18, 2)          \ // blanks > text
	VORR V2.B16, V1.B16, V1.B16 \
	MASK(stops)

#define STRING_CONSTANTS \
	VMOVI $0x22, quotes.B16      \
	VMOVI $0x5c, backslashes.B16 \
	VMOVI $0x20, blanks.B16

// DELIMITERS marks quotes and backslashes in V1.
#define DELIMITERS \
	VCMEQ quotes.B16, text.B16, V1.B16      \
	VCMEQ backslashes.B16, text.B16, V2.B16 \
	VORR  V2.B16, V1.B16, V1.B16

// MEMBERS marks in V1 the bytes that table holds at the index of their low nibble.
#define MEMBERS(table) \
	VAND  lowNibbles.B16, text.B16, V1.B16 \
	VTBL  V1.B16, [table.B16], V1.B16      \
	VCMEQ text.B16, V1.B16, V1.B16

#define SPACE_CONSTANTS \
	VMOVI $0x0f, lowNibbles.B16   \
	MOVD  $·spaceByNibble(SB), R3 \
	VLD1  (R3), [spaceTable.B16]

// STOP_AFTER_SPACE sets stops at all but JSON's white space.
#define STOP_AFTER_SPACE \
	MEMBERS(spaceTable) \
	MASK(stops)         \
	MVN stops, stops

// UTF8_START prepares UTF8_FAULTS for text that starts with a whole character.
#define UTF8_START \
	MOVD  $·pairFaults(SB), R3                                \
	VLD1  (R3), [firstHigh.B16, firstLow.B16, secondHigh.B16] \
	VMOVI $0x0f, lowNibbles.B16                               \
	VMOVI $0xdf, lastLead2.B16                                \
	VMOVI $0xef, lastLead3.B16                                \
	VMOVI $0x80, highBits.B16                                 \
	VMOVI $0, previous.B16

// UTF8_FAULTS makes V1 not zero where the text goes wrong; see pairFaults. It
// leaves the text as seen one and two bytes earlier in V5 and V6.
#define UTF8_FAULTS \
	VEXT  $15, text.B16, previous.B16, V5.B16 \
	VEXT  $14, text.B16, previous.B16, V6.B16 \
	VEXT  $13, text.B16, previous.B16, V7.B16 \
	VMOV  text.B16, previous.B16              \
	VUSHR $4, V5.B16, V1.B16                  \
	VAND  lowNibbles.B16, V5.B16, V2.B16      \
	VUSHR $4, text.B16, V3.B16                \
	VTBL  V1.B16, [firstHigh.B16], V1.B16     \
	VTBL  V2.B16, [firstLow.B16], V2.B16      \
	VTBL  V3.B16, [secondHigh.B16], V3.B16    \
	VAND  V2.B16, V1.B16, V1.B16              \
	VAND  V3.B16, V1.B16, V1.B16              \
	CMHI_B16(24, 6, 2)                        \ // V6 > lastLead2: a third byte is due
	CMHI_B16(25, 7, 3)                        \ // V7 > lastLead3: a fourth
	VORR  V3.B16, V2.B16, V2.B16              \
	VAND  highBits.B16, V2.B16, V2.B16        \
	VEOR  V2.B16, V1.B16, V1.B16

// FAULTS_UP_TO_STOP makes R3 not zero if V1 is so at or before the first stop.
// A sequence that is cut short shows at the byte after it.
#define FAULTS_UP_TO_STOP \
	VCMTST V1.B16, V1.B16, V1.B16 \
	MASK(R3)                      \
	SUB    $1, stops, R4          \
	EOR    stops, R4              \
	AND    R4, R3
