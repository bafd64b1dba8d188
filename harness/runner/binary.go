package runner

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/wirefit/wirefit/harness/protocol"
)

// FromJSON converts a message to the binary format, by way of the Go type, with
// encoding/json and the referee alone.
func (t Type) FromJSON(message []byte) ([]byte, error) {
	value := t.New()
	if err := json.Unmarshal(message, value); err != nil {
		return nil, err
	}
	return t.Referee.Marshal(value)
}

// toJSON is the way back, which shows what the format lost.
func (t Type) toJSON(wire []byte) ([]byte, error) {
	value := t.New()
	if err := t.Referee.Unmarshal(wire, value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// checkBinary is [Work.Check] for a format whose referee is not encoding/json.
// Both halves must give back the meaning of the message itself.
func (w Work) checkBinary(emit func(protocol.Output)) (size int64, err error) {
	for i, message := range w.Messages {
		value := w.New()
		if err := w.Referee.Unmarshal(message, value); err != nil {
			return 0, &messageError{i, err}
		}
		decoded, err := w.checkDecode(message, w.Referee.Marshal)
		if err == nil {
			err = w.judge(i, "decode", decoded, emit)
		}
		if err != nil {
			return 0, &messageError{i, fmt.Errorf("decode: %w", err)}
		}
		encoded, err := w.Codec.Marshal(value)
		if err == nil {
			err = w.judge(i, "encode", encoded, emit)
		}
		if err != nil {
			return 0, &messageError{i, fmt.Errorf("encode: %w", err)}
		}
		size += int64(len(encoded))
	}
	return size, nil
}

// judge emits what came back for a message, unless it plainly means the same.
func (w Work) judge(message int, operation string, result []byte, emit func(protocol.Output)) error {
	if bytes.Equal(result, w.Messages[message]) {
		return nil
	}
	want, err := w.Referee.Meaning(w.Messages[message])
	if err != nil {
		return err
	}
	got, err := w.Referee.Meaning(result)
	if err == nil && !bytes.Equal(got, want) {
		emit(protocol.Output{Message: message, Operation: operation, JSON: got, Reference: want})
	}
	return err
}
