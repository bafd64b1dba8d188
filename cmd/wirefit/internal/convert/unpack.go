package convert

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protomap"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// An unpacker turns MessagePack into JSON. Its methods take the index at which a
// value starts, and return the one after it.
type unpacker struct {
	pathTracker
	wire  []byte
	out   []byte
	drain drain
	built protomap.Builder
}

func newUnpacker(losses *loss.Counter, to drain) *unpacker {
	u := &unpacker{drain: to}
	u.losses, u.keyAt = losses, u.spellKey
	return u
}

// convert requires one whole value within the limits, as a [records.FrameReader] gives it.
func (u *unpacker) convert(dst, wire []byte) ([]byte, error) {
	u.wire, u.out, u.err = wire, dst, nil
	u.value(0)
	return u.out, u.err
}

func (u *unpacker) read(i int) (h msgwalk.Head, payload []byte, next int) {
	h, payload, _ = msgwalk.Read(u.wire[i:]) // the value is whole
	return h, payload, i + int(h.Size) + len(payload)
}

// shortStr writes the value at i if it is a fixstr, as most are, and else returns zero.
func (u *unpacker) shortStr(i int) (next int) {
	if size := int(u.wire[i] ^ fixStr); size < 32 {
		next = i + 1 + size
		u.string(mem.String(u.wire[i+1 : next]))
	}
	return next
}

func (u *unpacker) value(i int) int {
	if next := u.shortStr(i); next > 0 {
		return next
	}
	h, payload, i := u.read(i)
	switch h.Kind {
	case msgwalk.Array:
		return u.elements(i, int(h.N))
	case msgwalk.Map:
		return u.entries(i, int(h.N))
	case msgwalk.Str:
		u.string(mem.String(payload))
	case msgwalk.Bin:
		u.out = appendBase64(u.out, payload)
	case msgwalk.Ext:
		u.extension(h.ExtType, payload)
	case msgwalk.Float32, msgwalk.Float64:
		u.float(h)
	default:
		u.out = appendScalar(u.out, h)
	}
	return i
}

func (u *unpacker) elements(i, count int) int {
	u.out = append(u.out, '[')
	depth := u.enter(false)
	for n := range count {
		if n > 0 {
			u.out = append(drained(u.out, u.drain), ',')
		}
		u.steps[depth].at = n
		i = u.value(i)
	}
	u.leave()
	u.out = append(u.out, ']')
	return i
}

func (u *unpacker) entries(i, count int) int {
	u.out = append(u.out, '{')
	depth := u.enter(true)
	for n := range count {
		if n > 0 {
			u.out = append(drained(u.out, u.drain), ',')
		}
		u.steps[depth].at = i
		i = u.key(i)
		u.out = append(u.out, ':')
		i = u.value(i)
	}
	u.leave()
	u.out = append(u.out, '}')
	return i
}

func (u *unpacker) key(i int) int {
	if next := u.shortStr(i); next > 0 {
		return next
	}
	h, payload, next := u.read(i)
	if h.Kind == msgwalk.Str {
		u.string(mem.String(payload))
		return next
	}
	u.loseKey(h.Kind)
	name, next := u.keyText(i)
	u.string(mem.String(name))
	return next
}

// loseKey reports the loss at the map, so that a million integer keys are counted together.
func (u *unpacker) loseKey(kind msgwalk.Kind) {
	last := u.steps[len(u.steps)-1]
	u.leave()
	u.lose("a key of type " + kind.String() + " is not a string (lossy: written as one)")
	u.steps = append(u.steps, last)
}

// keyText writes a key that is not a str. A container becomes base64, since JSON within a
// string doubles in length with each level.
func (u *unpacker) keyText(i int) (name []byte, next int) {
	h, payload, next := u.read(i)
	switch h.Kind {
	case msgwalk.Bin:
		if text.IsPlain(payload) {
			return payload, next
		}
		return base64.StdEncoding.AppendEncode(nil, payload), next
	case msgwalk.Ext, msgwalk.Array, msgwalk.Map:
		if t, ok := writableTime(h.ExtType, payload); ok {
			return t.AppendFormat(nil, time.RFC3339Nano), next
		}
		for left := h.Values(); left > 0; left += h.Values() - 1 {
			h, _, next = u.read(next)
		}
		return base64.StdEncoding.AppendEncode(nil, u.wire[i:next]), next
	}
	return appendScalar(nil, h), next
}

