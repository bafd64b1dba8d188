package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/probe"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// A checkFunc encodes or decodes one message for a correctness check. The command does the
// opposite operation with a reference implementation, so that matching bugs in a codec's
// encoder and decoder cannot cancel out.
type checkFunc func(message []byte) (protocol.Output, error)

// each calls f on every message and emits the result. An error or a panic is emitted as
// that message's result, and the remaining messages still run.
func (f checkFunc) each(messages [][]byte, emit func(protocol.Output)) error {
	for _, message := range messages {
		out, err := f.catchPanic(message)
		if errors.Is(err, errors.ErrUnsupported) {
			return err
		}
		if err != nil {
			out = protocol.Output{Problem: err.Error()}
		}
		emit(out)
	}
	return nil
}

func (f checkFunc) catchPanic(message []byte) (out protocol.Output, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			out = protocol.Output{Problem: fmt.Sprint("panic: ", cause), Panicked: true}
		}
	}()
	return f(message)
}

// show loads a source into the user's type and renders it as JSON.
func (w Work) show(source []byte) (out protocol.Output, err error) {
	user := w.userType()
	v, err := user.Value(source)
	if err == nil {
		out.Data, err = user.JSON(v)
	}
	return out, err
}

// Write encodes the value of a source.
func (w Work) Write(source []byte) (out protocol.Output, err error) {
	v, err := w.Value(source)
	if err == nil {
		out.Data, err = w.Codec.Marshal(v)
	}
	return out, err
}

// checkTypeSupported returns [errors.ErrUnsupported] if the codec rejects the type itself
// rather than one message. That is the case when the first message and the zero value fail
// with the same error, which therefore contains no sample data.
func (w Work) checkTypeSupported() error {
	_, sampleErr := checkFunc(w.Write).catchPanic(w.Sources[0])
	if sampleErr == nil || errors.Is(sampleErr, errors.ErrUnsupported) {
		return nil
	}
	_, err := checkFunc(func([]byte) (out protocol.Output, err error) {
		_, err = w.Codec.Marshal(w.New())
		return out, err
	}).catchPanic(nil)
	if err == nil || err.Error() != sampleErr.Error() {
		return nil
	}
	return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
}

// Read decodes a message and renders the value as JSON. It then zeroes the input and
// renders the value again, to detect a value that aliases the input.
func (w Work) Read(message []byte) (out protocol.Output, err error) {
	input, v := bytes.Clone(message), w.New()
	if err := w.Codec.Unmarshal(input, v); err != nil {
		return out, err
	}
	if !bytes.Equal(input, message) {
		return out, errors.New("wrote to its input")
	}
	if out.Data, err = w.JSON(v); err != nil {
		// The source could be rendered, so the codec decoded a different value. Report
		// that as a difference, not as a decoding error.
		what := "a value that JSON cannot show: " + err.Error()
		if unsupported, ok := errors.AsType[*json.UnsupportedTypeError](err); ok {
			what = "holds a " + strings.ReplaceAll(unsupported.Type.String(), "interface {}", "any")
		}
		out.Data, err = json.Marshal(what)
		return out, err
	}
	clear(input)
	wiped, _ := w.JSON(v) // an error also counts as a difference
	out.Aliases = !bytes.Equal(wiped, out.Data)
	return out, nil
}

// decodeAll leaves recycled memory as timing finds it, so that the check of even the first
// message shows what remains of others. That check meets any error again.
func (w Work) decodeAll() {
	_ = checkFunc(func(message []byte) (protocol.Output, error) {
		return protocol.Output{}, w.Codec.Unmarshal(bytes.Clone(message), w.New())
	}).each(w.Wire, func(protocol.Output) {})
}

func (w Work) probe(row protocol.Row) probe.Outcome {
	w = w.converting()
	return probe.Try(row.Edge, probe.Subject{
		Samples: len(w.Sources),
		Load:    func(sample int) (any, error) { return w.Value(w.Sources[sample]) },
		New:     w.New, Marshal: w.Codec.Marshal, Unmarshal: w.Codec.Unmarshal, JSON: row.JSON,
	})
}
