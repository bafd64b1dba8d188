package json

import (
	"cmp"
	"errors"
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// tooDeep returns the error for nesting past a MaxDepth that the user has set.
// At the default it returns nil, since that is a syntax error to encoding/json.
func (c *Codec) tooDeep() error {
	if c.config.MaxDepth == fault.MaxDepth {
		return nil
	}
	return &LimitError{Format: "json", Limit: "MaxDepth", Max: c.config.MaxDepth}
}

// syntaxError returns the error for malformed data, which never reaches v.
func (c *Codec) syntaxError(data []byte, v any) error {
	if err := c.depthLimit(data); err != nil {
		return err
	}
	return referenceUnmarshal(data, v, &Config{})
}

// depthLimit returns the error for data that nests past a MaxDepth that the user set.
func (c *Codec) depthLimit(data []byte) error {
	if err := c.tooDeep(); err != nil {
		k := simd.Skipper{MaxDepth: c.config.MaxDepth}
		if k.Run(mem.String(data), true) == simd.TooDeep {
			return err
		}
	}
	return nil
}

// typeError gives encoding/json a value that its plan does not take.
func (d *decoder) typeError(plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if d.inV2() {
		return decodeByReference(d, plan, p, i, depthLeft)
	}
	end := d.skip(i, depthLeft)
	if end < 0 || d.inQuotes {
		return failed
	}
	text := d.src[i:end]
	if c := text[0]; c == '[' || c == '{' { // its kind is at fault, whatever is in it
		text = string([]byte{c, c + ('}' - '{')})
	}
	first := d.err == nil
	end = d.handOver(text, cmp.Or(plan.standIn, plan.typ), p, handover{origin: i, at: i, end: end})
	if typeErr, ok := errors.AsType[*UnmarshalTypeError](d.err); ok && first && plan.standIn != nil {
		typeErr.Type = plan.typ.Reflect
	}
	return end
}

// A handover says where in the input a text belongs that is passed to encoding/json.
type handover struct {
	origin  int    // the offset in the input of the start of the text
	at, end int    // the start of the value in the input, and where decoding continues
	wrapper string // the step that the text adds to a path, if any
}

// handOver lets encoding/json decode text into the value at p, and restates its
// error in terms of the whole input.
func (d *decoder) handOver(text string, t *mem.Type, p mem.Pointer, h handover) int {
	if !d.check() {
		return failed
	}
	pointer := t.Pointer(p)
	stops, err := referenceValue(text, pointer, &d.config)
	typeErr, ok := err.(*UnmarshalTypeError) //nolint:errorlint // encoding/json does not unwrap either
	// In encoding/json v2, an error that does not name the array around the value came from
	// a method, and stays as it is. Locating an error reads all the input before it, so it
	// is done only for an error that the call may return.
	if ok && (!v2 || typeErr.Struct == "" && strings.HasPrefix(typeErr.Field, "0")) && (stops || d.err == nil && !d.errSetAside) {
		typeErr.Offset += int64(h.origin - len("["))
		if v2 {
			d.locateV2(typeErr, h.at, strings.TrimPrefix(typeErr.Field[len("0"):], h.wrapper))
		} else {
			typeErr.Field = strings.TrimPrefix(typeErr.Field, strings.TrimPrefix(h.wrapper, "."))
			d.locateHandedOver(typeErr, h.at, reflect.TypeOf(pointer))
		}
	}
	return d.record(err, stops, h.end)
}

// methodFailed records the error of a user's method for the value of type t from i to end.
func (d *decoder) methodFailed(stub any, t *mem.Type, cause error, i, end int) int {
	if d.inV2() {
		return d.methodFailedV2(stub, t, i)
	}
	stops, err := referenceValue(`""`, stub, &d.config)
	if typeErr, ok := err.(*UnmarshalTypeError); ok { //nolint:errorlint // encoding/json does not unwrap either
		if !v2 {
			d.locate(typeErr, i)
		} else if err != cause && typeErr.Field != "" { //nolint:errorlint // whether encoding/json made a new one
			typeErr.Struct = d.root.plan.elem.typ.Reflect.Name()
		}
	}
	return d.record(err, stops, end)
}

// record keeps the first error, or the one that stops the call.
func (d *decoder) record(err error, stops bool, end int) int {
	if stops {
		d.err, d.stopped = err, true
		return failed
	}
	if d.err == nil {
		d.err = err
	}
	return end
}
