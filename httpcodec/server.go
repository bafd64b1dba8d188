package httpcodec

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Read is like the function [Read], by the codec's Config.
func (c *Codec) Read(w http.ResponseWriter, r *http.Request, v any) error {
	e := Event{Request: r, Direction: ReadRequest}
	err := c.decode(message{r.Header, r.Header.Get("Content-Type"), r.Body, r.ContentLength}, v, &e)
	if err == nil {
		return c.finish(&e, nil)
	}
	if err.Status == http.StatusUnsupportedMediaType {
		c.hint(w.Header(), r.Method, err)
	}
	return c.fail(w, &e, err)
}

// hint says what would have been read. RFC 9110, section 12.5.3, keeps
// Accept-Encoding for when the coding was at fault.
func (c *Codec) hint(header http.Header, method string, err *Error) {
	if err.Message == unsupportedCoding {
		header.Set("Accept-Encoding", "identity")
		return
	}
	header.Set("Accept", c.mediaTypes)
	switch method {
	case http.MethodPost:
		header.Set("Accept-Post", c.mediaTypes)
	case http.MethodPatch:
		header.Set("Accept-Patch", c.mediaTypes)
	}
}

// Write is like the function [Write], by the codec's Config.
func (c *Codec) Write(w http.ResponseWriter, r *http.Request, status int, v any) error {
	varyByAccept(w.Header())
	if !hasBody(status) {
		w.WriteHeader(status)
		return nil
	}
	answer, ok := c.negotiate(r)
	if !ok && status < http.StatusBadRequest {
		return c.refuse(w, r)
	}
	if !ok {
		answer, _ = c.choose(nil, sentType(r))
	}
	e := Event{Request: r, Direction: WriteResponse, Format: answer.format}
	buf := buffers.Get().(*bytes.Buffer)
	data, err := c.encode(buf.AvailableBuffer(), v, &e)
	if err != nil && status >= http.StatusBadRequest && e.Format != JSON && c.has(JSON) {
		// The body of an error seldom has protobuf tags, and its status is the news.
		answer, e.Format = offer{name: JSON.MediaType()}, JSON
		data, err = c.encode(buf.AvailableBuffer(), v, &e)
	}
	if err != nil {
		release(buf, 0)
		return c.fail(w, &e, internalError(err))
	}
	if e.Format != JSON || w.Header().Get("Content-Type") != problemType {
		w.Header().Set("Content-Type", answer.name)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	if r.Method == http.MethodHead {
		e.Bytes = 0
	} else if e.Bytes, err = w.Write(data); err != nil {
		// A write that was cut short may still be using the buffer.
		return c.finish(&e, fmt.Errorf("httpcodec: writing the response: %w", err))
	}
	release(buf, len(data))
	return c.finish(&e, nil)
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

// Negotiate is like the function [Negotiate], by the codec's Config.
func (c *Codec) Negotiate(w http.ResponseWriter, r *http.Request) (Format, error) {
	varyByAccept(w.Header())
	answer, ok := c.negotiate(r)
	if !ok {
		return "", c.refuse(w, r)
	}
	return answer.format, nil
}

// Handler is like the function [Handler], by the codec's Config.
func (c *Codec) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := c.Negotiate(w, r); err == nil {
			next.ServeHTTP(w, r)
		}
	})
}

func (c *Codec) refuse(w http.ResponseWriter, r *http.Request) error {
	cause := fmt.Errorf("got %.100q", strings.Join(r.Header["Accept"], ", "))
	return c.fail(w, &Event{Request: r, Direction: WriteResponse},
		&Error{http.StatusNotAcceptable, "Accept must allow one of " + c.mediaTypes, cause})
}

// fail answers with err. It drops the headers that the handler set for the
// answer that it had in mind, or a cache might keep the failure in its place.
func (c *Codec) fail(w http.ResponseWriter, e *Event, err *Error) error {
	header := w.Header()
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
