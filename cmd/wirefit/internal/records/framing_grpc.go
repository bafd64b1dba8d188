package records

import (
	"encoding/binary"
	"fmt"
)

// GRPC puts a byte of flags and a big-endian length of four bytes before each message, as
// gRPC, gRPC-Web and Connect do.
const GRPC Framing = "grpc"

var grpcSpec = framingSpec{
	name:   GRPC,
	help:   "gRPC or gRPC-Web frames",
	phrase: "in gRPC frames",
	unit:   "frame",

	read: readGRPC,
	appendHeader: func(dst []byte, size int) []byte {
		return binary.BigEndian.AppendUint32(append(dst, 0), uint32(size))
	},

	score: scoreGRPC,
}

const (
	grpcHeaderSize = 5
	flagCompressed = 0x01
	flagEndStream  = 0x02 // Connect's trailers
	flagTrailers   = 0x80 // gRPC-Web's
)

func readGRPC(r *FrameReader, f *Frame) *FrameError {
	w := &r.window
	flags := w.bytes()[0]
	kind := flags &^ flagCompressed
	if kind != 0 && kind != flagTrailers && kind != flagEndStream {
		return f.damaged("a gRPC frame starts with 0x00, 0x01 if compressed, or 0x80 for trailers, and not with 0x%02x", flags)
	}
	if !w.need(grpcHeaderSize) {
		return f.cutOff("the input ends after %d of the %d bytes that start a gRPC frame", len(w.bytes()), grpcHeaderSize)
	}
	err := readPayload(w, f, grpcHeaderSize, uint64(binary.BigEndian.Uint32(w.bytes()[1:])))
	if f.Raw != nil && flags&flagCompressed != 0 {
		if damage := decompressFrame(f); err == nil { // a cut-off frame explains any damage
			err = damage
		}
	}
	f.Trailers = kind != 0 && !f.Unreadable
	return err
}

func scoreGRPC(f *Frame) float64 {
	switch {
	case f.Cut && (f.Trailers || f.Unreadable): // the flags alone prove nothing
		return -16
	case f.Cut && len(f.Raw) == grpcHeaderSize:
		return 0
	}
	return 16
}

// decompressFrame replaces the frame's message with as much of it as can be decompressed.
func decompressFrame(f *Frame) (damage *FrameError) {
	message, method, err := inflate(f.Message)
	switch {
	case len(message) > MaxMessageBytes:
		message, damage = nil, &FrameError{Cause: "decompressed, the message is " + overLimit, Limit: true}
	case err == nil:
	case method == "":
		damage = &FrameError{Cause: "the frame is marked as compressed, and is " + err.Error()}
	default:
		damage = &FrameError{Cause: fmt.Sprintf("the %s data of the frame is damaged: %v", method, err)}
	}
	if damage != nil {
		damage.Offset, damage.Skippable = f.Offset+grpcHeaderSize, true
	}
	f.Compressed, f.Unreadable = true, len(message) == 0 && damage != nil
	if !f.Unreadable {
		f.Message, f.MessageOffset, f.Decoded, f.Compression = message, 0, true, method
	}
	return damage
}
