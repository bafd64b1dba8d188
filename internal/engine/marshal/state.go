// Package marshal holds what every encoder needs during a call: pooled buffers, the
// search for cycles, and the ways in which a result reaches the caller. It also decides when
// a call needs no encoder. The loops that write values are each codec's own.
package marshal

import (
	"sync"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/stream"
)

// A State is embedded in a codec's encoder.
//
// A call takes an encoder from a [Pool], writes n bytes to Out, and ends with one of
// Result, Append, Flush and Release. The first three take a negative n to mean that
// ErrPath holds an error. After an error or a panic the encoder is not used again, so a
// codec need not undo anything on those paths.
type State struct {
	Out      mem.Buffer   // an encoder may write [mem.Slack] bytes past what it counts
	Payloads mem.Payloads // long strings that stay out of Out
	Backward bool         // the bytes are the last of Out, not the first
	Hops     int          // the pointers and conversions that lead to the current value

	Abandoned int // about how many bytes a field kernel has written in vain

	Scratch mem.Buffer // for what is written in two steps
	Lists   mem.Lists  // lends lists for the entries of maps, and for converted values
	Orders  keys.Stack
	ErrPath fault.ErrorPath

	root    any
	visits  map[Visit]struct{}
	reviews uint

	pool    *sync.Pool
	encoder any // the one that embeds this State
}

func (s *State) state() *State { return s }

// A Pool holds the idle encoders of one codec.
type Pool[E any] struct{ pool sync.Pool }

// NewPool returns a Pool of the struct E, which embeds a [State].
func NewPool[E any, P interface {
	*E
	state() *State
}]() *Pool[E] {
	p := new(Pool[E])
	p.pool.New = func() any {
		e := P(new(E))
		e.state().pool, e.state().encoder = &p.pool, (*E)(e)
		return (*E)(e)
	}
	return p
}

// Get returns an encoder whose State is empty. Its other fields are as the last call left them.
func (p *Pool[E]) Get() *E { return p.pool.Get().(*E) }

// Hold gives the argument of a call an address without allocating, and returns that.
func (s *State) Hold(v any) *mem.Interface {
	s.root = v
	return mem.As[mem.Interface](mem.PointerTo(&s.root))
}

// written returns the n bytes of Out in which the payloads belong.
func (s *State) written(n int) []byte {
	if !s.Backward {
		return s.Out.B[:n]
	}
	return s.Out.B[len(s.Out.B)-n:]
}

// Result ends a call, and returns its bytes for the caller to keep.
func (s *State) Result(n int) ([]byte, error) {
	if n < 0 {
		return nil, s.ErrPath.Err()
	}
	var out []byte
	if s.Payloads.Size == 0 {
		out = s.Out.Detach(s.written(n))
	} else {
		out = s.Payloads.Join(s.written(n), s.Backward)
	}
	s.Release(n)
	return out, nil
}

// Append ends a call, and appends its bytes to dst. On an error it returns dst as it was.
func (s *State) Append(dst []byte, n int) ([]byte, error) {
	if n < 0 {
		return dst, s.ErrPath.Err()
	}
	if s.Payloads.Size == 0 {
		dst = Extend(dst, s.written(n))
	} else {
		dst = s.Payloads.Append(dst, s.written(n), s.Backward)
	}
	s.Release(n)
	return dst, nil
}

// Flush ends a call, and writes its bytes as one message. On an error of the
// encoder's it writes nothing.
func (s *State) Flush(w *stream.Writer, n int) error {
	if n < 0 {
		return s.ErrPath.Err()
	}
	message := s.written(n)
	if s.Payloads.Size > 0 {
		s.Scratch.Reserve(0, n+s.Payloads.Size)
		message = s.Payloads.Append(s.Scratch.B[:0], message, s.Backward)
	}
	err := w.Write(message)
	s.Release(len(message))
	return err
}

// Release ends a call that wrote n bytes, and returns the encoder to its pool
// without any pointer to the caller's data.
func (s *State) Release(n int) {
	if s.root != nil {
		s.root = nil
	}
	if s.visits != nil { // it may have grown large
		s.visits = nil
	}
	s.Abandoned = 0
	s.Payloads.Reset()
	s.Out.Trim(n)
	s.Scratch.Trim(n)
	s.Lists.Release()
	s.Orders.Reset()
	s.pool.Put(s.encoder)
}
