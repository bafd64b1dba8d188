//go:build !purego

#include "funcdata.h"
#include "neon_arm64.h"

#define c        R8  // the byte at p
#define objects  R9  // a 1, then a bit for each open container, set for an object
#define depthLeft     R10 // how many more may open
#define sawSpace R11
#define resume   R12 // where to go on after white space, or in the next piece
#define inKey    R13
#define classes  R14
#define start    R15

#define PEEK(atEnd) \
	CMP   limit, p \
	BHS   atEnd    \
	MOVBU (p), c

#define STEP(atEnd) \
	ADD $1, p \
	PEEK(atEnd)

#define ON(char, target) \
	CMP $char, c \
	BEQ target

#define UNLESS(char, target) \
	CMP $char, c \
	BNE target

// TOKEN defines a label, at which c becomes the next byte that is not white space.
#define TOKEN(label) \
label:                      \
	CMP   pieceEnd, p   \
	BHS   4(PC)         \
	MOVBU (p), c        \
	CMP   $' ', c       \
	BHI   3(PC)         \
	ADR   label, resume \
	B     space

// START_PIECE sets the registers that follow from the arguments and from p, which
// it turns from an index into an address.
#define START_PIECE \
	MOVD s_base+0(FP), start           \
	MOVD s_len+8(FP), limit            \
	ADD  start, limit                  \
	ADD  start, p                      \
	ADD  $const_pieceSize, p, pieceEnd \
	CMP  limit, pieceEnd               \
	CSEL HI, limit, pieceEnd, pieceEnd \
	MOVD $·escapeClasses(SB), classes  \
	STRING_CONSTANTS                   \
	SPACE_CONSTANTS

#define OPEN(isObject) \
	SUBS $1, depthLeft              \
	BLT  give_up               \
	TBNZ $63, objects, give_up \
	LSL  $1, objects           \
	ADD  $isObject, objects    \
	ADD  $1, p

// LITERAL passes a word of the given size, by its last four bytes.
#define LITERAL(size, c0, c1, c2, c3) \
	ADD   $size, p                            \
	CMP   limit, p                            \
	BHI   give_up                             \
	MOVWU -4(p), R3                           \
	MOVD  $(c0 | c1<<8 | c2<<16 | c3<<24), R4 \
	CMP   R4, R3                              \
	BNE   give_up                             \
	B     after_value

// DIGITS passes one digit or more, in a loop with the given label.
#define DIGITS(again) \
	SUB   $'0', c, R3   \
	CMP   $9, R3        \
	BHI   give_up       \
	ADR   again, resume \
again:                      \
	ADD   $1, p         \
	CMP   pieceEnd, p   \
	BHS   digits_cut    \
	MOVBU (p), c        \
	SUB   $'0', c, R3   \
	CMP   $9, R3        \
	BLS   again

#define HEX_DIGIT \
	STEP(give_up)          \
	MOVBU (classes)(c), R3 \
	TBZ   $const_hexDigitBit, R3, give_up

// SkipValue is the JSON grammar as a state machine. It only ever accepts:
// whatever is wrong, or nested deeper than a register has bits, goes to the Go fallback.
//
// func SkipValue(s string, i, maxDepth int) (end int, spaced bool)
TEXT ·SkipValue(SB), NOSPLIT, $48-41
	NO_LOCAL_POINTERS
	MOVD i+16(FP), p
	MOVD maxDepth+24(FP), depthLeft
	MOVD $1, objects
	MOVD ZR, sawSpace
	MOVD ZR, inKey
	START_PIECE

	TOKEN(value)

first_byte:
	ON('"', string)
	ON('{', object)
	ON('[', array)
	ON('t', true)
	ON('f', false)
	ON('n', null)
	UNLESS('-', integer)
	STEP(give_up)

integer:
	ON('0', zero)
	DIGITS(integer_digit)
	B fraction

zero:
	STEP(after_value)

fraction:
	UNLESS('.', exponent)
	STEP(give_up)
	DIGITS(fraction_digit)

exponent:
	ORR $0x20, c
	UNLESS('e', after_value)
	STEP(give_up)
	ON('+', sign)
	UNLESS('-', power)

sign:
	STEP(give_up)

power:
	DIGITS(power_digit)
	B after_value

true:
	LITERAL(4, 't', 'r', 'u', 'e')

false:
	LITERAL(5, 'a', 'l', 's', 'e')

null:
	LITERAL(4, 'n', 'u', 'l', 'l')

array:
	OPEN(0)
	TOKEN(first_element)
	ON(']', close)
	B first_byte

object:
	OPEN(1)
	TOKEN(first_key)
	ON('}', close)

key:
	UNLESS('"', give_up)
	MOVD $1, inKey

string:
	ADD $1, p

scan:
	CMP pieceEnd, p
	BHS string_cut
	LOAD(whole_string)
	DELIMITERS
	STOP_AT_CONTROLS
	ADVANCE(scan)
	PEEK(give_up)
	UNLESS('"', escape)
	ADD  $1, p
	CBZ  inKey, after_value
	MOVD ZR, inKey
	TOKEN(colon)
	UNLESS(':', give_up)
	ADD  $1, p
	B    value

escape:
	UNLESS('\\', give_up)
	STEP(give_up)
	MOVBU (classes)(c), R3
	TBNZ  $const_shortEscapeBit, R3, string
	UNLESS('u', give_up)
	HEX_DIGIT
	HEX_DIGIT
	HEX_DIGIT
	HEX_DIGIT
	B     string

close:
	ADD $1, p
	ADD $1, depthLeft
	LSR $1, objects

after_value:
	CMP $1, objects
	BEQ done
	TOKEN(comma)
	TBZ $0, objects, in_array
	ON('}', close)
	UNLESS(',', give_up)
	ADD $1, p
	TOKEN(next_key)
	B   key

in_array:
	ON(']', close)
	UNLESS(',', give_up)
	ADD $1, p
	B   value

space:
	CMP  pieceEnd, p
	BHS  next_piece
	MOVD $1, sawSpace
	LOAD(whole_space)
	STOP_AFTER_SPACE
	ADVANCE(space)
	PEEK(give_up)
	CMP  $' ', c
	BLO  give_up
	B    (resume)

digits_cut:
	CMP limit, p
	BHS after_value
	SUB $1, p
	B   next_piece

string_cut:
	ADR scan, resume

	// The stack may move during the call, and the input with it, so p is kept as an index.
next_piece:
	CMP  limit, p
	BHS  give_up
	SUB  start, p
	STP  (p, resume), 8(RSP)
	STP  (objects, depthLeft), 24(RSP)
	STP  (sawSpace, inKey), 40(RSP)
	CALL ·Yield(SB)
	LDP  8(RSP), (p, resume)
	LDP  24(RSP), (objects, depthLeft)
	LDP  40(RSP), (sawSpace, inKey)
	START_PIECE
	B    (resume)

done:
	SUB  start, p
	MOVD p, end+32(FP)
	MOVB sawSpace, spaced+40(FP)
	RET

give_up:
	RET ·skipValueGo(SB)
