package records

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrTooLong is the error of [ReadText] for a text past its limit.
var ErrTooLong = errors.New("the text is larger than the limit")

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText returns all the text of in, which may be UTF-16, as UTF-8 without a byte-order
// mark and with \n at the end of each line. The limit is in bytes, and a whole number of MiB.
func ReadText(in io.Reader, limit int64) (string, error) {
	in, err := asUTF8(bufio.NewReader(in))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	n, err := io.Copy(&text, io.LimitReader(bufio.NewReader(in), limit+1)) // the buffer has room for a character
	if n > limit {
		return "", fmt.Errorf("%w of %d MiB", ErrTooLong, limit>>20)
	}
	return lineEnds.Replace(strings.TrimPrefix(text.String(), "\ufeff")), err
}
