//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"time"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// decodeQuotedV2 decodes a number in a string.
func decodeQuotedV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) == '"' {
		if end, ok := numtext.SkipNumber(d.src, i+1); ok && jsonwire.Peek(d.src, end) == '"' {
			tentative := d.tentative
			d.tentative = true
			fits := plan.elem.decode(d, plan.elem, p, i+1, depthLeft) >= 0
			if d.tentative = tentative; fits {
				return end + 1
			}
		}
	}
	return d.unexpected(plan, p, i, depthLeft)
}

// decodeQuotedNumber decodes a Number that must be in a string.
func decodeQuotedNumber(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) != '"' {
		return d.unexpected(plan, p, i, depthLeft)
	}
	return decodeNumber(d, plan, p, i, depthLeft)
}

func decodeTimeV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) == '"' {
		if end, _ := simd.ScanString(d.src, i+1); jsonwire.Peek(d.src, end) == '"' {
			var t time.Time
			if text := d.src[i+1 : end]; t.UnmarshalText(mem.Bytes(text)) == nil && isRFC3339(text) {
				*mem.As[time.Time](p) = t
				return end + 1
			}
		}
	}
	return d.unexpected(plan, p, i, depthLeft)
}

// isRFC3339 reports whether a time that package time accepts keeps to the RFC as well: in the
// digits of its hour, the point before its fraction, and the range of its offset.
func isRFC3339(text string) bool {
	const seconds = len("2006-01-02T15:04:05")
	if len(text) <= seconds || text[len("2006-01-02T15")] != ':' || text[seconds] == ',' {
		return false
	}
	offset := text[len(text)-len("07:00"):]
	return offset[4] == 'Z' || offset[:2] < "24" && offset[3] < '6'
}

func decodeRawV2(d *decoder, _ *decodePlan, p mem.Pointer, i, depthLeft int) int {
	i = jsonwire.SkipSpace(d.src, i)
	return d.keepRaw(p, i, d.skipV2(i, depthLeft))
}

func decodeByMethodV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	i = jsonwire.SkipSpace(d.src, i)
	return d.unmarshalJSON(plan, p, i, d.skipV2(i, depthLeft))
}
