package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

var errNoMode = fmt.Errorf("%w: the codec has no such mode", errors.ErrUnsupported)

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
	case mode == protocol.Refill:
		v := w.New()
		w.New = func() any { return v }
	case mode.Streams() && c.NewEncoder != nil:
		c.Marshal, c.Unmarshal, w.ordered = codec.Buffering(c.NewEncoder)(), w.streamReader(mode), true
	default:
		return w, errNoMode
	}
	return w, nil
}

// getting returns the work of finding a path, whose value is the JSON found there.
func (w Work) getting(path []any) (Work, error) {
	if w.Codec.Getting == nil {
		return w, errNoMode
	}
	get, found := w.Codec.Getting(path), new([]byte)
	w.Type = Type{
		New:  func() any { return found },
		Show: func(any) ([]byte, error) { return bytes.Clone(*found), nil },
	}
	w.Codec.Unmarshal = func(data []byte, _ any) (err error) {
		*found, err = get(data)
		return err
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
func (w Work) streamReader(mode protocol.Mode) func([]byte, any) error {
	stream := bytes.Join(w.Wire, nil)
	var decoder codec.Decoder
	var left int
	return func(_ []byte, v any) error {
		if left == 0 {
			var r io.Reader = bytes.NewReader(stream)
			if mode == protocol.Trickle {
				r = trickle{r}
			}
			decoder, left = w.Codec.NewDecoder(r), len(w.Wire)
		}
		left--
		return decoder.Decode(v)
	}
}

// A trickle gives little at a time, as a slow connection does.
type trickle struct{ r io.Reader }

func (t trickle) Read(p []byte) (int, error) { return t.r.Read(p[:min(len(p), protocol.TrickleBytes)]) }
