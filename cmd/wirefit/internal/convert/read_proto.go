package convert

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protoinput"
)

func (j *Job) protoSplitter(w *window, in *records.Input) (splitter, error) {
	framing := j.options.FromFraming
	if framing == "" && w.need(1) {
		guess, err := detect(j.options.Schema, w, in.Size < 0)
		if err != nil && startsAsJSON(w.bytes()) {
			return nil, errors.New("this is JSON text, not Protobuf; give --from json")
		} else if err != nil {
			return nil, fmt.Errorf("%w; check --message, or give --framing to have it read so", err)
		}
		framing = j.announce(guess, in.Name, w.bytes())
	}
	if framing == Single {
		return singleMessage(w), nil
	}
	return func() ([]byte, error) { return nextDelimited(w) }, nil
}

// detect reads as little as settles the framing, so that a slow pipe gets its records.
func detect(s *protoinput.Schema, w *window, pipe bool) (protoinput.Guess, error) {
	for size := 0; ; {
		if !pipe || size >= readBytes {
			size = 2 * max(size, readBytes) // each look starts over
		} else {
			size = len(w.bytes()) + min(size, 1)
		}
		final := !w.need(min(size, records.MaxMessageBytes+1)) || len(w.bytes()) > records.MaxMessageBytes
		if guess, err := s.GuessFraming(w.bytes(), final); guess != protoinput.Undecided || err != nil {
			return guess, err
		}
	}
}

// announce says what was assumed, unless it goes on from the file before.
func (j *Job) announce(guess protoinput.Guess, name string, head []byte) Framing {
	framing, note := Delimited, "Reading %s as messages that each follow their length as a varint (--framing delimited)."
	sure := true
	switch {
	case guess == protoinput.OneMessage:
		framing, note = Single, "Reading %s as one bare message (--framing single)."
	case guess == protoinput.Either:
		sure, note = false, "%s fits both framings. Reading it as delimited, which is what convert writes; give --framing to be sure."
	case len(head) > 4 && string(head[:3]) == "\x00\x00\x00" && binary.BigEndian.Uint32(head[1:]) > 0:
		sure, note = false, "Reading %s as delimited messages, the first ones empty. If these are gRPC frames, that is wrong: see wirefit inspect."
	}
	if !sure || framing != j.framing {
		j.options.Notice(fmt.Sprintf(note, name))
	}
	j.framing = framing
	return framing
}

func singleMessage(w *window) splitter {
	done := false
	return func() ([]byte, error) {
		switch {
		case done:
			return nil, io.EOF
		case w.need(records.MaxMessageBytes + 1):
			return nil, fmt.Errorf("as a single message, this goes %w", errTooLarge)
		}
		done = true
		return w.consume(len(w.bytes())), w.cause(nil)
	}
}

func nextDelimited(w *window) ([]byte, error) {
	if !w.need(1) {
		return nil, io.EOF
	}
	size, n := binary.Uvarint(w.bytes())
	for n == 0 && w.fill() {
		size, n = binary.Uvarint(w.bytes())
	}
	switch {
	case n == 0:
		return nil, cutOff("its length is incomplete")
	case n < 0 || size > records.MaxMessageBytes:
		return nil, fmt.Errorf("its length is false, or goes %w", errTooLarge)
	case !w.need(n + int(size)):
		return nil, cutOff(fmt.Sprintf("it has only %d of its %d bytes", len(w.bytes())-n, size))
	}
	return w.consume(n + int(size))[n:], nil
}
