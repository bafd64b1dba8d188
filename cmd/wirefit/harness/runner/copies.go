package runner

import (
	"bytes"
	"errors"
	"reflect"
	"runtime"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// timeCopies measures making what a decoder and an encoder return, with nothing to
// parse or format: a copy of each value, and of each message's bytes.
func (w Work) timeCopies(seed uint64, m method) (value, wire *protocol.Timing, err error) {
	if w.Copy != nil {
		copying, err := w.copying(seed)
		if err == nil {
			value, err = m.measure(copying)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if messages := w.Wire; len(messages) > 0 {
		var copied []byte // outlives each call, so that the copy is allocated
		wire, err = m.measure(w.rotation(messages, seed, func(i int) error {
			copied = bytes.Clone(messages[i])
			return nil
		}))
		runtime.KeepAlive(copied)
	}
	return value, wire, err
}

// copying returns the rotation that copies each value, once it has seen that it does.
func (w Work) copying(seed uint64) (*Rotation, error) {
	values, err := w.values()
	if err != nil {
		return nil, err
	}
	deep := w.Copy
	for _, v := range values {
		if !reflect.DeepEqual(deep(v), v) {
			return nil, errors.New("a copy differs from its original")
		}
	}
	return w.rotation(w.Sources, seed, func(i int) error {
		deep(values[i])
		return nil
	}), nil
}
