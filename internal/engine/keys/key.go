// Package keys is for the formats that name their fields: it writes and
// recognises the keys of structs by whole words, and sorts those of maps.
package keys

import "github.com/wirefit/wirefit/internal/engine/mem"

// A Pattern recognises the key that a decoder expects next, in its encoded form.
type Pattern struct {
	words, masks [2]uint64 // the first 16 bytes
	second       int       // where the second word starts: it overlaps the first, to read nothing past the text
	Text         string
}

// NewPattern returns the Pattern for text. The Pattern for an empty text matches nothing.
func NewPattern(text string) Pattern {
	p := Pattern{Text: text}
	if text == "" {
		p.words[0] = 1 // never matches, since the mask is empty
	}
	p.second = min(max(len(text)-8, 0), 8)
	for w, start := range [...]int{0, p.second} {
		for i := range min(len(text), 8) {
			p.words[w] |= uint64(text[start+i]) << (8 * i)
			p.masks[w] |= 0xff << (8 * i)
		}
	}
	return p
}

// StartsAt reports whether the first 16 bytes of the text are at s[i]. It may report false
// near the end of s. It is separate from ContinuesAt so that it inlines.
func (p *Pattern) StartsAt(s string, i int) bool {
	return i+p.second+8 <= len(s) && mem.Load64(s, i)&p.masks[0] == p.words[0] && mem.Load64(s, i+p.second)&p.masks[1] == p.words[1]
}

// ContinuesAt reports whether the rest of a text longer than 16 bytes is there too.
func (p *Pattern) ContinuesAt(s string, i int) bool {
	last := len(p.Text) - 8
	if i+last+8 > len(s) {
		return false
	}
	for at := 16; at < last; at += 8 {
		if mem.Load64(s, i+at) != mem.Load64(p.Text, at) {
			return false
		}
	}
	return mem.Load64(s, i+last) == mem.Load64(p.Text, last)
}

// NearEnd reports whether the text is at s[i], where StartsAt cannot tell.
func (p *Pattern) NearEnd(s string, i int) bool {
	return len(s)-i < 8 && p.Text != "" && len(s)-i >= len(p.Text) && s[i:i+len(p.Text)] == p.Text
}

// HeadSize is what [Encoded.PutHead] writes, whatever the length of the key.
const HeadSize = mem.Slack / 2

// An Encoded is a key that is ready for an encoder to copy.
type Encoded struct {
	head [2][HeadSize / 2]byte
	Text string
}

// NewEncoded returns the Encoded for text.
func NewEncoded(text string) Encoded {
	k := Encoded{Text: text}
	copy(k.head[1][:], text[copy(k.head[0][:], text):])
	return k
}

// PutHead writes HeadSize bytes that start with the text, or with as much of it as fits.
// They fit in the slack of a buffer.
func (k *Encoded) PutHead(dst mem.Pointer) {
	head := mem.As[[2][HeadSize / 2]byte](dst)
	head[0] = k.head[0]
	head[1] = k.head[1]
}
