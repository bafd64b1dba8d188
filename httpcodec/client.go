package httpcodec

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"reflect"

	"github.com/wirefit/wirefit/httpcodec/internal/guard"
)

// A Client sends and receives values in one format. It falls back to JSON for a server
// that lacks that, and for a value that the format is not safe for or cannot hold. The zero
// Client speaks JSON through [http.DefaultClient]. It is safe for concurrent use.
type Client struct {
	// Format is what it sends and asks for. Empty means the first of the Codec's.
	Format Format

	// Codec gives the limit, the hook and the formats that it will read. Without
	// JSON among them there is no falling back. Nil means the zero Config.
	Codec *Codec

	// HTTP sends the requests. Nil means http.DefaultClient, which has no timeout.
	HTTP *http.Client
}

// maxErrorBody is how much of a body is read when it is not decoded.
const maxErrorBody = 64 << 10

// Do sends a copy of req with in as its body, and decodes the answer into out,
// by its Content-Type. If in is nil or a nil pointer, req keeps its own body, if
// any. An Accept header in req is kept too. Out is left alone if it is nil, and
// for HEAD, 204 and 205.
//
// A server that answers 415 to a binary body has not acted on it, so Do sends
// it once more, as JSON. A status other than 2xx is a [*StatusError], and a body
// over the limit a [*LimitError].
//
// The response is returned whenever there was one, for its status and headers.
// Its body is already closed.
func (c *Client) Do(req *http.Request, in, out any) (*http.Response, error) {
	codec := cmp.Or(c.Codec, standard)
	format := cmp.Or(c.Format, codec.config.Formats[0])
	if !codec.has(format) {
		return nil, fmt.Errorf("httpcodec: Client.Format is %q, want one of %q", format, codec.config.Formats)
	}
	if v := reflect.ValueOf(in); v.Kind() == reflect.Pointer && v.IsNil() {
		in = nil
	}
	resp, sent, err := c.exchange(codec, req, format, in, out)
	refused := resp != nil && resp.StatusCode == http.StatusUnsupportedMediaType
	if refused && in != nil && sent != JSON && codec.has(JSON) {
		resp, _, err = c.exchange(codec, req, JSON, in, out)
	}
	return resp, err
}

// exchange also returns the format in which it sent the body.
func (c *Client) exchange(codec *Codec, req *http.Request, format Format, in, out any) (_ *http.Response, sent Format, err error) {
	req = req.Clone(req.Context())
	if req.Header == nil {
		req.Header = http.Header{}
	}
	if req.Header["Accept"] == nil {
		if err := codec.ask(req, format, out); err != nil {
			return nil, "", err
		}
	}
	if sent = format; in != nil {
		if err = codec.writeRequest(req, sent, in); err != nil && sent != JSON && codec.has(JSON) {
			sent, err = JSON, codec.writeRequest(req, JSON, in)
		}
		if err != nil {
			return nil, "", err
		}
	}
	e := Event{Request: req, Direction: ReadResponse}
	resp, err := cmp.Or(c.HTTP, http.DefaultClient).Do(req)
	if err != nil {
		return resp, sent, codec.finish(&e, err)
	}
	defer resp.Body.Close()
	return resp, sent, codec.readResponse(resp, out, &e)
}

// ask sets the Accept header, to JSON alone if an answer in the format could not be read into out.
func (c *Codec) ask(req *http.Request, format Format, out any) error {
	err := c.mayRead(format, out, guard.Response)
	if g := c.guards[format]; err == nil && g != nil {
		err = g.Binary.Refusal(out)
	}
	if err != nil {
		err = c.finish(&Event{Request: req, Direction: ReadResponse, Format: format}, fmt.Errorf("httpcodec: reading the response: %w", err))
	}
	switch hasJSON := c.has(JSON); {
	case err != nil && !hasJSON:
		return err
	case err != nil:
		req.Header.Set("Accept", JSON.MediaType())
	case format != JSON && hasJSON:
		req.Header.Set("Accept", format.MediaType()+", application/json;q=0.5")
	default:
		req.Header.Set("Accept", format.MediaType())
	}
	return nil
}

// writeRequest uses no pool: a transport may read a body after Do has returned.
func (c *Codec) writeRequest(req *http.Request, format Format, v any) error {
	e := Event{Request: req, Direction: WriteRequest, Format: format}
	data, err := c.encode(nil, v, &e)
	if err != nil {
		return c.finish(&e, fmt.Errorf("httpcodec: encoding the request: %w", err))
	}
	// Keep the caller's own name for this format, such as merge-patch+json.
	if t, _ := parseMediaType(req.Header.Get("Content-Type")); t.format() != format || namesProtojson(t.name) && !c.isMessage(v) {
		req.Header.Set("Content-Type", format.MediaType())
	}
	req.ContentLength = int64(len(data))
	req.GetBody = func() (io.ReadCloser, error) {
		if len(data) == 0 {
			return http.NoBody, nil
		}
		return io.NopCloser(bytes.NewReader(data)), nil
	}
	req.Body, _ = req.GetBody()
	return c.finish(&e, nil)
}

func (c *Codec) readResponse(resp *http.Response, v any, e *Event) error {
	failed := resp.StatusCode/100 != 2
	if failed || v == nil || !hasBody(resp.StatusCode) || e.Request.Method == http.MethodHead {
		// Reading a body to its end frees the connection for the next request. If that fails,
		// the status is still what matters.
		body, _ := io.ReadAll(io.LimitReader(resp.Body, int64(min(maxErrorBody, c.config.MaxSize))))
		if !failed {
			return nil
		}
		e.Bytes = len(body)
		return c.finish(e, &StatusError{resp.StatusCode, resp.Header, body})
	}
	m := incoming{resp.Header, resp.Header.Get("Content-Type"), resp.Body, resp.ContentLength}
	// net/http gives this type to JSON whose handler set none.
	if m.contentType == "text/plain; charset=utf-8" && c.has(JSON) {
		m.contentType = ""
	}
	if err := c.decode(m, nil, v, e).err; err != nil {
		if err.Status == http.StatusBadRequest && resp.ContentLength == 0 {
			return c.finish(e, fmt.Errorf("httpcodec: the response, %s, has an empty body: %w", resp.Status, err.Err))
		}
		// This is not an *Error, since callers would mistake its Status for the server's.
		if err.Status == http.StatusUnsupportedMediaType {
			return c.finish(e, fmt.Errorf("httpcodec: reading the response: %s: %w", err.Message, err.Err))
		}
		return c.finish(e, fmt.Errorf("httpcodec: reading the response: %w", err.Err))
	}
	return c.finish(e, nil)
}
