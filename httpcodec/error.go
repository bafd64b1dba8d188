package httpcodec

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/json"
)

// An Error says why a server failed a request.
type Error struct {
	Status  int    // of the answer
	Message string // for the client: it holds nothing of the request, or of Err
	Err     error  // the cause, for the log
}

func (e *Error) Error() string { return fmt.Sprintf("httpcodec: %s: %v", e.Message, e.Err) }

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

// LimitError reports a body that exceeds the Limit of a Config whose value is
// Max. Its field Format names the package of that Config.
type LimitError = fault.LimitError

// UnsupportedTypeError tells [Config.Observe] why a Format was not used: the Field, its Type,
// and a Reason that includes the fix.
type UnsupportedTypeError = fault.UnsupportedTypeError

const (
	unsupportedType   = "Content-Type must be one of "
	unsupportedCoding = "Content-Encoding is not supported"
)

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

// decodeError tells the faults of a body from those of its target. The codecs'
// own words name Go types and fields, so the client gets only the offset.
func decodeError(err error, e *Event) *Error {
	if is[*json.InvalidUnmarshalError](err) || is[*fault.InvalidUnmarshalError](err) || is[*fault.UnsupportedTypeError](err) {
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

// offsetOf does not unwrap: an error from a type's own method counts from elsewhere.
func offsetOf(err error) (int64, bool) {
	switch err := err.(type) { //nolint:errorlint // see above
	case *json.SyntaxError:
		return err.Offset, true
	case *json.UnmarshalTypeError:
		return err.Offset, true
	case *fault.SyntaxError:
		return err.Offset, true
	case *fault.UnmarshalTypeError:
		return err.Offset, true
	}
	return 0, false
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
