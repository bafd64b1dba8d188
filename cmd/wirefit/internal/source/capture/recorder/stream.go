//go:build go1.21

package recorder

import (
	"bytes"
	"io"
	"reflect"
	"sync"
)

// A Tap passes a stream on, and keeps what goes through it between Begin and End.
type Tap struct {
	Reader io.Reader
	Writer io.Writer

	codec string // of the encoder or the decoder that it serves

	mu      sync.Mutex
	calls   int // that have begun and not ended
	keeping bool
	kept    []byte
}

func (t *Tap) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	t.Keep(p[:max(n, 0)])
	return n, err
}

func (t *Tap) Write(p []byte) (int, error) {
	t.Keep(p)
	return t.Writer.Write(p)
}

// Begin starts a call. Nothing is kept of calls that overlap, since their bytes may mix.
func (t *Tap) Begin(keep bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls++
	t.keeping, t.kept = keep && t.calls == 1, nil
}

// Keep adds bytes that went by. Past the size of a sample it adds no more.
func (t *Tap) Keep(p []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.keeping {
		t.kept = append(t.kept, p[:min(int64(len(p)), spool.Bytes+1-int64(len(t.kept)))]...)
	}
}

// End ends a call, and returns its bytes.
func (t *Tap) End() (kept []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls--
	kept, t.kept, t.keeping = t.kept, nil, false
	return kept
}

// tapped has the types that the functions of [Constructor] have returned.
var tapped sync.Map

// Constructor returns a function that makes an encoder or a decoder as f does, but on a tap.
func Constructor[F any](f F, codec string) F {
	return wrap(f, func(call func([]reflect.Value) []reflect.Value, args []reflect.Value) []reflect.Value {
		insertTap(args, 0).codec = codec
		results := call(args)
		tapped.LoadOrStore(reflect.TypeOf(results[0].Interface()), true)
		return results
	})
}

// tapOf finds the tap in an encoder or a decoder. A table from one to the other would keep both
// alive, and the stream with them.
func tapOf(coder any) *Tap {
	if _, ok := tapped.Load(reflect.TypeOf(coder)); !ok {
		return nil
	}
	return search(reflect.ValueOf(coder), 2)
}

func search(v reflect.Value, pointers int) *Tap {
	if v.Kind() == reflect.Pointer && pointers > 0 {
		v, pointers = v.Elem(), pointers-1
	}
	if v.Kind() != reflect.Struct {
		return nil
	}
	for i := 0; i < v.NumField(); i++ {
		if f := v.Field(i); f.Kind() == reflect.Interface && !f.IsNil() && f.Elem().Type() == reflect.TypeOf((*Tap)(nil)) {
			return (*Tap)(f.Elem().UnsafePointer())
		}
	}
	for i := 0; i < v.NumField(); i++ {
		if t := search(v.Field(i), pointers); t != nil {
			return t
		}
	}
	return nil
}

// A Coder stands in for the receiver of Encode or Decode.
type Coder struct {
	receiver any
	method   func(any) error
}

// Encoder returns a stand-in that records, if e was made by a [Constructor].
func Encoder(e interface{ Encode(any) error }) Coder { return Coder{e, e.Encode} }

// Decoder returns a stand-in that records, if d was made by a [Constructor].
func Decoder(d interface{ Decode(any) error }) Coder { return Coder{d, d.Decode} }

// Encode calls the encoder.
func (c Coder) Encode(v any) error { return c.run(v, nil) }

// Decode calls the decoder.
func (c Coder) Decode(v any) error {
	d, ok := c.receiver.(interface{ Buffered() io.Reader })
	if !ok {
		return c.method(v)
	}
	return c.run(v, d.Buffered)
}

func (c Coder) run(v any, readAhead func() io.Reader) (err error) {
	t := tapOf(c.receiver)
	if t == nil {
		return c.method(v)
	}
	m, succeeded := draw(v, t.codec), false
	t.Begin(m != nil)
	defer func() {
		// After Token, a decoder has the separator still before it.
		if data := t.End(); m != nil && succeeded {
			m.save(bytes.TrimLeft(data, ",: \t\r\n"))
		}
	}()
	if m != nil && readAhead != nil {
		ahead, _ := io.ReadAll(readAhead()) // it is in memory
		t.Keep(ahead)
	}
	err = c.method(v)
	succeeded = err == nil
	return err
}
