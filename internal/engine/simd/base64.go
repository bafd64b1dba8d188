package simd

import (
	"encoding/base64"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// The kernels here take the whole blocks at the front of their input and return how many
// bytes that was. Package encoding/base64 takes the rest.

// groupsAtOnce makes a piece of text.
const groupsAtOnce = pieceSize / 4

// EncodeBase64 is the Encode of [base64.StdEncoding].
func EncodeBase64(dst, src []byte) {
	dst = dst[:base64.StdEncoding.EncodedLen(len(src))]
	for len(src) > 3*groupsAtOnce {
		EncodeBase64(dst, src[:3*groupsAtOnce])
		Yield()
		dst, src = dst[4*groupsAtOnce:], src[3*groupsAtOnce:]
	}
	done := encodeBase64Blocks(dst, src)
	base64.StdEncoding.Encode(dst[done/3*4:], src[done:])
}

// DecodeBase64 is the Decode of [base64.StdEncoding], without the error's detail.
func DecodeBase64(dst []byte, src string) (n int, ok bool) {
	dst = dst[:base64.StdEncoding.DecodedLen(len(src))]
	done := 0
	for {
		taken := decodeBase64Blocks(dst[done/4*3:], src[done:min(len(src), done+pieceSize)])
		if done += taken; taken < pieceSize {
			break
		}
		Yield()
	}
	if n, ok := decodeLastBlock(dst[done/4*3:], src[done:]); ok {
		return done/4*3 + n, true
	}
	n, err := base64.StdEncoding.Decode(dst[done/4*3:], mem.Bytes(src[done:]))
	return done/4*3 + n, err == nil
}

// decodeLastBlock gives the kernel the end of a text, filled up with zeros in place of its
// padding. Package base64 gets what this refuses.
func decodeLastBlock(dst []byte, src string) (n int, ok bool) {
	const zeros = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	if len(src) > len(zeros) || len(src)%4 != 0 {
		return 0, false
	}
	src = strings.TrimSuffix(strings.TrimSuffix(src, "="), "=")
	text, out := [len(zeros)]byte([]byte(zeros)), [len(zeros)]byte{}
	copy(text[:], src)
	if decodeBase64Blocks(out[:], mem.String(text[:])) < len(text) {
		return 0, false
	}
	return copy(dst, out[:len(src)*3/4]), true
}
