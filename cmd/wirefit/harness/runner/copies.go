package runner

import (
	"bytes"
	"errors"
	"reflect"
	"runtime"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

// timeCopies times a deep copy of each value and a copy of each message's bytes. These are
// the costs of producing a decoder's and an encoder's result without any parsing or
// formatting.
func (w Work) timeCopies(seed uint64, tm timer) (value, wire *protocol.Timing, err error) {
	if w.Copy != nil {
		copying, err := w.copying(seed)
		if err == nil {
			value, err = tm.measure(copying)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if messages := w.Wire; len(messages) > 0 {
		var copied []byte // outlives each call, so that the copy is allocated
		wire, err = tm.measure(w.roundRobin(messages, seed, func(i int) error {
			copied = bytes.Clone(messages[i])
			return nil
		}))
		runtime.KeepAlive(copied)
	}
	return value, wire, err
}

// copying returns a RoundRobin that deep-copies each value. It first checks that the
// copies equal the originals.
func (w Work) copying(seed uint64) (*RoundRobin, error) {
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
	return w.roundRobin(w.Sources, seed, func(i int) error {
		deep(values[i])
		return nil
	}), nil
}
