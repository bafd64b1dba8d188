//go:build !purego

#include "neon_arm64.h"

// A block is 16 groups of three bytes or four characters. The interleaving loads
// and stores give each place in the group a vector of its own.

#define out   R8
#define left  R9
#define start R10

#define sixBits V8
#define bit6    V8

// TO_TEXT turns the low six bits of each byte into a character.
#define TO_TEXT(v) \
	VAND sixBits.B16, v.B16, v.B16 \
	VTBL v.B16, [V16.B16, V17.B16, V18.B16, V19.B16], v.B16

// func encodeBase64Blocks(dst, src []byte) int
TEXT ·encodeBase64Blocks(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), out
	MOVD  src_base+24(FP), start
	MOVD  src_len+32(FP), left
	MOVD  start, p
	MOVD  $·base64Text(SB), R3
	VLD1  (R3), [V16.B16, V17.B16, V18.B16, V19.B16]
	VMOVI $63, sixBits.B16

block:
	SUBS   $48, left
	BLO    done
	VLD3.P 48(p), [V1.B16, V2.B16, V3.B16]
	VUSHR  $2, V1.B16, V4.B16
	VUSHR  $4, V2.B16, V5.B16
	VSLI   $4, V1.B16, V5.B16
	VUSHR  $6, V3.B16, V6.B16
	VSLI   $2, V2.B16, V6.B16
	VMOV   V3.B16, V7.B16
	TO_TEXT(V4)
	TO_TEXT(V5)
	TO_TEXT(V6)
	TO_TEXT(V7)
	VST4.P [V4.B16, V5.B16, V6.B16, V7.B16], 64(out)
	B      block

done:
	SUB  start, p
	MOVD p, ret+48(FP)
	RET

// TO_VALUE looks each byte up in base64Values, one half of the table after the
// other. A byte past ASCII is in neither, and becomes zero.
#define TO_VALUE(v) \
	VEOR bit6.B16, v.B16, V7.B16                            \
	VTBL v.B16, [V16.B16, V17.B16, V18.B16, V19.B16], v.B16 \
	VTBX V7.B16, [V20.B16, V21.B16, V22.B16, V23.B16], v.B16

// decodeBase64Blocks stops before a block with anything but the 64 characters.
//
// func decodeBase64Blocks(dst []byte, src string) int
TEXT ·decodeBase64Blocks(SB), NOSPLIT, $0-48
	MOVD   dst_base+0(FP), out
	MOVD   src_base+24(FP), start
	MOVD   src_len+32(FP), left
	MOVD   start, p
	MOVD   $·base64Values(SB), R3
	VLD1.P 64(R3), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD1   (R3), [V20.B16, V21.B16, V22.B16, V23.B16]
	VMOVI  $64, bit6.B16

block:
	SUBS $64, left
	BLO  done
	VLD4 (p), [V3.B16, V4.B16, V5.B16, V6.B16]
	TO_VALUE(V3)
	TO_VALUE(V4)
	TO_VALUE(V5)
	TO_VALUE(V6)

	VAND   V3.B16, V4.B16, V1.B16
	VAND   V5.B16, V6.B16, V2.B16
	VAND   V2.B16, V1.B16, V1.B16
	VCMTST bit6.B16, V1.B16, V1.B16
	MASK(R3)
	CMN    $1, R3
	BNE    done

	// The inserts drop bit 6.
	VUSHR  $4, V4.B16, V0.B16
	VSLI   $2, V3.B16, V0.B16
	VUSHR  $2, V5.B16, V1.B16
	VSLI   $4, V4.B16, V1.B16
	VMOV   V6.B16, V2.B16
	VSLI   $6, V5.B16, V2.B16
	VST3.P [V0.B16, V1.B16, V2.B16], 48(out)
	ADD    $64, p
	B      block

done:
	SUB  start, p
	MOVD p, ret+40(FP)
	RET
