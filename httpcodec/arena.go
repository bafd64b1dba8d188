package httpcodec

import (
	"net/http"
	"strings"
	"sync"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

var arenas = sync.Pool{New: func() any { return new(arena.Arena) }}

// ArenaHandler returns a handler that reads each request's body into a T in a pooled
// [arena.Arena], and calls handle with it. A body that cannot be read is answered as by
// [Codec.Read], with the same guards and limits, and handle is not called.
//
// The body and all that it refers to are valid until handle returns, and later hold other
// clients' data. Copy what goes to a cache, a buffered logger or a goroutine that may run
// longer, and test under -race, where such a use shows: see package arena. You may put the
// body's strings in the response's headers, which are copied. For more of w than its
// methods and Flush, use [http.NewResponseController].
//
// Middleware, [http.TimeoutHandler] included, goes around the returned handler. It never
// sees the arena, and any other call of Read decodes on the heap. So does a [BodyCodec] that
// is not itself the Codec of json, msgpack or proto.
//
// After a failed read, a failed write, a panic or a cancelled request, something may still
// refer to the body. The arena is then left to the garbage collector, and never reset.
func ArenaHandler[T any](c *Codec, handle func(w http.ResponseWriter, r *http.Request, body *T)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a := arenas.Get().(*arena.Arena)
		body := arena.New[T](a)
		if c.read(w, r, a, body) != nil {
			return
		}
		response := &detachedWriter{ResponseWriter: w}
		handle(response, r, body)
		detach(w.Header()) // for trailers, and for a handler that wrote nothing
		if !response.failed && r.Context().Err() == nil {
			a.Reset()
			arenas.Put(a)
		}
	})
}

// unmarshal uses the arena, if there is one, only with Wirefit's own codecs. A type that embeds
// one has UnmarshalIn too, but that would bypass its own Unmarshal.
func unmarshal(codec BodyCodec, a *arena.Arena, data []byte, v any) error {
	if a != nil {
		switch codec := codec.(type) {
		case *json.Codec:
			return codec.UnmarshalIn(a, data, v)
		case *msgpack.Codec:
			return codec.UnmarshalIn(a, data, v)
		case *proto.Codec:
			return codec.UnmarshalIn(a, data, v)
		}
	}
	return codec.Unmarshal(data, v)
}

// A detachedWriter keeps an arena's strings out of a response. net/http takes a shallow copy
// of the header at the first write, and may send that after the handler has returned.
type detachedWriter struct {
	http.ResponseWriter
	started bool // the header has been taken
	failed  bool // a write was cut short, and may still be using its bytes
}

func (w *detachedWriter) start() {
	if !w.started {
		detach(w.Header())
		w.started = true
	}
}

func (w *detachedWriter) WriteHeader(status int) {
	w.start()
	w.ResponseWriter.WriteHeader(status)
	if status < http.StatusOK {
		w.started = false // the final header is yet to come
	}
}

func (w *detachedWriter) Write(p []byte) (int, error) {
	w.start()
	n, err := w.ResponseWriter.Write(p)
	w.failed = w.failed || err != nil
	return n, err
}

func (w *detachedWriter) Flush() { _ = w.FlushError() }

// FlushError and Unwrap are for [http.ResponseController].
func (w *detachedWriter) FlushError() error {
	w.start()
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *detachedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// detach replaces the names and values of a header with copies, in two allocations.
func detach(header http.Header) {
	size, count := 0, len(header)
	for name, values := range header {
		size, count = size+len(name), count+len(values)
		for _, value := range values {
			size += len(value)
		}
	}
	var text strings.Builder
	text.Grow(size)
	copies := make([]string, 0, count)
	add := func(s string) {
		text.WriteString(s)
		copies = append(copies, text.String()[text.Len()-len(s):])
	}
	for name, values := range header {
		add(name)
		for _, value := range values {
			add(value)
		}
	}
	for len(copies) > 0 {
		name := copies[0]
		values := header[name]
		end := 1 + len(values)
		if values != nil { // nil suppresses a default header
			values = copies[1:end:end]
		}
		delete(header, name) // an assignment alone might keep the old key
		header[name], copies = values, copies[end:]
	}
}
