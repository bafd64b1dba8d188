//go:build !purego

#include "neon_arm64.h"

#define c        R8  // the byte at p
#define objects  R9  // a 1, then a bit for each open container, set for an object
#define depthLeft     R10 // how many more may open
#define sawSpace R11
#define resume   R12 // where to go on after white space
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
label:                    \
	PEEK(give_up)     \
	CMP $' ', c       \
	BHI 3(PC)         \
	ADR label, resume \
	B   space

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
	SUB $'0', c, R3   \
	CMP $9, R3        \
	BHI give_up       \
again:                    \
	STEP(after_value) \
	SUB $'0', c, R3   \
	CMP $9, R3        \
	BLS again

#define HEX_DIGIT \
	STEP(give_up)          \
	MOVBU (classes)(c), R3 \
	TBZ   $const_hexDigitBit, R3, give_up

// SkipValue is the JSON grammar as a state machine. It only ever accepts:
// whatever is wrong, or nested deeper than a register has bits, goes to the Go fallback.
//
// func SkipValue(s string, i, maxDepth int) (end int, spaced bool)
TEXT ·SkipValue(SB), NOSPLIT, $0-41
	MOVD s_base+0(FP), start
	MOVD s_len+8(FP), limit
	MOVD i+16(FP), p
	MOVD maxDepth+24(FP), depthLeft
	ADD  start, limit
	ADD  start, p
	MOVD $1, objects
	MOVD ZR, sawSpace
	MOVD ZR, inKey
	MOVD $·escapeClasses(SB), classes
	STRING_CONSTANTS
	SPACE_CONSTANTS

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
	LOAD(whole_space)
	STOP_AFTER_SPACE
	ADVANCE(space)
	PEEK(give_up)
	CMP  $' ', c
	BLO  give_up
	MOVD $1, sawSpace
	B    (resume)

done:
	SUB  start, p
	MOVD p, end+32(FP)
	MOVB sawSpace, spaced+40(FP)
	RET

give_up:
	B ·skipValueGo(SB)
