package json

import (
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A decodePlan says how to decode into one Go type.
type decodePlan struct {
	decode decodeFunc
	typ    *mem.Type

	elem   *decodePlan // of a pointer, slice, array or map, or what a field's wrapper wraps
	length int         // of an array
	offset uintptr     // of elem behind an embedded pointer
	fields *fieldTable // of a struct
	pairs  *mem.Map    // of a map
	key    keyKind     // of a map

	keyPlan *decodePlan // of a map whose key is a plannedKey
	boxes   *anyPlans   // of an empty interface, if it has its own
	standIn *mem.Type   // if set, encoding/json gets this for typ when a value does not fit

	kind    reflect.Kind  // if that alone decides how it is decoded
	member  *kernelMember // if the kernel reads it
	entries *decodePlan   // of a map whose pairs the kernel reads

	rule      *conversion.Rule // if set, elem is the plan of its wire type
	takesNull bool             // null is decoded into the wire type and converted

	nullable       bool // null sets it to zero, and otherwise has no effect
	exposed        bool // a user's method may learn an address within it
	embedded       bool // it follows an embedded pointer, and typ is what that points to
	needsReference bool
	delegated      bool
	uniqueKeys     bool // a name that repeats must not go unnoticed

	planV2 //nolint:unused,nolintlint // only Go 1.27 builds what uses it
}

// A decodeRoot is the plan for the target of a call.
type decodeRoot struct {
	plan           *decodePlan        // of a pointer; nil for any other target
	needsReference bool               // true of some plan within it
	delegates      bool               // likewise
	refusal        error              // why it cannot go to encoding/json either
	footprint      typeinfo.Footprint // of the target
	density        mem.Density
}

// decodePlans holds the plans of one Codec.
type decodePlans struct {
	conversions conversion.Set
	delegate    adapt.Delegate // may be nil
	typeinfo.Plans[reflect.Type, decodePlan, decodeRoot]
}

// root returns the plan for the target v.
func (ps *decodePlans) root(v any) *decodeRoot { return ps.Root(v, ps.compileRoot) }

func (ps *decodePlans) compileRoot(t reflect.Type) *decodeRoot {
	if t == nil || t.Kind() != reflect.Pointer {
		return new(decodeRoot)
	}
	root := &decodeRoot{plan: ps.plan(t), footprint: typeinfo.NewFootprint(t.Elem(), isHidden, decodesItself)}
	var handedOver *decodePlan
	converts := false
	root.plan.walk(map[*decodePlan]bool{}, func(plan *decodePlan) {
		if plan.needsReference && handedOver == nil {
			handedOver = plan
		}
		converts, root.delegates = converts || ps.mayConvert(plan), root.delegates || plan.delegated
		if simd.HasJSONKernels() {
			plan.useKernel()
		}
	})
	if root.needsReference = handedOver != nil; root.needsReference && converts {
		root.refusal = referenceRefusal(t.Elem(), handedOver.typ.Reflect)
	}
	return root
}

// walk visits the plan and each one within it once.
func (plan *decodePlan) walk(seen map[*decodePlan]bool, visit func(*decodePlan)) {
	if plan == nil || seen[plan] {
		return
	}
	seen[plan] = true
	visit(plan)
	for i := 0; plan.fields != nil && i < len(plan.fields.list); i++ {
		plan.fields.list[i].plan.walk(seen, visit)
	}
	plan.elem.walk(seen, visit)
}

func (ps *decodePlans) plan(t reflect.Type) *decodePlan { return ps.Plan(t, ps.fill) }

func (ps *decodePlans) fill(plan *decodePlan, t reflect.Type) {
	kind := t.Kind()
	exposed := typeinfo.Holds(t, ps.runsMethod)
	*plan = decodePlan{typ: mem.TypeOf(t).ExposedIf(exposed), nullable: typeinfo.CanBeNil(t), exposed: exposed}
	switch {
	case ps.conversions.Has(t):
		ps.convertedPlan(plan, ps.conversions[t])
	case delegates(ps.delegate, t):
		plan.decode, plan.delegated = decodeByDelegate, true
	case t == numberType:
		plan.decode = decodeNumber
	case t == rawType:
		plan.decode = decodeRaw
	case t == timeType:
		plan.decode = decodeTime
	case kind == reflect.Pointer || kind == reflect.Interface || !decodesItself(t):
		ps.byKind(plan, t)
	case t.Name() == "":
		plan.needsReference = true
	case implements(t, true, unmarshalerFrom):
		plan.elem = &decodePlan{typ: plan.typ, nullable: plan.nullable, exposed: exposed}
		ps.byOlderMethod(plan.elem, t)
		plan.useDecoderMethod()
	default:
		ps.byOlderMethod(plan, t)
	}
}

// byOlderMethod fills the plan as if t had no UnmarshalJSONFrom.
func (ps *decodePlans) byOlderMethod(plan *decodePlan, t reflect.Type) {
	switch {
	case implements(t, true, unmarshaler):
		plan.decode = decodeByMethod
	case implements(t, true, textUnmarshaler):
		plan.decode = decodeText
		plan.nullable = plan.nullable && !v2
	default:
		ps.byKind(plan, t)
	}
}

func hasUserMethod(t reflect.Type) bool {
	return t != numberType && t != rawType && t != timeType &&
		t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface && decodesItself(t)
}

var scalarDecoders = map[reflect.Kind]decodeFunc{
	reflect.Bool: decodeBool, reflect.String: decodeString,
	reflect.Int: decodeInt[int], reflect.Uint: decodeUint[uint], reflect.Uintptr: decodeUint[uintptr],
	reflect.Int8: decodeInt[int8], reflect.Uint8: decodeUint[uint8],
	reflect.Int16: decodeInt[int16], reflect.Uint16: decodeUint[uint16],
	reflect.Int32: decodeInt[int32], reflect.Uint32: decodeUint[uint32],
	reflect.Int64: decodeInt[int64], reflect.Uint64: decodeUint[uint64],
	reflect.Float32: decodeFloat32, reflect.Float64: decodeFloat64,
}

func (ps *decodePlans) byKind(plan *decodePlan, t reflect.Type) {
	switch plan.kind = t.Kind(); plan.kind {
	case reflect.Pointer:
		plan.decode, plan.elem = decodePointer, ps.plan(t.Elem())
		plan.needsReference = t.Name() != "" && decodesItself(t.Elem())
		if pointsOnlyToPointers(t) {
			plan.decode = decodeEndless
		}
	case reflect.Interface:
		plan.decode = decodeInterface
		if t.NumMethod() == 0 {
			plan.decode = decodeAny
		}
	case reflect.Slice:
		plan.decode, plan.elem = decodeSlice, ps.plan(t.Elem())
		if ps.conversions.IsBytes(t) {
			plan.decode = decodeBytes
		} else if typeinfo.IsBytes(t) {
			plan.decode = decodeConvertedBytes
		}
	case reflect.Array:
		plan.decode, plan.elem, plan.length = decodeArray, ps.plan(t.Elem()), t.Len()
	case reflect.Map:
		if rule, _ := ps.conversions.ForKeys(t); rule != nil {
			plan.kind = reflect.Invalid
			ps.convertedPlan(plan, rule)
			return
		}
		plan.decode, plan.elem, plan.pairs = decodeMap, ps.plan(t.Elem()), mem.MapOf(t)
		plan.key = decodeKeyKind(t.Key())
		plan.needsReference = plan.key == otherKey
	case reflect.Struct:
		ps.structPlan(plan, t)
	default:
		if plan.decode = scalarDecoders[t.Kind()]; plan.decode == nil {
			plan.decode = (*decoder).unexpected
		}
	}
}

func (ps *decodePlans) structPlan(plan *decodePlan, t reflect.Type) {
	fields, ok := structFields(t, ps.conversions)
	list := make([]decodeField, len(fields))
	for i, f := range fields {
		value := ps.plan(f.Go.Type)
		if f.quoted {
			var plain bool
			value, plain = ps.quotedPlan(f.Go.Type)
			ok = ok && plain
		}
		ok = ok && (!f.stringTag || !ps.readsDecoder(f.Go.Type)) // the method can ask for that option
		hops, offset := f.Route()
		for _, hop := range slices.Backward(hops) {
			ok = ok && hop.Exported
			typ := mem.TypeOf(hop.Struct).ExposedIf(typeinfo.Holds(hop.Struct, ps.runsMethod))
			value = &decodePlan{decode: decodeEmbedded, elem: value, offset: offset, typ: typ, embedded: true}
			offset = hop.Offset
		}
		ok = ok && !f.nullInQuotes && (f.Go.IsExported() || f.Go.Type.Kind() != reflect.Pointer)
		list[i] = decodeField{plan: value, offset: offset, index: i, info: &fields[i].Field}
	}
	plan.decode, plan.fields, plan.needsReference = decodeStruct, newFieldTable(list), !ok
}

// readsDecoder reports whether t, or what it points to, is decoded by UnmarshalJSONFrom.
func (ps *decodePlans) readsDecoder(t reflect.Type) bool {
	for t.Kind() == reflect.Pointer && !pointsOnlyToPointers(t) {
		t = t.Elem()
	}
	return ps.runsMethod(t) && implements(t, true, unmarshalerFrom)
}

// quotedPlan returns the plan for a field with the string option, and whether that works
// without encoding/json.
func (ps *decodePlans) quotedPlan(t reflect.Type) (plan *decodePlan, ok bool) {
	plain := ps.plan(t)
	if inner, through := throughConversion(ps.conversions, t); through {
		quoted := *plain
		quoted.elem, ok = ps.quotedPlan(inner)
		return &quoted, ok
	}
	scalar := t
	if t.Kind() == reflect.Pointer {
		scalar = t.Elem()
	}
	return &decodePlan{decode: decodeQuoted, elem: plain, typ: quotedHolder(t)}, scalar == numberType || !decodesItself(scalar)
}

// decodeEmbedded follows an embedded pointer on the way to a field.
func decodeEmbedded(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	return plan.elem.decode(d, plan.elem, d.alloc.Pointee(plan.typ, p).Add(plan.offset), i, depthLeft)
}

func decodePointer(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if c := jsonwire.Peek(d.src, i); c == 'n' || c <= ' ' {
		return d.unexpected(plan, p, i, depthLeft)
	}
	return plan.elem.decode(d, plan.elem, d.alloc.Pointee(plan.elem.typ, p), i, depthLeft)
}

// pointsOnlyToPointers is true of a type such as P in: type P *P.
func pointsOnlyToPointers(t reflect.Type) bool {
	for seen := map[reflect.Type]bool{}; !seen[t]; t = t.Elem() {
		if seen[t] = true; t.Kind() != reflect.Pointer {
			return false
		}
	}
	return true
}

func decodeEndless(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if i = jsonwire.SkipSpace(d.src, i); jsonwire.Peek(d.src, i) == 'n' {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if !d.check() {
		return failed
	}
	return d.record(errPointerCycle, true, i)
}
