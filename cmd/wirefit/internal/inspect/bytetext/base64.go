package bytetext

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Base64 decodes either alphabet, padded or not, wrapped or in quotes. Padding may also
// occur within the text, where gRPC-Web has encoded each frame by itself.
func Base64(text string) ([]byte, error) { return io.ReadAll(NewBase64Reader(strings.NewReader(text))) }

// NewBase64Reader decodes UTF-8 text as [Base64] does, without holding it.
func NewBase64Reader(text io.Reader) io.Reader { return newStream(text, new(base64Digits)) }

// base64Digits are those of a group that is not complete.
type base64Digits struct{ run []byte }

func (d *base64Digits) add(data []byte, r rune) (_ []byte, err error) {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9', r == '+', r == '/':
		d.run = append(d.run, byte(r))
	case r == '-':
		d.run = append(d.run, '+')
	case r == '_':
		d.run = append(d.run, '/')
	case r == '=':
		if data, err = d.end(data); err != nil {
			return data, errors.New("a character of base64 is missing, or one too many, before this padding")
		}
	case !isSpace(r) && r != '"' && r != '\'':
		return data, fmt.Errorf("%q is not base64", string(r))
	}
	const batch = 256 // digits, a multiple of four
	if len(d.run) == batch {
		return d.end(data)
	}
	return data, nil
}

func (d *base64Digits) end(data []byte) ([]byte, error) {
	data, err := base64.RawStdEncoding.AppendDecode(data, d.run)
	if d.run = d.run[:0]; err != nil {
		return data, errors.New("the base64 ends with a lone character, which is less than a byte; it looks cut off")
	}
	return data, nil
}
