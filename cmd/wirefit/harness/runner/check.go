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

// A step does one half of a check on one message. The command pairs it with the
// other half from a referee, so that two mistakes cannot cancel.
type step func(message []byte) (protocol.Output, error)

// each emits what becomes of every message. A refusal or a panic costs only the
// message that caused it.
func (s step) each(messages [][]byte, emit func(protocol.Output)) error {
	for _, message := range messages {
		out, err := s.guarded(message)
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

func (s step) guarded(message []byte) (out protocol.Output, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			out = protocol.Output{Problem: fmt.Sprint("panic: ", cause), Panicked: true}
		}
	}()
	return s(message)
}

// show renders a source as the user's own type holds it.
func (w Work) show(source []byte) (out protocol.Output, err error) {
	own := w.own()
	v, err := own.Value(source)
	if err == nil {
		out.Data, err = own.JSON(v)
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

// takesType tells a refusal of the type from that of a message: the zero value is
// refused in the same words, which therefore quote no sample.
func (w Work) takesType() error {
	_, refusal := step(w.Write).guarded(w.Sources[0])
	if refusal == nil || errors.Is(refusal, errors.ErrUnsupported) {
		return nil
	}
	_, err := step(func([]byte) (out protocol.Output, err error) {
		_, err = w.Codec.Marshal(w.New())
		return out, err
	}).guarded(nil)
	if err == nil || err.Error() != refusal.Error() {
		return nil
	}
	return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
}

// Read decodes a message and renders the value, once before and once after wiping
// the input, which exposes a value that points into it.
func (w Work) Read(message []byte) (out protocol.Output, err error) {
	input, v := bytes.Clone(message), w.New()
	if err := w.Codec.Unmarshal(input, v); err != nil {
		return out, err
	}
	if !bytes.Equal(input, message) {
		return out, errors.New("wrote to its input")
	}
	if out.Data, err = w.JSON(v); err != nil {
		// The source could be rendered, so this is another value and no refusal.
		what := "a value that JSON cannot show: " + err.Error()
		if odd, ok := errors.AsType[*json.UnsupportedTypeError](err); ok {
			what = "holds a " + strings.ReplaceAll(odd.Type.String(), "interface {}", "any")
		}
		out.Data, err = json.Marshal(what)
		return out, err
	}
	clear(input)
	wiped, _ := w.JSON(v) // an error is one more way to differ
	out.Aliases = !bytes.Equal(wiped, out.Data)
	return out, nil
}

func (w Work) probe(row protocol.Row) probe.Outcome {
	w = w.converting()
	return probe.Try(row.Edge, probe.Subject{
		Samples: len(w.Sources),
		Load:    func(sample int) (any, error) { return w.Value(w.Sources[sample]) },
		New:     w.New, Marshal: w.Codec.Marshal, Unmarshal: w.Codec.Unmarshal, JSON: row.JSON,
	})
}