func (u *unpacker) spellKey(i int) string {
	h, name, _ := u.read(i)
	if h.Kind != msgwalk.Str {
		name, _ = u.keyText(i)
	}
	return loss.ClipKey(name)
}

var jsonEscapes = func() *simd.Escapes {
	chars := []byte(`"\`)
	for c := range byte(' ') {
		chars = append(chars, c)
	}
	return simd.NewEscapes(string(chars), "\uFFFD")
}()

func (u *unpacker) string(s string) {
	u.out = append(u.out, '"')
	end, valid := simd.ScanString(s, 0)
	if end == len(s) && valid {
		u.out = append(append(u.out, s...), '"')
		return
	}
	if !simd.ValidUTF8(s) {
		u.lose("a str that is not UTF-8 (lossy: U+FFFD for each bad byte)")
	}
	for s != "" {
		piece := firstPiece(s)
		u.out = drained(u.out, u.drain)
		at := len(u.out)
		u.out = slices.Grow(u.out, simd.EscapeRoom(len(piece)))[:at+1]
		u.out, s = u.out[:at+simd.Escape(&u.out[at], piece, jsonEscapes)], s[len(piece):]
	}
	u.out = append(u.out, '"')
}

// firstPiece cuts between characters, so that a long string needs no buffer of six times its length.
func firstPiece(s string) string {
	end := min(len(s), 16<<10)
	for end < len(s) && s[end]&0xC0 == 0x80 {
		end++
	}
	return s[:end]
}

func (u *unpacker) float(h msgwalk.Head) {
	if f := h.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
		u.lose("JSON has no NaN or infinity (lossy: null)")
		u.out = append(u.out, "null"...)
		return
	}
	u.out = appendScalar(u.out, h)
}

func (u *unpacker) extension(number int8, payload []byte) {
	if t, ok := writableTime(number, payload); ok {
		u.out = append(t.AppendFormat(append(u.out, '"'), time.RFC3339Nano), '"')
		return
	}
	u.loseExtension(number)
	u.out = append(appendBase64(fmt.Appendf(u.out, `{"type":%d,"data":`, number), payload), '}')
}

func (u *unpacker) loseExtension(number int8) {
	what := fmt.Sprintf("extension type %d has no counterpart", number)
	if number == msgwalk.TimestampType {
		what = "a timestamp that is malformed, or outside the years 0 to 9999"
	}
	u.lose(what + " (lossy: an object of its type and data)")
}

// writableTime returns the time of an extension that is one, if RFC 3339 can spell it.
func writableTime(number int8, payload []byte) (time.Time, bool) {
	if number != msgwalk.TimestampType {
		return time.Time{}, false
	}
	t, err := msgwalk.Timestamp(payload)
	return t, err == nil && t.Year() >= 0 && t.Year() <= 9999
}

func appendBase64(dst, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), data), '"')
}

// appendScalar writes nil, a bool or a number. A float always looks like one.
func appendScalar(dst []byte, h msgwalk.Head) []byte {
	switch h.Kind {
	case msgwalk.Nil:
		return append(dst, "null"...)
	case msgwalk.Bool:
		return strconv.AppendBool(dst, h.N == 1)
	case msgwalk.Uint:
		return strconv.AppendUint(dst, h.N, 10)
	case msgwalk.Int:
		return strconv.AppendInt(dst, h.Int(), 10)
	}
	var space numtext.Space
	var text []byte
	switch f := h.Float(); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case h.Kind == msgwalk.Float32:
		text = space[:numtext.PutFloat32(&space, float32(f))]
	default:
		text = space[:numtext.PutFloat64(&space, f)]
	}
	if dst = append(dst, text...); !strings.ContainsAny(mem.String(text), ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}
