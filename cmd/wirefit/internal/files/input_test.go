package files

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func TestInputDecompressesOnlyCompressedData(t *testing.T) {
	text := strings.Repeat("\x81\xa1a\x01", 100_000)
	var gz bytes.Buffer
	w := gzip.NewWriter(&gz)
	_, _ = io.WriteString(w, text)
	w.Close()
	z, _ := zstd.NewWriter(nil)
	const likeGzip, likeZstd = "\x1f\x8b\x01\x02", "\x28\xb5\x2f\xfd\x01\x00\x00\x00\x00"
	for _, c := range []struct{ name, content, want, compression, warning, problem string }{
		{name: "empty"},
		{name: "plain", content: text, want: text},
		{name: "gzip", content: gz.String(), want: text, compression: "gzip"},
		{name: "zstd", content: string(z.EncodeAll([]byte(text), nil)), want: text, compression: "zstd"},
		{name: "like-gzip", content: likeGzip + text, want: likeGzip + text, warning: "gzip"},
		{name: "like-zstd", content: likeZstd, want: likeZstd, warning: "zstd"},
		{name: "like-pzstd", content: "P*M\x18\xff\xff\xff\x7f" + text, want: "P*M\x18\xff\xff\xff\x7f" + text, warning: "zstd"},
		{name: "named.gz", content: likeGzip, problem: "named.gz: the gzip data is damaged"},
		{name: "cut", content: gz.String()[:gz.Len()-9], problem: "cut: the gzip data is damaged or cut off"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), c.name)
			if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
				t.Fatal(err)
			}
			in, err := Open(t.Context(), path, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer in.Close()
			got, err := io.ReadAll(in)
			if c.problem != "" {
				if err == nil || !strings.Contains(err.Error(), c.problem) {
					t.Errorf("error %v, want %q", err, c.problem)
				}
			} else if err != nil || string(got) != c.want || in.Compression() != c.compression || (in.CompressionWarning() != "") != (c.warning != "") || !strings.Contains(in.CompressionWarning(), c.warning) || in.Size != int64(len(c.content)) {
				t.Errorf("%d bytes of %d, %v; compression %q, warning %q", len(got), in.Size, err, in.Compression(), in.CompressionWarning())
			}
		})
	}
}
