package httpcodec

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/httpcodec/internal/guard"
)

// maxPooled is the largest buffer that is pooled, so that one large body does not hold its
// memory forever.
const maxPooled = 256 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// release pools buf, with room for size bytes if that is not too many.
func release(buf *bytes.Buffer, size int) {
	buf.Reset()
	if buf.Cap() < size && size <= maxPooled {
		buf = bytes.NewBuffer(make([]byte, 0, min(2*size, maxPooled)))
	}
	if buf.Cap() <= maxPooled {
		buffers.Put(buf)
	}
}

// An incoming is a request or a response whose body is to be read.
type incoming struct {
	header      http.Header
	contentType string
	body        io.Reader
	length      int64 // the declared Content-Length, or -1
}

// decode reads m into v, and records the format, size and duration in e. The arena may be nil.
func (c *Codec) decode(m incoming, a *arena.Arena, v any, e *Event) rejection {
	t := mediaType{name: JSON.MediaType()}
	if m.contentType != "" {
		t, _ = parseMediaType(m.contentType)
	}
	if e.Format = t.format(); !c.has(e.Format) || namesProtojson(t.name) && !c.isMessage(v) {
		return c.wrongType(v, "", fmt.Errorf("got %.100q", m.contentType))
	}
	pass := guard.Request
	if e.Direction == ReadResponse {
		pass = guard.Response
	}
	if err := c.mayRead(e.Format, v, pass); err != nil {
		return c.wrongType(v, e.Format, err)
	}
	for coding := range elements(m.header["Content-Encoding"]) {
		if !strings.EqualFold(coding, "identity") {
			return rejection{err: unsupported("Content-Encoding is not supported", fmt.Errorf("got %.100q", coding)), encoding: "identity"}
		}
	}
	data, err := c.readAll(m)
	if e.Bytes = len(data); err != nil {
		return rejection{err: readError(err)}
	}
	if e.Format == JSON && !readsAsUTF8(data, t.charset) {
		return rejection{err: unsupported("charset must be utf-8", fmt.Errorf("got %.100q", t.charset)), formats: []Format{JSON}}
	}
	start := c.now()
	err = unmarshal(c.bodyCodec(e.Format), a, data, v)
	var failure rejection
	if err != nil {
		failure.err = decodeError(err, e)
	} else {
		failure = c.checkDecoded(v, pass, e)
	}
	e.Duration = c.since(start)
	return failure
}

// readAll returns the body, or on an error as much as it has read. The result is never
// pooled, since decoded values may point into it.
func (c *Codec) readAll(m incoming) ([]byte, error) {
	limit := int64(c.config.MaxSize)
	if m.length > limit {
		return nil, c.tooLarge()
	}
	if m.body == nil {
		return nil, nil
	}
	buf := buffers.Get().(*bytes.Buffer)
	n, err := buf.ReadFrom(io.LimitReader(m.body, min(limit, math.MaxInt64-1)+1))
	if n > limit {
		err = c.tooLarge()
	}
	if buf.Cap() > maxPooled && buf.Len() > maxPooled/2 {
		return buf.Bytes(), err
	}
	defer release(buf, 0)
	return bytes.Clone(buf.Bytes()), err
}

func (c *Codec) tooLarge() error {
	return &LimitError{Format: "httpcodec", Limit: "MaxSize", Max: c.config.MaxSize}
}

// readsAsUTF8 allows any charset for ASCII text, since some Java clients label
// all that they send as ISO-8859-1. A zero byte means UTF-16 or UTF-32.
func readsAsUTF8(text []byte, charset string) bool {
	return charset == "" || charset == "utf-8" || charset == "utf8" ||
		!slices.ContainsFunc(text, func(b byte) bool { return b == 0 || b >= 0x80 })
}

// encode appends v to dst in the format of e, and records the size and duration in e.
func (c *Codec) encode(dst []byte, v any, e *Event) ([]byte, error) {
	start := c.now()
	if g := c.guards[e.Format]; g != nil {
		if err := exported(g.Value(v, guard.Outgoing)); is[*UnsupportedTypeError](err) {
			return nil, unsafeError{err}
		} else if err != nil {
			return nil, err
		}
	}
	data, err := c.bodyCodec(e.Format).Append(dst, v)
	if e.Duration = c.since(start); err != nil {
		return nil, err
	}
	e.Bytes = len(data)
	return data, nil
}
