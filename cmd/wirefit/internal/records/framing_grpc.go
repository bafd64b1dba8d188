package inspect

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// A frame starts with a byte of flags and a big-endian length.
const (
	frameHead      = 5
	flagCompressed = 0x01
	flagEndStream  = 0x02 // Connect's trailers
	flagTrailers   = 0x80 // gRPC-Web's
)

func (w *walk) frame() (more bool) {
	flags := w.in.rest()[0]
	kind := flags &^ flagCompressed
	if kind != 0 && kind != flagTrailers && kind != flagEndStream {
		return w.lost(false, "a gRPC frame starts with 0x00, 0x01 if compressed, or 0x80 for trailers, and not with 0x%02x", flags)
	}
	if !w.in.need(frameHead) {
		return w.lost(true, "the input ends after %d of the %d bytes that start a gRPC frame", len(w.in.rest()), frameHead)
	}
	return w.prefixed(frameHead, uint64(binary.BigEndian.Uint32(w.in.rest()[1:])), func(message []byte) {
		if flags&flagCompressed != 0 {
			message = w.decompress(message)
		}
		if n := &w.record; kind != 0 && n.Branch {
			n.Marks |= tree.Trailers
			n.Branch, n.Value = false, tree.Value{Kind: tree.String, Bytes: message}
		}
	})
}

// decompress returns as much of the record's message as can be had.
func (w *walk) decompress(packed []byte) []byte {
	n := &w.record
	n.Marks |= tree.Compressed
	message, method, err := inflate(packed)
	damage := tree.Damage{Offset: n.Offset + frameHead}
	switch {
	case len(message) > records.MaxMessageBytes:
		damage.Cause, damage.Limit = fmt.Sprintf("decompressed, the message is larger than the limit of %d MiB", records.MaxMessageBytes>>20), true
		message = nil
	case err == nil || n.Marks&tree.Cut != 0: // the cut is reported with the frame
	case method == "":
		damage.Cause = err.Error()
	default:
		damage.Cause = fmt.Sprintf("the %s data of the frame is damaged: %v", method, err)
	}
	if damage.Cause != "" {
		w.report(damage)
	}
	if len(message) == 0 && (err != nil || damage.Limit) {
		n.Branch, n.Value = false, tree.Value{Kind: tree.Bytes, Bytes: packed}
		return nil
	}
	n.Note = fmt.Sprintf("%s, %s in the frame; offsets count from its decompressed start", method, tree.ByteCount(len(packed)))
	w.inflated = message
	return message
}

// inflate tells the method by the first bytes, since gRPC names it in a header of HTTP. It
// stops one byte past the limit on a message.
func inflate(packed []byte) (message []byte, method string, err error) {
	var in io.Reader = bytes.NewReader(packed)
	switch {
	case bytes.HasPrefix(packed, []byte("\x1f\x8b")):
		method = "gzip"
		in, err = gzip.NewReader(in)
	case bytes.HasPrefix(packed, []byte("\x28\xb5\x2f\xfd")):
		var z *zstd.Decoder
		if z, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(records.MaxMessageBytes)); err == nil {
			defer z.Close()
		}
		method, in = "zstd", z
	case len(packed) >= 2 && packed[0]&0x0f == 8 && binary.BigEndian.Uint16(packed)%31 == 0: // RFC 1950, section 2.2
		method = "deflate"
		in, err = zlib.NewReader(in)
	default:
		err = errors.New("the frame is marked as compressed, and is not gzip, deflate or zstd")
	}
	if err == nil {
		message, err = io.ReadAll(io.LimitReader(in, records.MaxMessageBytes+1))
	}
	return message, method, err
}
