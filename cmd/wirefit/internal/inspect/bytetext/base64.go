package bytetext

import (
	"encoding/base64"
	"errors"
	"strings"
)

// Base64 decodes either alphabet, padded or not, wrapped or in quotes. Padding may also
// occur within the text, where gRPC-Web has encoded each frame by itself.
func Base64(text string) (data []byte, err error) {
	var run []byte
	flush := func() error {
		data, err = base64.RawStdEncoding.AppendDecode(data, run)
		run = run[:0]
		return err
	}
	for i, r := range text {
		switch {
		case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9', r == '+', r == '/':
			run = append(run, byte(r))
		case r == '-':
			run = append(run, '+')
		case r == '_':
			run = append(run, '/')
		case r == '=':
			if flush() != nil {
				return nil, errorAt(text, i, "a character of base64 is missing, or one too many, before this padding")
			}
		case !isSpace(r) && !strings.ContainsRune(`"'`, r):
			return nil, errorAt(text, i, "%s is not base64", characterAt(text, i))
		}
	}
	if flush() != nil {
		return nil, errors.New("the base64 ends with a lone character, which is less than a byte; it looks cut off")
	}
	return data, nil
}
