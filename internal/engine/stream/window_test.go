package stream

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestWindowDeliversTheStream(t *testing.T) {
	stream := strings.Repeat("0123456789\n", 30_000)
	for name, r := range map[string]io.Reader{
		"whole": strings.NewReader(stream), "bytes": iotest.OneByteReader(strings.NewReader(stream)),
		"with EOF": iotest.DataErrReader(strings.NewReader(stream)),
	} {
		w := Window{Reader: r}
		var got bytes.Buffer
		for sizes := []int{10, 1, 5000, 150_000, 3}; len(w.Unread) > 0 || w.Fill(); sizes = slices.Concat(sizes[1:], sizes[:1]) {
			for len(w.Unread) < sizes[0] {
				if !w.Fill() {
					break
				}
			}
			n := min(sizes[0], len(w.Unread))
			got.WriteString(w.Unread[:n])
			w.Consume(n)
			w.Release()
		}
		if got.String() != stream || w.Offset != int64(len(stream)) || w.Err != io.EOF { //nolint:errorlint // it must not be wrapped
			t.Errorf("%s: read %d bytes to offset %d, then %v", name, got.Len(), w.Offset, w.Err)
		}
	}
}
