package files

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// Compressor returns the compressor that a path ending in .gz, .zst or .sz calls for, and
// nil for any other. Closing it ends the archive and leaves out open.
func Compressor(path string, out io.Writer) io.WriteCloser {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		return gzip.NewWriter(out)
	case ".sz":
		return s2.NewWriter(out, s2.WriterSnappyCompat(), s2.WriterConcurrency(1))
	case ".zst":
		z, _ := zstd.NewWriter(out, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2<<20), zstd.WithZeroFrames(true)) // the options are valid
		return z
	}
	return nil
}
