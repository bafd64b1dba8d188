package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodePlan says how to encode one Go type.
type encodePlan struct {
	encode encodeFunc
	typ    *mem.Type

	elem   *encodePlan    // of a pointer, slice, array or map, or what the string option wraps
	length int            // of an array
	fields []*encodeField // of a struct
	pairs  *mem.Map       // of a map
	key    keyKind        // of a map

	ifNil      string // what a nil slice or map is written as, if not as null
	unsorted   bool   // the keys of a map may come in any order
	distinct   bool   // two keys of a map with the same text are an error
	checksKeys bool   // a map with a key that is not UTF-8 is for the standard library
	inPlace    bool   // the standard library writes it, as [encodeInPlace] describes

	rule    *conversion.Rule // if set, elem is the plan of its wire type
	exposed bool             // a user's method may learn an address within that

	op      simd.StepOp      // what the kernel may do in place of encode
	program *simd.EncodeStep // set once the kernel needs it
	entry   *simd.EncodeStep // the program for a pair of a map
	loop    encodeFunc       // the version in Go, if encode calls the kernel

	addressable bool
	traits      traits // of this plan alone
}

// traits are what a call must know of a type before it starts on a value.
type traits uint8

const (
	callsMethods traits = 1 << iota
	needsReference
	mayConvert // it is converted or delegated, or an interface that may hold what is
)

// An encodeRoot is the plan for a value in an interface.
type encodeRoot struct {
	plan   *encodePlan
	traits traits // of all plans within it
	hint   marshal.Hint
}

// encodePlans holds the plans of one Codec for one style.
type encodePlans struct {
	style       *style
	conversions conversion.Set
	delegate    adapt.Delegate // may be nil

	// dialect, if set, fills a plan by the rules of json/v2.
	dialect func(plan *encodePlan, t reflect.Type)
	typeinfo.Plans[encodeKey, encodePlan, encodeRoot]
}

// A type has two plans, since encoding/json calls a method with a pointer
// receiver only on an addressable value.
type encodeKey struct {
	t           reflect.Type
	addressable bool
}

func (ps *encodePlans) compileRoot(t reflect.Type) *encodeRoot {
	root := &encodeRoot{plan: ps.plan(t, false)}
	var handedOver *encodePlan
	root.plan.walk(map[*encodePlan]bool{}, func(plan *encodePlan) {
		if root.traits |= plan.traits; plan.traits&needsReference != 0 {
			handedOver = plan
		}
		if simd.HasJSONKernels() {
			plan.useSteps()
		}
	})
	if handedOver != nil && root.traits&mayConvert != 0 {
		return &encodeRoot{plan: refusalPlan(root.plan.typ, referenceRefusal(t, handedOver.typ.Reflect))}
	}
	root.planDirect()
	return root
}

// walk visits the plan and each one within it once.
func (plan *encodePlan) walk(seen map[*encodePlan]bool, visit func(*encodePlan)) {
	if plan == nil || seen[plan] {
		return
	}
	seen[plan] = true
	visit(plan)
	plan.elem.walk(seen, visit)
	for _, f := range plan.fields {
		f.plan.walk(seen, visit)
	}
}

func (ps *encodePlans) plan(t reflect.Type, addressable bool) *encodePlan {
	return ps.Plan(encodeKey{t, addressable}, ps.fill)
}

func (ps *encodePlans) fill(plan *encodePlan, key encodeKey) {
	t, addressable := key.t, key.addressable
	plan.typ, plan.addressable = mem.TypeOf(t), addressable
	switch {
	case ps.dialect != nil:
		ps.dialect(plan, t)
	case ps.conversions.Has(t):
		ps.convertedPlan(plan, ps.conversions[t])
	case delegates(ps.delegate, t):
		plan.encode, plan.traits = encodeByDelegate, callsMethods|mayConvert
	case t == numberType:
		plan.encode = encodeNumber
	case t == rawType:
		plan.encode = encodeRaw
	case t == timeType:
		plan.encode = encodeTime
	case t.Kind() == reflect.Pointer || !encodesItself(t, addressable):
		ps.byKind(plan, t)
	case t.Kind() == reflect.Interface:
		plan.traits = needsReference
	case implements(t, addressable, marshalerTo):
		// The method may have the standard library write values that are not its own to write.
		if plan.traits = needsReference; ps.conversions == nil && ps.delegate == nil && canEncodeInPlace() {
			plan.handOver()
		}
	case implements(t, addressable, marshaler):
		plan.encode, plan.traits = encodeByMethod, callsMethods
	default:
		plan.encode, plan.traits = encodeText, callsMethods
	}
	if t.Kind() == reflect.Interface && ps.conversions != nil {
		plan.traits |= mayConvert | callsMethods // so encoding/json never starts over on the whole
	} else if t.Kind() == reflect.Interface && ps.delegate != nil {
		plan.traits |= callsMethods // likewise
	}
	if plan.isMostlyInPlace() {
		plan.handOver()
	}
}

