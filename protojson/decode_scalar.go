package protojson

import (
	"encoding/base64"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// value stores a value at p, or behind a new pointer there.
func (d *decoder) value(v *value, p mem.Pointer, i, depthLeft int) int {
	if v.pointer {
		target := d.alloc.New(v.typ)
		p.SetPointer(target)
		p = target
	}
	switch s := d.src; v.kind {
	case stringKind:
		return d.keepString(mem.As[string](p), i)
	case messageKind:
		return d.message(v.message, p, i, depthLeft)
	case boolKind:
		if jsonwire.HasWord(s, i, "true") {
			*mem.As[bool](p) = true
			return i + len("true")
		}
		return jsonwire.ExpectWord(s, i, "false")
	case doubleKind, floatKind:
		return d.float(v.kind, p, i)
	case enumKind:
		return d.enum(v.enum, mem.As[int32](p), i)
	case bytesKind:
		return d.bytes(mem.As[[]byte](p), i)
	default:
		return d.integer(v.kind, p, i)
	}
}

// keepString stores a string for the caller to keep.
func (d *decoder) keepString(target *string, i int) int {
	if jsonwire.Peek(d.src, i) != '"' {
		return failed
	}
	i++
	stop, valid := simd.ScanString(d.src, i)
	if !valid || jsonwire.Peek(d.src, stop) != '"' {
		return d.keepEscaped(target, i, stop, valid)
	}
	if n := stop - i; uint(n-1) < 32 && i+32 <= len(d.src) && d.alloc.Spare() >= 32 { // as String, without the call
		to := d.alloc.Take(n)
		mem.Copy32(to, mem.StringData(d.src).Add(uintptr(i)))
		*target = mem.StringAt(to, n)
	} else {
		*target = d.alloc.String(d.src, i, stop)
	}
	return stop + 1
}

func (d *decoder) keepEscaped(target *string, i, stop int, valid bool) int {
	text, end := d.text.Unescape(d.src, i, stop, valid)
	if end >= 0 {
		*target = d.alloc.CopyString(text, len(d.src)-end)
	}
	return end
}

// Up to shortBytes may share a block with text, and so are decoded before their size is known.
const shortBytes = 96

// bytes takes base64 in the standard alphabet or in that for URLs, with or without padding.
func (d *decoder) bytes(target *[]byte, i int) int {
	text, end := d.string(i)
	if end < 0 {
		return failed
	}
	out, size := d.scratch[:], base64.RawStdEncoding.DecodedLen(len(text))
	if size > shortBytes {
		out = d.alloc.Space(size)
	}
	n, ok := 0, len(text)%4 == 0
	if ok {
		n, ok = simd.DecodeBase64(out, text)
	}
	if !ok {
		var err error
		if n, err = encodingOf(text).Decode(out, mem.Bytes(text)); err != nil {
			return failed
		}
	}
	if *target = out[:n]; size <= shortBytes {
		*target = d.alloc.Copy(mem.String(out[:n]), len(d.src)-end)
	}
	return end
}

func encodingOf(text string) *base64.Encoding {
	padded, unpadded := base64.StdEncoding, base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		padded, unpadded = base64.URLEncoding, base64.RawURLEncoding
	}
	if len(text)%4 == 0 {
		return padded
	}
	return unpadded
}
