package httpcodec

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/arena"
)

// Read is like the function [Read], with the codec's Config.
func (c *Codec) Read(w http.ResponseWriter, r *http.Request, v any) error {
	return c.read(w, r, nil, v)
}

// read decodes into a, or without one on the heap.
func (c *Codec) read(w http.ResponseWriter, r *http.Request, a *arena.Arena, v any) error {
	e := Event{Request: r, Direction: ReadRequest}
	rejected := c.decode(incoming{r.Header, r.Header.Get("Content-Type"), r.Body, r.ContentLength}, a, v, &e)
	if rejected.err == nil {
		return c.finish(&e, nil)
	}
	rejected.hint(w.Header(), r.Method)
	return c.fail(w, &e, rejected.err)
}

// hint sets the headers that say what would have been read. RFC 9110, section 12.5.3,
// keeps Accept-Encoding for when the coding was at fault.
func (r rejection) hint(header http.Header, method string) {
	if r.encoding != "" {
		header.Set("Accept-Encoding", r.encoding)
	}
	if r.formats == nil {
		return
	}
	types := mediaTypes(r.formats)
	header.Set("Accept", types)
	switch method {
	case http.MethodPost:
		header.Set("Accept-Post", types)
	case http.MethodPatch:
		header.Set("Accept-Patch", types)
	}
}

// Write is like the function [Write], with the codec's Config.
func (c *Codec) Write(w http.ResponseWriter, r *http.Request, status int, v any) error {
	varyByAccept(w.Header())
	if !hasBody(status) {
		w.WriteHeader(status)
		return nil
	}
	e := Event{Request: r, Direction: WriteResponse}
	buf := buffers.Get().(*bytes.Buffer)
	answer, data, failure := c.answer(buf.AvailableBuffer(), status, v, &e)
	if failure != nil {
		release(buf, 0)
		return c.fail(w, &e, failure)
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if e.Format != JSON || w.Header().Get("Content-Type") != problemType {
		w.Header().Set("Content-Type", answer.contentType())
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	var err error
	if r.Method == http.MethodHead {
		e.Bytes = 0
	} else if e.Bytes, err = w.Write(data); err != nil {
		// A write that was cut short may still be using the buffer.
		return c.finish(&e, fmt.Errorf("httpcodec: writing the response: %w", err))
	}
	release(buf, len(data))
	return c.finish(&e, nil)
}

// answer encodes v in the best format that is safe for it and can hold it.
func (c *Codec) answer(dst []byte, status int, v any, e *Event) (offer, []byte, *Error) {
	r, formats := e.Request, c.config.Formats
	isMessage := func() bool { return c.isMessage(v) }
	var cause error
	for {
		best, ok := choose(formats, r.Header["Accept"], sentType(r), isMessage)
		switch {
		case ok || status < http.StatusBadRequest:
		case cause != nil && slices.Contains(formats, JSON): // an error's status matters more than its format
			best, ok = offer{format: JSON, name: JSON.MediaType()}, true
		default:
			best, ok = choose(formats, nil, sentType(r), isMessage)
		}
		if !ok {
			return best, nil, c.noAnswer(r, v, formats, cause)
		}
		if cause != nil {
			_ = c.finish(e, cause)
		}
		*e = Event{Request: r, Direction: WriteResponse, Format: best.format}
		data, err := c.encode(dst, v, e)
		if err == nil {
			return best, data, nil
		} else if best.format == JSON {
			return best, nil, internalError(err)
		}
		formats, cause = without(formats, best.format), err
	}
}

// noAnswer returns 406 if another Accept header would have allowed one of the remaining
// formats, and otherwise 500.
func (c *Codec) noAnswer(r *http.Request, v any, left []Format, cause error) *Error {
	if cause == nil {
		return notAcceptable(r, left)
	}
	if left = c.safeFormats(left, v); len(left) == 0 || !is[unsafeError](cause) {
		return internalError(cause)
	}
	err := notAcceptable(r, left)
	err.Err = cause
	return err
}

// sentType is the Content-Type that may settle a tie. That of a GET or HEAD may
// not: caches keep those answers by Accept alone.
func sentType(r *http.Request) string {
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		return ""
	}
	return r.Header.Get("Content-Type")
}

func hasBody(status int) bool {
	return status >= http.StatusOK && status != http.StatusNoContent &&
		status != http.StatusResetContent && status != http.StatusNotModified
}

// Negotiate is like the function [Negotiate], with the codec's Config.
func (c *Codec) Negotiate(w http.ResponseWriter, r *http.Request) (Format, error) {
	varyByAccept(w.Header())
	answer, ok := choose(c.config.Formats, r.Header["Accept"], sentType(r), c.mayHaveMessages)
	if !ok {
		return "", c.fail(w, &Event{Request: r, Direction: WriteResponse}, notAcceptable(r, c.config.Formats))
	}
	return answer.format, nil
}

// Handler is like the function [Handler], with the codec's Config.
func (c *Codec) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := c.Negotiate(w, r); err == nil {
			next.ServeHTTP(w, r)
		}
	})
}

func notAcceptable(r *http.Request, formats []Format) *Error {
	cause := fmt.Errorf("got %.100q", strings.Join(r.Header["Accept"], ", "))
	return &Error{http.StatusNotAcceptable, "Accept must allow one of " + mediaTypes(formats), cause}
}

// fail answers with err. It drops the headers that the handler set for its intended
// answer, or a cache might store the failure as that answer.
func (c *Codec) fail(w http.ResponseWriter, e *Event, err *Error) error {
	header := w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	for _, name := range []string{"Content-Disposition", "Etag", "Expires", "Last-Modified", "Location"} {
		delete(header, name)
	}
	if header["Cache-Control"] != nil {
		header.Set("Cache-Control", "no-store")
	}
	c.config.WriteError(w, e.Request, err)
	return c.finish(e, err)
}

func writeText(w http.ResponseWriter, _ *http.Request, err *Error) {
	http.Error(w, err.Message, err.Status)
}