var scalarEncoders = map[reflect.Kind]encodeFunc{
	reflect.Bool: encodeBool, reflect.String: encodeString,
	reflect.Int: intEncoder[int](), reflect.Uint: uintEncoder[uint](), reflect.Uintptr: uintEncoder[uintptr](),
	reflect.Int8: intEncoder[int8](), reflect.Uint8: uintEncoder[uint8](),
	reflect.Int16: intEncoder[int16](), reflect.Uint16: uintEncoder[uint16](),
	reflect.Int32: intEncoder[int32](), reflect.Uint32: uintEncoder[uint32](),
	reflect.Int64: intEncoder[int64](), reflect.Uint64: uintEncoder[uint64](),
	reflect.Float32: encodeFloat32, reflect.Float64: encodeFloat64,
}

func (ps *encodePlans) byKind(plan *encodePlan, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		plan.encode, plan.op, plan.elem = encodePointer, simd.StepPointer, ps.plan(t.Elem(), true)
		switch kind := t.Elem().Kind(); {
		case v2 && (kind == reflect.Pointer || kind == reflect.Interface):
			plan.encode, plan.op = encodeHop, simd.StepNullable
		case !v2 && encodesItself(t, false) && plan.elem.rule == nil:
			plan.encode, plan.op = encodePointerByMethod, simd.StepNullable
		}
	case reflect.Interface:
		plan.encode, plan.op = encodeInterface, simd.StepNullable
		if t.NumMethod() == 0 {
			plan.encode = encodeAny
			if ps.conversions == nil {
				plan.op = simd.StepAny
			}
		}
	case reflect.Slice:
		plan.encode, plan.op, plan.elem = encodeSlice, simd.StepSlice, ps.plan(t.Elem(), true)
		if ps.conversions.IsBytes(t) && !encodesItself(t.Elem(), true) {
			plan.encode, plan.op = encodeBytes, simd.StepNullable
		}
	case reflect.Array:
		plan.encode, plan.elem, plan.length = encodeArray, ps.plan(t.Elem(), plan.addressable), t.Len()
		if t.Len() > 0 {
			plan.op = simd.StepArray
		}
	case reflect.Map:
		if rule, _ := ps.conversions.ForKeys(t); rule != nil {
			ps.convertedPlan(plan, rule)
			return
		}
		plan.encode, plan.elem, plan.pairs = encodeMap, ps.plan(t.Elem(), false), mem.MapOf(t)
		plan.op, plan.key = simd.StepNullable, encodeKeyKind(t.Key())
		plan.traits = map[keyKind]traits{textKey: callsMethods, otherKey: needsReference}[plan.key]
	case reflect.Struct:
		ps.structPlan(plan, t)
	default:
		if plan.encode, plan.op = scalarEncoders[t.Kind()], scalarOps[t.Kind()]; plan.encode == nil {
			plan.encode = encodeError
		}
	}
}

func (ps *encodePlans) structPlan(plan *encodePlan, t reflect.Type) {
	fields, ok := structFields(t, ps.conversions)
	for _, f := range fields {
		hops, _ := f.Route()
		addressable := plan.addressable || len(hops) > 0
		out := &encodeField{plan: ps.plan(f.Go.Type, addressable), key: keys.NewEncoded(ps.style.quote(f.Name) + ":")}
		if f.quoted {
			out.plan = ps.quotedPlan(f.Go.Type, addressable)
		}
		var isZero typeinfo.Test
		if f.omitZero {
			if isZero = typeinfo.IsZero(f.Go.Type, addressable); typeinfo.HasIsZero(f.Go.Type) {
				plan.traits |= callsMethods
			}
		}
		if f.stringTag && out.plan.inPlace { // a method may ask for that option
			ok = false
		}
		out.Source = f.Source(f.omitEmpty, isZero, v2)
		out.chooseTest(f.Go.Type, !f.omitZero && len(hops) == 0)
		plan.fields = append(plan.fields, out)
	}
	if plan.encode, plan.op = encodeStruct, structOp; !ok {
		plan.traits |= needsReference
	}
}

// quotedPlan returns the plan for a field with the string option.
func (ps *encodePlans) quotedPlan(t reflect.Type, addressable bool) *encodePlan {
	plain := ps.plan(t, addressable)
	quoted := *plain
	quoted.op, quoted.program = simd.StepOther, nil
	switch {
	case plain.rule != nil:
		quoted.elem = ps.quotedPlan(plain.rule.WireType.Reflect, true)
	case t.Kind() == reflect.Pointer:
		quoted.elem = ps.quotedPlan(t.Elem(), true)
	case t == numberType || !encodesItself(t, addressable):
		quoted.encode, quoted.elem = encodeQuoted, plain
	}
	return &quoted
}
