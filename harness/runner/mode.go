package runner

import (
	"bytes"
	"errors"

	"github.com/wirefit/wirefit/harness/codec"
	"github.com/wirefit/wirefit/harness/protocol"
)

// In returns the work with a Marshal and an Unmarshal that call the codec in a
// mode, or [errors.ErrUnsupported] if the codec has no such mode.
func (w Work) In(mode protocol.Mode) (Work, error) {
	c := &w.Codec
	switch {
	case mode == protocol.Plain:
	case mode == protocol.Parallel:
		w.parallel = true
	case mode == protocol.Handler && (c.Encode != nil || c.NewEncoder != nil):
		*c = c.Handling()
	case mode == protocol.Convert && w.Bridge != nil:
		w = w.converting()
	case mode == protocol.Reuse && c.Reusing != nil:
		c.Marshal = c.Reusing()
	case mode == protocol.ZeroCopy && c.Aliasing != nil:
		c.Unmarshal = c.Aliasing
	case mode == protocol.Stream && c.NewEncoder != nil:
		c.Marshal, c.Unmarshal, w.ordered = codec.Buffering(c.NewEncoder)(), w.streamReader(), true
	default:
		return w, errors.ErrUnsupported
	}
	return w, nil
}

// converting returns the work on the user's own type.
func (w Work) converting() Work {
	if w.Bridge == nil {
		return w
	}
	c, fresh, bridge := w.Codec, w.New, w.Bridge
	w.Type = w.own()
	w.Codec.Marshal = func(own any) ([]byte, error) {
		v, err := bridge.To(own)
		if err != nil {
			return nil, err
		}
		return c.Marshal(v)
	}
	w.Codec.Unmarshal = func(data []byte, own any) error {
		v := fresh()
		if err := c.Unmarshal(data, v); err != nil {
			return err
		}
		return bridge.From(v, own)
	}
	return w
}

// streamReader returns an Unmarshal that takes the next message from a stream of
// all of them, and so must be called in their order. Each pass has a new Decoder.
func (w Work) streamReader() func([]byte, any) error {
	stream := bytes.Join(w.Wire, nil)
	var decoder codec.Decoder
	var left int
	return func(_ []byte, v any) error {
		if left == 0 {
			decoder, left = w.Codec.NewDecoder(bytes.NewReader(stream)), len(w.Wire)
		}
		left--
		return decoder.Decode(v)
	}
}
