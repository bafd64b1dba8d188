package records

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

// startsCompressed reports whether b starts with the magic number of a compressed format.
func startsCompressed(b []byte) bool { return files.CompressionOf(b) != "" }

// inflate decompresses one message. It recognises the method by the content, since gRPC names
// it only in an HTTP header. It stops one byte past the limit on a message.
func inflate(packed []byte) (message []byte, method string, err error) {
	var in io.Reader = bytes.NewReader(packed)
	switch method = files.CompressionOf(packed); {
	case method == "gzip":
		in, err = gzip.NewReader(in)
	case method == "zstd":
		var z *zstd.Decoder
		if z, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxMessageBytes)); err == nil {
			defer z.Close()
		}
		in = z
	case method == "snappy":
		in = snappy.NewReader(in)
	case scanBlock(packed) == wholeBlock:
		message, err = decodeBlock(packed)
		return message, "snappy", err
	case len(packed) >= 2 && packed[0]&0x0f == 8 && binary.BigEndian.Uint16(packed)%31 == 0: // RFC 1950, section 2.2
		method = "deflate"
		in, err = zlib.NewReader(in)
	default:
		err = errors.New("not gzip, deflate, zstd or snappy")
	}
	if err == nil {
		message, err = io.ReadAll(io.LimitReader(in, MaxMessageBytes+1))
	}
	return message, method, err
}
