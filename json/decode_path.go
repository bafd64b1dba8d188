package json

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
)

// The path of a value is found only after an error, from its offset, so that
// success pays nothing for it.

// locateV2 gives err the path of the value at an offset, and then rest: all
// keys and indexes from the root, as encoding/json v2 names a place.
func (d *decoder) locateV2(err *UnmarshalTypeError, at int, rest string) {
	var path strings.Builder
	escaper := strings.NewReplacer("~", "~0", "/", "~1")
	for _, s := range d.stepsTo(at) {
		path.WriteString("." + escaper.Replace(s.name))
	}
	var within bool
	if err.Field, within = strings.CutPrefix(path.String()+rest, "."); within {
		err.Struct = d.root.plan.elem.typ.Reflect.Name()
	}
}

// locate puts the struct fields that lead to an offset before the Field of err,
// as encoding/json v1 names a place. It returns the plan of the value there.
func (d *decoder) locate(err *UnmarshalTypeError, at int) *decodePlan {
	path, plan := d.fieldPath(d.stepsTo(at), err)
	if err.Field != "" {
		path = append(path, err.Field)
	}
	err.Field = strings.Join(path, ".")
	return plan
}

// locateHandedOver is locate for encoding/json's error about a value, to which it
// was given a pointer.
func (d *decoder) locateHandedOver(err *UnmarshalTypeError, at int, pointer reflect.Type) {
	inner := err.Struct
	within := err.Field != ""
	declared := d.locate(err, at)
	if within {
		err.Struct = inner
	} else if err.Type == pointer && declared != nil { // for a type with UnmarshalText, it names the variable's type
		err.Type = declared.typ.Reflect
	}
}

// A step is a key or an index on the way from the root to a value.
type step struct {
	container int // the offset of the object or array
	name      string
	index     int
	keyed     bool // it is within an object
}

// stepsTo returns the path to the value, or the key, at an offset of valid input. If a
// user's method has written over its argument, that is a guess.
func (d *decoder) stepsTo(at int) []step {
	var steps []step
	s := d.src
	for i := 0; i <= at; i++ {
		last := len(steps) - 1
		switch c := s[i]; {
		case c == '"':
			text, end := d.text.Unquote(d.src, i)
			if end < 0 {
				end = i + 2 + strings.IndexByte(s[i+1:], '"')
			}
			if jsonwire.Peek(s, jsonwire.SkipSpace(s, end)) == ':' && last >= 0 {
				steps[last].name = strings.Clone(text)
			}
			i = end - 1
		case i == at:
		case c == '{' || c == '[':
			steps = append(steps, step{container: i, keyed: c == '{'})
		case last < 0:
		case c == '}' || c == ']':
			steps = steps[:last]
		case c == ',':
			steps[last].index++
		}
	}
	for i := range steps {
		if !steps[i].keyed {
			steps[i].name = strconv.Itoa(steps[i].index)
		}
	}
	return steps
}

// fieldPath returns the struct fields along the steps, as encoding/json v1 names them, and
// the plan at their end. It sets the Struct of err.
func (d *decoder) fieldPath(steps []step, err *UnmarshalTypeError) (path []string, plan *decodePlan) {
	plan, indirections := d.root.plan, d.indirections
	for _, s := range steps {
		for ; len(indirections) > 0 && indirections[0].at <= s.container; indirections = indirections[1:] {
			plan = indirections[0].plan
		}
		for plan != nil && (plan.typ.Reflect.Kind() == reflect.Pointer || plan.rule != nil) {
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
		if f == nil {
			return path, nil
		}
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
