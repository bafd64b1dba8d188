package httpcodec

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/httpcodec/internal/guard"
)

// An unsafeError marks a format that could have written a value, but was refused as unsafe.
type unsafeError struct{ error }

func (e unsafeError) Unwrap() error { return e.error }

// mayRead returns why a body in the format must not be decoded into v, or nil.
func (c *Codec) mayRead(f Format, v any, pass guard.Pass) error {
	g, target := c.guards[f], reflect.ValueOf(v)
	if g == nil || target.Kind() != reflect.Pointer || target.IsNil() {
		return nil
	}
	if err := g.Type(v); err != nil || target.Elem().IsZero() {
		return exported(err)
	}
	if g.Binary.Clears(v) {
		return &UnsupportedTypeError{Format: string(f), Type: target.Type(), Reason: "the target holds data, and Protobuf cannot tell " +
			"a zero from a field that is absent: read into a zero value, and apply defaults or stored fields afterwards"}
	}
	// An interface may lead the decoder to an unsafe type. Also, a value that already fails
	// a check would later be blamed on the body.
	return exported(g.Value(v, pass))
}

// checkDecoded refuses a value from a binary body that a JSON body could not have produced.
func (c *Codec) checkDecoded(v any, pass guard.Pass, e *Event) rejection {
	g := c.guards[e.Format]
	if g == nil {
		return rejection{}
	}
	undecided, err := g.Decoded(v, pass)
	switch err = exported(err); {
	case err == nil:
		return rejection{}
	case undecided:
		return c.wrongType(v, e.Format, err)
	case is[*LimitError](err):
		return rejection{err: decodeError(err, e)}
	default:
		return rejection{err: &Error{http.StatusBadRequest, "body has a value that JSON cannot represent", err}}
	}
}

// safeFormats returns those of the formats that are safe for the type of v, and can hold it.
func (c *Codec) safeFormats(formats []Format, v any) []Format {
	return slices.DeleteFunc(slices.Clone(formats), func(f Format) bool {
		g := c.guards[f]
		return g != nil && (g.Type(v) != nil || g.Binary.Refusal(v) != nil)
	})
}

// wrongType is the error for a body that is not in a format that suits v. The error lists
// those formats, without the one that was refused, if any.
func (c *Codec) wrongType(v any, refused Format, cause error) rejection {
	formats := without(c.safeFormats(c.config.Formats, v), refused)
	if len(formats) == 0 {
		return rejection{err: internalError(cause)}
	}
	return rejection{err: unsupported("Content-Type must be one of "+mediaTypes(formats), cause), formats: formats}
}

func without(formats []Format, f Format) []Format {
	return slices.DeleteFunc(slices.Clone(formats), func(other Format) bool { return other == f })
}
