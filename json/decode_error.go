package json

import (
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/limit"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func (c *Codec) sizeError() error {
	return &LimitError{Format: "json", Limit: "MaxSize", Max: c.config.MaxSize}
}

// tooDeep returns the error for nesting past a MaxDepth that the user has set.
// At the default it returns nil, since that is a syntax error to the referee.
func (c *Codec) tooDeep() error {
	if c.config.MaxDepth == limit.MaxDepth {
		return nil
	}
	return &LimitError{Format: "json", Limit: "MaxDepth", Max: c.config.MaxDepth}
}

// syntaxError returns the error for malformed data, which never reaches v.
func (c *Codec) syntaxError(data []byte, v any) error {
	if err := c.tooDeep(); err != nil {
		k := simd.Skipper{MaxDepth: c.config.MaxDepth}
		if k.Run(mem.String(data), true) == simd.TooDeep {
			return err
		}
	}
	return refereeUnmarshal(data, v, &Config{})
}

// misfit gives the referee a value that its plan does not take.
func (d *decoder) misfit(plan *decodePlan, p unsafe.Pointer, i, room int) int {
	end := skipValue(d, nil, nil, i, room)
	if end < 0 || d.inQuotes {
		return failed
	}
	return d.handOver(d.src[i:end], plan.typ, p, handover{origin: i, at: i, end: end})
}

// A handover places a text for the referee within the input.
type handover struct {
	origin  int    // the offset that the start of the text stands for
	at, end int    // the start of the value that it stands for, and where to go on
	wrapper string // a key around that value, if the text adds one
}

// handOver lets the referee decode text into the value at p, and restates its
// error in terms of the whole input.
func (d *decoder) handOver(text string, t *mem.Type, p unsafe.Pointer, h handover) int {
	if !d.check() {
		return failed
	}
	pointer := t.Pointer(p)
	stops, err := refereeValue(text, pointer, &d.config)
	misfit, ok := err.(*UnmarshalTypeError) //nolint:errorlint // the referee does not unwrap either
	// An error without an offset came from a method, and is not given one.
	if ok && misfit.Offset > 0 && (stops || d.err == nil) {
		misfit.Offset += int64(h.origin - len("["))
		if v2 {
			misfit.Field = trimStep(misfit.Field, "0")
		} else if misfit.Type == reflect.TypeOf(pointer) {
			// For a type that takes text, the error names the variable's declared type.
			_, declared := d.fieldPath(d.stepsTo(h.at), new(UnmarshalTypeError))
			misfit.Type = declared.typ.Reflect
		}
		misfit.Field = trimStep(misfit.Field, h.wrapper)
		inner := misfit.Struct
		if d.locate(misfit, h.at); !v2 && inner != "" {
			misfit.Struct = inner
		}
	}
	return d.record(err, stops, h.end)
}

func trimStep(path, step string) string {
	if step == "" {
		return path
	}
	return strings.TrimPrefix(strings.TrimPrefix(path, step), ".")
}

// methodFailed records the error of a user's method for the value from i to end.
func (d *decoder) methodFailed(standIn any, cause error, i, end int) int {
	stops, err := refereeValue(`""`, standIn, &d.config)
	if misfit, ok := err.(*UnmarshalTypeError); ok { //nolint:errorlint // the referee does not unwrap either
		if !v2 {
			d.locate(misfit, i)
		} else if err != cause && misfit.Field != "" { //nolint:errorlint // whether the referee made a new one
			misfit.Struct = d.rootPlan.elem.typ.Reflect.Name()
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

// locate puts the path of the value at an offset before the Field of err. The
// path is found only now, so that success pays nothing for it.
func (d *decoder) locate(err *UnmarshalTypeError, at int) {
	var path []string
	if steps := d.stepsTo(at); v2 {
		escaper := strings.NewReplacer("~", "~0", "/", "~1")
		for _, s := range steps {
			path = append(path, escaper.Replace(s.name))
		}
		if len(path) > 0 || err.Field != "" {
			err.Struct = d.rootPlan.elem.typ.Reflect.Name()
		}
	} else {
		path, _ = d.fieldPath(steps, err)
	}
	if err.Field != "" {
		path = append(path, err.Field)
	}
	err.Field = strings.Join(path, ".")
}

// A step is a key or an index on the way from the root to a value.
type step struct {
	container int // the offset of the object or array
	name      string
	index     int
}

// stepsTo returns the way to the value, or the key, at an offset of valid input.
func (d *decoder) stepsTo(at int) []step {
	var steps []step
	s := d.src
	for i := 0; i <= at; i++ {
		last := len(steps) - 1
		switch c := s[i]; {
		case c == '"':
			text, end := d.unquote(i)
			if peek(s, skipSpace(s, end)) == ':' && last >= 0 {
				steps[last].name = strings.Clone(text)
			}
			i = end - 1
		case i == at:
		case c == '{' || c == '[':
			steps = append(steps, step{container: i})
		case c == '}' || c == ']':
			steps = steps[:last]
		case c == ',':
			steps[last].index++
		}
	}
	for i := range steps {
		if s[steps[i].container] == '[' {
			steps[i].name = strconv.Itoa(steps[i].index)
		}
	}
	return steps
}

// fieldPath returns the struct fields along the steps, as the first version of
// encoding/json names them, and the plan at their end. It sets the Struct of err.
func (d *decoder) fieldPath(steps []step, err *UnmarshalTypeError) (path []string, plan *decodePlan) {
	plan, detours := d.rootPlan, d.detours
	for _, s := range steps {
		for ; len(detours) > 0 && detours[0].at <= s.container; detours = detours[1:] {
			plan = detours[0].plan
		}
		for plan != nil && plan.typ.Reflect.Kind() == reflect.Pointer {
			plan = plan.elem
		}
		if plan == nil {
			continue // within an empty interface
		}
		if plan.fields == nil {
			plan = plan.elem
			continue
		}
		f := plan.fields.lookup(s.name)
		err.Struct = plan.typ.Reflect.Name()
		for plan = f.plan; plan.embedded; {
			plan = plan.elem
		}
		for _, outer := range f.info.Within {
			path = append(path, outer.Name)
		}
		path = append(path, f.info.Name)
	}
	return path, plan
}
