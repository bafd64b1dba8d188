package infer

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
)

const (
	maxFields      = 1000    // an object with more keys is a map
	maxTotalFields = 100_000 // past this, nested objects with new keys stay raw
	maxEnumValues  = 8
)

// traits records which things have been seen at least once.
type traits uint32

const (
	sawNull traits = 1 << iota
	sawBool
	sawNumber
	sawString
	sawArray
	sawObject
	sawEmpty    // "", [] or {}, which omitempty drops
	sawFraction // or an exponent, or -0
	sawNegative
	sawPastInt64
	sawPastUint64
	sawInexact  // a number that float64 cannot hold, here or further down
	sawNonTime  // a string that time.Time would change in some format
	sawUndated  // a string that is not a time at all
	sawFreeText // strings too many or too long for an enum
	sawOverflow // more than maxTotalFields allows

	kinds = sawBool | sawNumber | sawString | sawArray | sawObject
)

// A value sums up everything seen at one position.
type value struct {
	traits
	nulls    int
	strings  int
	distinct []string
	elem     *value
	obj      *object
}

func (t traits) has(some traits) bool { return t&some != 0 }

// mixed reports whether more than one kind of value has been seen.
func (t traits) mixed() bool { return bits.OnesCount32(uint32(t&kinds)) > 1 }

// object returns the objects seen at v, wherever they have been merged to.
func (v *value) object() *object {
	for v.obj != nil && v.obj.mergedInto != nil {
		v.obj = v.obj.mergedInto
	}
	return v.obj
}

type form uint8

const (
	undecided form = iota
	asMap
	asStruct
)

// An object has fields, or once it is a map, one entry for all its values.
type object struct {
	form       form
	count      int
	fields     []*field
	byKey      map[string]*field
	entry      *value
	mergedInto *object
	was        *schema.Struct // its type in an earlier schema
}

type field struct {
	value
	key      string
	count    int // objects that had the key
	lastSeen int // the latest of them, so that a repeated key counts once
}

func (o *object) add(f *field) {
	o.fields = append(o.fields, f)
	o.byKey[f.key] = f
}

type observer struct{ fields int }

// value adds the next value to v and returns sawInexact if it applies.
func (ob *observer) value(c *jsonwalk.Cursor, v *value, rules []*rule, depth int) traits {
	switch c.Kind() {
	case jsonwalk.Null:
		c.Value()
		v.traits |= sawNull
		v.nulls++
	case jsonwalk.Bool:
		c.Value()
		v.traits |= sawBool
	case jsonwalk.Number:
		v.traits |= numberTraits(c.Value())
	case jsonwalk.String:
		v.addString(c.Value())
	case jsonwalk.Array:
		if v.elem == nil {
			v.elem = new(value)
		}
		empty, inner := sawEmpty, follow(rules, depth, jsonwalk.Element)
		for range c.Elements() {
			v.traits |= ob.value(c, v.elem, inner, depth+1)
			empty = 0
		}
		v.traits |= sawArray | empty
	case jsonwalk.Object:
		ob.object(c, v, rules, depth)
	}
	return v.traits & sawInexact
}

func (ob *observer) object(c *jsonwalk.Cursor, v *value, rules []*rule, depth int) {
	if v.obj == nil {
		v.obj = &object{byKey: map[string]*field{}}
	}
	o := v.obj
	o.count++
	for _, r := range rules {
		if len(r.steps) == depth {
			r.matched = true
			if r.form == asMap {
				o.becomeMap()
			} else if o.form == undecided {
				o.form = asStruct
			}
		}
	}
	empty := sawEmpty
	for key := range c.Members() {
		empty = 0
		var inner []*rule
		if len(rules) > 0 {
			inner = follow(rules, depth, jsonwalk.KeyStep(string(key)))
		}
		if member := ob.member(o, key, depth); member != nil {
			v.traits |= ob.value(c, member, inner, depth+1)
		} else {
			c.Value()
			v.traits |= sawOverflow | sawInexact
		}
	}
	v.traits |= sawObject | empty
}

// member returns the position of a key's value, or nil if there are too many fields.
func (ob *observer) member(o *object, key []byte, depth int) *value {
	f := o.byKey[string(key)]
	if f == nil && o.form == undecided && (len(o.fields) == maxFields || len(o.fields) == maxFields/10 && o.keyedByData()) {
		for _, f := range o.fields {
			ob.fields -= 1 + f.fieldsBelow()
		}
		o.becomeMap()
		ob.fields += o.entry.fieldsBelow()
	}
	if o.form == asMap {
		return o.entry
	}
	if f == nil {
		if ob.fields >= maxTotalFields && depth > 0 {
			return nil
		}
		ob.fields++
		f = &field{key: string(key)}
		o.add(f)
	}
	if f.lastSeen != o.count {
		f.lastSeen = o.count
		f.count++
	}
	return &f.value
}

func (v *value) fieldsBelow() (n int) {
	if v == nil {
		return 0
	}
	if o := v.object(); o != nil {
		n = len(o.fields) + o.entry.fieldsBelow()
		for _, f := range o.fields {
			n += f.fieldsBelow()
		}
	}
	return n + v.elem.fieldsBelow()
}

func numberTraits(text []byte) traits {
	t := sawNumber
	if text[0] == '-' {
		t |= sawNegative
	}
	if bytes.ContainsAny(text, ".eE") || string(text) == "-0" {
		t |= sawFraction
	}
	if len(text) <= 15 && !bytes.ContainsAny(text, "eE") { // float64 holds any 15 digits
		return t
	}
	if t.has(sawFraction) {
		f, err := strconv.ParseFloat(string(text), 64)
		if err != nil || !jsonwalk.SameNumber(text, strconv.AppendFloat(nil, f, 'e', -1, 64)) {
			t |= sawInexact
		}
		return t
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	if n > 1<<53 || n < -1<<53 {
		t |= sawInexact
	}
	if err != nil {
		t |= sawPastInt64
		if _, err := strconv.ParseUint(string(text), 10, 64); err != nil {
			t |= sawPastUint64
		}
	}
	return t
}

func (v *value) addString(quoted []byte) {
	v.traits |= sawString
	v.strings++
	if len(quoted) == len(`""`) {
		v.traits |= sawEmpty
	}
	if !v.has(sawUndated) {
		v.traits |= timeTraits(quoted)
	}
	if !v.has(sawFreeText) {
		v.addDistinct(string(jsonwalk.Unquote(quoted)))
	}
}

func (v *value) addDistinct(s string) {
	switch {
	case slices.Contains(v.distinct, s):
	case len(v.distinct) == maxEnumValues || len(s) > 24:
		v.traits |= sawFreeText
	default:
		v.distinct = append(v.distinct, s)
	}
}

func timeTraits(quoted []byte) traits {
	var t time.Time
	if t.UnmarshalJSON(quoted) != nil {
		return sawUndated | sawNonTime
	}
	if schema.IsTime(jsonwalk.Unquote(quoted)) {
		return 0
	}
	return sawNonTime
}
