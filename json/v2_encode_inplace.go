//go:build go1.27 && goexperiment.jsonv2

package json

import (
	std "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// encodeInPlace has the standard library write one value, with an Encoder that has the options
// of the call and stands where the value does. So the value's methods see the stack and the
// offset that they would in a call of the standard library, and its errors have both.
func encodeInPlace(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	switch {
	case plan.addressable:
		return e.inPlace(plan.typ.Pointer(p), n)
	case e.style.Has(jsonrules.V2):
		return e.inPlace(plan.typ.Pointer(plan.typ.Clone(p)), n)
	}
	return e.inPlace(plan.typ.Value(p).Interface(), n) // v1 calls no method with a pointer receiver on this
}

var noMarshalers = stdv2.WithMarshalers(nil)

// substitute writes v in the place of a value, mostly to get the error for that. If t is not
// nil, v is a stub for a method of t.
func (e *encoder) substitute(v any, t *mem.Type, n int) int {
	if n = e.inPlace(v, n, noMarshalers); n < 0 && t != nil {
		failure, ok := e.ErrPath.Err().(*stdv2.SemanticError) //nolint:errorlint // what it wraps is the user's
		if ok && failure.GoType == reflect.TypeOf(v).Elem() {
			failure.GoType = t.Reflect
		}
	}
	return n
}

// inPlace writes v at n, which is where a name or a value is to start.
func (e *encoder) inPlace(v any, n int, more ...stdv2.Options) int {
	if e.isTrial() {
		return failed
	}
	noteReferenceCall()
	g := e.guest
	if e.guest = nil; g == nil {
		g, e.outline.Stayed = guests.Get().(*guest), 0
	}
	if err := g.enter(e, n); err != nil {
		e.failedEnd = n
		return e.fail(errors.Join(errDisagreement, err))
	}
	err := stdv2.MarshalEncode(&g.Encoder, v, more...)
	if g.take(*g.unflushed); err != nil || g.n < 0 {
		if e.failedEnd = g.n; err != nil {
			e.fail(err)
		}
		return failed
	}
	g.e, e.guest = nil, g
	return g.n
}

// dismissGuest ends a call.
func (e *encoderV2) dismissGuest() {
	if g := e.guest; g != nil {
		if e.guest = nil; cap(*g.unflushed) <= streamPiece {
			guests.Put(g)
		}
	}
}

var htmlOptions, plainOptions = std.DefaultOptionsV1(), stdv2.JoinOptions(std.DefaultOptionsV1(), jsontext.EscapeForHTML(false))

func (e *encoder) standardOptions() stdv2.Options {
	switch {
	case e.options != nil:
		return e.options
	case e.style.Has(jsonrules.V2):
		return nil
	case e.style.html:
		return htmlOptions
	}
	return plainOptions
}

// A guest is a standard Encoder that writes single values into the text of an encoder.
type guest struct {
	jsontext.Encoder
	encoderFields

	e       *encoder // nil while the guest is on its way to the value
	n       int      // the length of that one's text, or failed
	skip    int      // the bytes of the way there that are still to be flushed
	started bool     // it has passed the delimiter before the value
}

var guests = sync.Pool{New: func() any {
	g := new(guest)
	g.encoderFields = privateFields().of(&g.Encoder)
	return g
}}

// enter brings the guest to n. It opens what is open after the last complete value, with only
// the last member of each, and then writes the names and brackets that follow that value.
func (g *guest) enter(e *encoder, n int) error {
	offset, text := e.settle(n), mem.String(e.Out.B[:n])
	kept, err := g.retreat(e)
	write := func(token jsontext.Token) {
		if err == nil {
			err = g.WriteToken(token)
		}
	}
	writeName := func(quoted string) {
		if strings.IndexByte(quoted, '\\') < 0 {
			write(jsontext.String(quoted[1 : len(quoted)-1]))
		} else if err == nil {
			err = g.WriteValue(mem.Bytes(quoted))
		}
	}
	open, rest := e.outline.Open, text[e.outline.End:]
	for i := kept; i < len(open); i++ {
		c, isLast := &open[i], i == len(open)-1
		if !c.Object {
			write(jsontext.BeginArray)
		} else if write(jsontext.BeginObject); !isLast || strings.IndexByte(rest, '"') < 0 {
			if writeName(c.Name(text)); isLast {
				write(jsontext.Null)
			}
		}
		if err != nil {
			return err
		}
		_, written := g.StackIndex(i + 1)
		if *g.tokens += uint64(c.Tokens - written); !isLast {
			*g.tokens-- // the next bracket counts itself
		}
	}
	*g.offset += offset - g.OutputOffset()
	for i := 0; i < len(rest); i++ {
		switch rest[i] {
		case '{':
			write(jsontext.BeginObject)
		case '[':
			write(jsontext.BeginArray)
		case '"':
			end, _ := simd.PassString(rest, i)
			writeName(rest[i:end])
			i = end - 1
		}
	}
	g.e, g.n, g.skip, g.started = e, n, len(*g.unflushed), false
	return err
}

// retreat takes the guest from its last value back to the containers that are still at the same
// member, and returns their number. So the way through those is gone only once, however long it is.
func (g *guest) retreat(e *encoder) (kept int, err error) {
	kept, e.outline.Stayed = e.outline.Stayed-1, len(e.outline.Open)
	if kept <= 0 {
		g.Reset(g, marshalOptions(), e.standardOptions())
		return 0, nil
	}
	for depth := g.StackDepth(); depth > kept && err == nil; depth-- {
		closing := jsontext.EndArray
		if kind, _ := g.StackIndex(depth); kind == '{' {
			closing = jsontext.EndObject
		}
		err = g.WriteToken(closing)
	}
	*g.tokens-- // that member's value is opened again
	return kept, err
}

// Write takes what the Encoder flushes, and passes it on if the call streams.
func (g *guest) Write(text []byte) (int, error) {
	if g.e == nil {
		return len(text), nil
	}
	if g.take(text); g.e.isFull(g.n) {
		g.n = g.e.flush(g.n)
	}
	if g.n < 0 {
		return 0, errors.Unwrap(g.e.ErrPath.Err()) // the Encoder wraps it again
	}
	return len(text), nil
}

func (g *guest) take(text []byte) {
	skipped := min(g.skip, len(text))
	if text, g.skip = text[skipped:], g.skip-skipped; !g.started {
		for len(text) > 0 && (text[0] <= ' ' || text[0] == ',' || text[0] == ':') {
			text = text[1:]
		}
		g.started = len(text) > 0
	}
	if g.n >= 0 {
		g.n = g.e.write(g.n, mem.String(text))
	}
}

// errCycleV2 returns the cause in the standard error for a cycle, which is not exported.
var errCycleV2 = sync.OnceValue(func() error {
	cycle := make([]any, 1)
	cycle[0] = cycle
	return errors.Unwrap(stdv2.MarshalWrite(io.Discard, cycle))
})

// writeError wraps a writer's error as the standard library does.
func writeError(err error) error { return stdv2.MarshalWrite(failingWriter{err}, nil) }

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }
