package guard

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/msgpack"
)

// A walker makes one skip a value.
type walker struct {
	*Guard
	call
	decoded   bool
	undecided bool
	depth     int
}

// A call is what a check knows of the pass.
type call struct {
	pass      Pass
	mayChange bool // a check may change the current value
	spent     int  // of the bytes that checks may work through
	limit     int
}

func (c *call) spend(n int) error {
	if c.spent += n; c.spent > c.limit || c.spent < 0 {
		return &fault.LimitError{Format: "httpcodec", Limit: "MaxMemory", Max: c.limit}
	}
	return nil
}

// A place says what is known of where a value lies.
type place uint8

const (
	copied   place = 1 << iota // in a map or an interface, so that a change to it would be lost
	explicit                   // behind a pointer or as a key, where zero does not mean absent
)

var (
	errTooDeep   = errors.New("it nests more than 10,000 deep, or forms a cycle")
	errExtension = errors.New("JSON has no extensions")
)

func (g *Guard) walk(v any, pass Pass, decoded bool) (undecided bool, err error) {
	if v == nil || !g.root(v).node.walks[pass] {
		return false, g.Type(v)
	}
	w := walker{Guard: g, call: call{pass: pass, limit: g.MaxMemory}, decoded: decoded}
	err = w.dynamic(v)
	return w.undecided, err
}

// dynamic walks a value that an interface holds.
func (w *walker) dynamic(v any) error {
	switch v.(type) {
	case nil, bool, int, int64:
		return nil
	case msgpack.Ext:
		if w.pass == Request {
			return w.refusal(reflect.TypeOf(v), "", errExtension.Error())
		}
	}
	r := w.root(v)
	if r.unsafe != nil || !r.node.walks[w.pass] {
		return r.unsafe
	}
	value := reflect.ValueOf(v)
	if r.node.needsAddress(w.pass) {
		value = reflect.New(r.node.typ).Elem()
		value.Set(reflect.ValueOf(v))
	}
	return w.value(r.node, value, copied)
}

// needsAddress is false for the most common contents of an interface, which then need no copy.
func (n *node) needsAddress(pass Pass) bool {
	if kind := n.typ.Kind(); kind == reflect.Struct || kind == reflect.Array {
		return true
	}
	return n.checks[pass] != nil && n.typ.PkgPath() != ""
}

// value requires that the node leads to a check.
func (w *walker) value(n *node, v reflect.Value, at place) error {
	if check := n.checks[w.pass]; check != nil && (!n.zeroIsAbsent || at&explicit != 0 && w.pass != Outgoing || !v.IsZero()) {
		if !v.CanInterface() { // an embedded type that is not exported
			v = reflect.NewAt(n.typ, v.Addr().UnsafePointer()).Elem()
		}
		w.mayChange = w.decoded && at&copied == 0
		if err := check(v, &w.call); err != nil {
			if limit, ok := errors.AsType[*fault.LimitError](err); ok {
				return limit
			}
			w.undecided = errors.Is(err, errUndecided)
			return w.refusal(n.typ, "", err.Error())
		}
	}
	if n.fields == nil && n.elem == nil && n.same == nil && n.typ.Kind() != reflect.Interface {
		return nil
	}
	if w.depth++; w.depth > 4*fault.MaxDepth {
		return &fault.UnsupportedValueError{Format: w.Format, Err: errTooDeep}
	}
	err := w.within(n, v, at&copied)
	w.depth--
	return err
}

func (w *walker) within(n *node, v reflect.Value, at place) error {
	switch kind := v.Kind(); {
	case n.same != nil:
		if n.same.walks[w.pass] {
			return w.value(n.same, v, at)
		}
	case kind == reflect.Struct:
		return w.fields(n, v, at)
	case kind == reflect.Interface:
		return w.dynamic(v.Interface())
	case kind == reflect.Map:
		return w.entries(n, v)
	case !n.elem.walks[w.pass]:
	case kind == reflect.Pointer:
		if !v.IsNil() && w.depth == 1 { // the body itself
			return w.value(n.elem, v.Elem(), 0)
		} else if !v.IsNil() {
			return w.value(n.elem, v.Elem(), explicit)
		}
	default:
		if kind == reflect.Slice {
			at = 0
		}
		for i := range v.Len() {
			if err := w.value(n.elem, v.Index(i), at); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *walker) fields(n *node, v reflect.Value, at place) error {
	for _, e := range n.fields {
		if !e.node.walks[w.pass] {
			continue
		}
		field, missing := v.FieldByIndexErr(e.index)
		if missing != nil { // an embedded pointer is nil
			continue
		}
		if err := w.value(e.node, field, at); err != nil {
			if unsafe, ok := errors.AsType[*fault.UnsupportedTypeError](err); ok && unsafe.Field == "" {
				return w.refusal(unsafe.Type, e.name, unsafe.Reason)
			}
			return err
		}
	}
	return nil
}

func (w *walker) entries(n *node, v reflect.Value) (err error) {
	if v.Len() == 0 {
		return nil
	}
	key, elem := reflect.New(n.key.typ).Elem(), reflect.New(n.elem.typ).Elem()
	for entry := v.MapRange(); err == nil && entry.Next(); {
		if n.key.walks[w.pass] {
			key.SetIterKey(entry)
			err = w.value(n.key, key, copied|explicit)
		}
		if err == nil && n.elem.walks[w.pass] {
			elem.SetIterValue(entry)
			err = w.value(n.elem, elem, copied)
		}
	}
	return err
}
