package httpcodec

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// An Error says why a server failed a request.
type Error struct {
	Status  int    // of the answer
	Message string // for the client: it holds nothing of the request, or of Err
	Err     error  // the cause, for the log
}

func (e *Error) Error() string { return fmt.Sprintf("httpcodec: %s: %v", e.Message, e.Err) }

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// A StatusError reports a response to a [Client] whose status is not 2xx.
type StatusError struct {
	Status int
	Header http.Header
	Body   []byte // its first 64 KiB, or MaxSize bytes if that is less
}

// Error quotes the start of the body, if that is plain text or JSON.
func (e *StatusError) Error() string {
	text := fmt.Sprintf("httpcodec: server answered %d %s", e.Status, http.StatusText(e.Status))
	t, _ := parseMediaType(e.Header.Get("Content-Type"))
	if body := bytes.TrimSpace(e.Body); len(body) > 0 && (t.name == "text/plain" || t.format() == JSON) {
		text += fmt.Sprintf(": %.200q", body)
	}
	return text
}

// A LimitError reports a body that exceeds a limit, of the [Config] or of a codec's own.
type LimitError struct {
	Format string // the package whose Config has the limit, such as "httpcodec"
	Limit  string // the field of Config: "MaxDepth", "MaxSize" or "MaxMemory"
	Max    int    // its value
	Offset int64  // where the input exceeds it, or zero if that is not known
}

func (e *LimitError) Error() string { return (*fault.LimitError)(e).Error() }

// As lets [errors.As] match e as the LimitError of package json, msgpack or proto too.
func (e *LimitError) As(target any) bool { return fault.As(e, target) }

// An UnsupportedTypeError tells [Config.Observe] why a format was not used for a type.
type UnsupportedTypeError struct {
	Format string       // that was not used, such as "msgpack"
	Type   reflect.Type // that is not supported
	Field  string       // that has the type, such as shop.Order.Items; may be empty
	Reason string       // why, and what to do about it
}

func (e *UnsupportedTypeError) Error() string { return (*fault.UnsupportedTypeError)(e).Error() }

// As lets [errors.As] match e as the UnsupportedTypeError of package msgpack or proto too.
func (e *UnsupportedTypeError) As(target any) bool { return fault.As(e, target) }

// exported gives an error of package guard the type that this package documents.
func exported(err error) error {
	switch err := err.(type) { //nolint:errorlint // a wrapped one is matched by its As method
	case *fault.LimitError:
		return (*LimitError)(err)
	case *fault.UnsupportedTypeError:
		return (*UnsupportedTypeError)(err)
	}
	return err
}

// A rejection says why a body was not read. The zero rejection means that it was.
type rejection struct {
	err *Error

	// With status 415, one of these says what would have been read.
	formats  []Format
	encoding string
}

func unsupported(message string, err error) *Error {
	return &Error{http.StatusUnsupportedMediaType, message, err}
}

func internalError(err error) *Error {
	return &Error{http.StatusInternalServerError, "internal server error", err}
}

func sizeError(limit int64, err error) *Error {
	return &Error{http.StatusRequestEntityTooLarge, fmt.Sprintf("body exceeds %d bytes", limit), err}
}

// readError explains a body that did not arrive whole.
func readError(err error) *Error {
	if limit, ok := errors.AsType[*LimitError](err); ok {
		return sizeError(int64(limit.Max), err)
	}
	if limit, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return sizeError(limit.Limit, err)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return &Error{http.StatusRequestTimeout, "body did not arrive in time", err}
	}
	return &Error{http.StatusBadRequest, "body could not be read", err}
}

// decodeError separates errors in the body from errors in its target. The codecs' messages
// name Go types and fields, so the client gets only the offset.
func decodeError(err error, e *Event) *Error {
	if is[*json.InvalidUnmarshalError](err) || is[*fault.InvalidUnmarshalError](err) || is[*UnsupportedTypeError](err) {
		return internalError(err)
	}
	message := "body is not the expected " + e.Format.MediaType()
	if limit, ok := errors.AsType[*LimitError](err); ok {
		switch limit.Limit {
		case "MaxSize":
			return sizeError(int64(limit.Max), err)
		case "MaxMemory":
			return &Error{http.StatusRequestEntityTooLarge, fmt.Sprintf("body would take more than %d bytes of memory", limit.Max), err}
		}
		message = fmt.Sprintf("body nests deeper than %d", limit.Max)
	} else if e.Bytes == 0 {
		message = "body is empty"
	} else if offset, ok := offsetOf(err); ok {
		message += fmt.Sprintf(", at offset %d", offset)
	}
	return &Error{http.StatusBadRequest, message, err}
}

// offsetOf does not unwrap err: an offset from a type's own method is relative to that method's input.
func offsetOf(err error) (int64, bool) {
	switch err := err.(type) { //nolint:errorlint // see above
	case *json.SyntaxError:
		return err.Offset, true
	case *json.UnmarshalTypeError:
		return err.Offset, true
	case *msgpack.SyntaxError:
		return err.Offset, true
	case *msgpack.UnmarshalTypeError:
		return err.Offset, true
	case *proto.SyntaxError:
		return err.Offset, true
	case *proto.UnmarshalTypeError:
		return err.Offset, true
	}
	return 0, false
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
