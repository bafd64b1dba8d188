package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"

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
	case mode == protocol.Recycle && c.Recycling != nil:
		w = w.recycling()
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

// recycling returns the work with targets that use the memory of the one before.
func (w Work) recycling() Work {
	typ := w.Type
	r := w.Codec.Recycling(reflect.TypeOf(typ.New()).Elem(), w.Wire)
	w.New, w.recycles = r.New, true
	if r.Unmarshal != nil {
		w.Codec.Unmarshal = r.Unmarshal
	}
	if r.Decode != nil {
		w.Codec.Decode = r.Decode
	}
	if r.Export != nil {
		w.Type = Type{New: r.New, Show: func(v any) ([]byte, error) {
			exported, err := r.Export(v)
			if err != nil {
				return nil, err
			}
			return typ.JSON(exported)
		}}
	}
	return w
}

// getting returns the work with an Unmarshal that looks up a path instead of decoding. The
// resulting value is the JSON found there.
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

// converting returns the work with a Marshal and an Unmarshal that take the user's type
// and convert it through the Bridge, if there is one.
func (w Work) converting() Work {
	if w.Bridge == nil {
		return w
	}
	c, newValue, bridge := w.Codec, w.New, w.Bridge
	w.Type = w.userType()
	w.Codec.Marshal = func(user any) ([]byte, error) {
		v, err := bridge.To(user)
		if err != nil {
			return nil, err
		}
		return c.Marshal(v)
	}
	w.Codec.Unmarshal = func(data []byte, user any) error {
		v := newValue()
		if err := c.Unmarshal(data, v); err != nil {
			return err
		}
		return bridge.From(v, user)
	}
	return w
}

// streamReader returns an Unmarshal that ignores its input and decodes the next message
// from a stream of all messages, so it must be called in message order. Each pass over the
// stream uses a new Decoder.
func (w Work) streamReader(mode protocol.Mode) func([]byte, any) error {
	stream := bytes.Join(w.Wire, nil)
	var decoder codec.Decoder
	var left int
	return func(_ []byte, v any) error {
		if left == 0 {
			var r io.Reader = bytes.NewReader(stream)
			if mode == protocol.Trickle {
				r = slowReader{r}
			}
			decoder, left = w.Codec.NewDecoder(r), len(w.Wire)
		}
		left--
		return decoder.Decode(v)
	}
}

// A slowReader returns a few bytes per read, as a slow connection does.
type slowReader struct{ r io.Reader }

func (s slowReader) Read(p []byte) (int, error) {
	return s.r.Read(p[:min(len(p), protocol.TrickleBytes)])
}
