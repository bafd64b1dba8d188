package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/wirefit/wirefit/harness/protocol"
)

// reference emits every message as the referee returns it. What that loses is
// the doing of the Go type or the format, and not of a codec.
func (w Work) reference(emit func(protocol.Output)) error {
	for i, message := range w.Messages {
		out := protocol.Output{Message: i}
		var err error
		if w.Referee == nil {
			_, out.Reference, err = w.referee(message)
		} else if out.Wire, err = w.FromJSON(message); err == nil {
			out.Reference, err = w.toJSON(out.Wire)
		}
		if err != nil {
			return &messageError{i, err}
		}
		emit(out)
	}
	return nil
}

// referee decodes and encodes a message with encoding/json.
func (w Work) referee(message []byte) (value any, encoded []byte, err error) {
	value = w.New()
	if err := json.Unmarshal(message, value); err != nil {
		return nil, nil, err
	}
	encoded, err = json.Marshal(value)
	return value, encoded, err
}

// Check tries the codec's decoder and encoder on every message, each paired
// with the other half of the referee so that two mistakes cannot cancel. It
// emits the results whose bytes differ from the referee's, which may still
// mean the same, and returns the total size of what the codec encoded.
func (w Work) Check(emit func(protocol.Output)) (size int64, err error) {
	if w.Referee != nil {
		return w.checkBinary(emit)
	}
	for i, message := range w.Messages {
		value, reference, err := w.referee(message)
		if err != nil {
			return 0, &messageError{i, err}
		}
		decoded, err := w.checkDecode(message, json.Marshal)
		if err != nil {
			return 0, &messageError{i, fmt.Errorf("decode: %w", err)}
		}
		encoded, err := w.Codec.Marshal(value)
		if err != nil {
			return 0, &messageError{i, fmt.Errorf("encode: %w", err)}
		}
		encoded = bytes.TrimSuffix(encoded, []byte("\n")) // an Encoder's
		size += int64(len(encoded))
		if !bytes.Equal(decoded, reference) {
			emit(protocol.Output{Message: i, Operation: "decode", JSON: decoded, Reference: reference})
		}
		if !bytes.Equal(encoded, reference) {
			emit(protocol.Output{Message: i, Operation: "encode", JSON: encoded, Reference: reference})
		}
	}
	return size, nil
}

// checkDecode returns the value that the codec decodes, as marshal writes it.
func (w Work) checkDecode(message []byte, marshal func(any) ([]byte, error)) ([]byte, error) {
	input, value := bytes.Clone(message), w.New()
	if err := w.Codec.Unmarshal(input, value); err != nil {
		return nil, err
	}
	if !bytes.Equal(input, message) {
		return nil, errors.New("wrote to its input")
	}
	clear(input) // a value that points into the input now shows as changed
	return marshal(value)
}
