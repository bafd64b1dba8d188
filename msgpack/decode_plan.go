package msgpack

import (
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A decodePlan says how to decode into one Go type.
type decodePlan struct {
	decode  decodeFunc
	typ     *mem.Type
	op      op
	element decodeField // a value of the type in an array, for decoder.scalars

	elem   *decodePlan             // of a pointer, slice, array or map, or behind an embedded pointer
	length int                     // of an array
	offset uintptr                 // of elem behind an embedded pointer
	fields []decodeField           // of a struct, in the order of its array
	first  *decodeField            // of those
	byKey  keyTable                // of a struct
	byName map[string]*decodeField // of a struct
	pairs  *mem.Map                // of a map
	key    *decodePlan             // of a map

	footprint    typeinfo.Footprint // what nil clears
	nullByMethod bool               // nil calls UnmarshalJSON instead
	hops         []typeinfo.Hop     // to the receiver of a promoted method
	emptyIsNull  func() bool        // by its binary method

	method    *method
	forText   *method // for a str, if the type has that as well as a binary method
	extension *extension
	rule      *conversion.Rule // if set, elem is the plan of its wire type
	refusal   string
	exposed   bool
	isStruct  bool // decode is decodeStruct
	ofStrings bool // it is a map whose keys and values decodeString takes
}

// A decodeRoot is the plan for the target of a call.
type decodeRoot struct {
	plan    *decodePlan // of what it points to; nil if it is no pointer
	density mem.Density
}

// decodePlans holds the plans of one Codec.
type decodePlans struct {
	codec *Codec
	typeinfo.Plans[reflect.Type, decodePlan, decodeRoot]
}

// root returns the plan for the target v.
func (ps *decodePlans) root(v any) *decodeRoot { return ps.Root(v, ps.compileRoot) }

func (ps *decodePlans) compileRoot(t reflect.Type) *decodeRoot {
	if t == nil || t.Kind() != reflect.Pointer {
		return new(decodeRoot)
	}
	return &decodeRoot{plan: ps.plan(t.Elem())}
}

var knownDecoders = map[reflect.Type]decodeFunc{
	errorType: decodeError, extType: decodeExt, numberType: decodeNumber, rawType: decodeRaw, timeType: decodeTime,
}

func (ps *decodePlans) plan(t reflect.Type) *decodePlan { return ps.Plan(t, ps.fill) }

func (ps *decodePlans) fill(plan *decodePlan, t reflect.Type) {
	*plan = decodePlan{
		typ: mem.TypeOf(t), op: opOf(t), exposed: ps.isExposed(t),
		method: findMethod(t, unmarshalMethods), extension: ps.codec.extensions.ofType(t),
	}
	if !ps.codec.nilIsNull || typeinfo.CanBeNil(t) {
		plan.footprint = typeinfo.NewFootprint(t, ps.codec.hides, ps.codec.isWhole)
	}
	plan.nullByMethod = ps.codec.nilIsNull && !ps.codec.conversions.Has(t) && hasOwnUnmarshalJSON(t)
	plan.typ = plan.typ.ExposedIf(plan.exposed)
	if plan.method == unmarshalMethods[1] {
		plan.forText = findMethod(t, unmarshalMethods[2:])
	}
	plan.element = decodeField{fastOp: plan.op, stride: plan.typ.Size, next: &plan.element}
	switch plan.refusal = refusal(t, plan.method); {
	case ps.codec.conversions.Has(t):
		ps.convertedPlan(plan, ps.codec.conversions[t])
	case plan.extension != nil:
		plan.decode = decodeExtension
	case knownDecoders[t] != nil:
		plan.decode = knownDecoders[t]
	case plan.refusal != "":
		plan.decode = decodeUnsupported
	case plan.method != nil:
		plan.decode, plan.emptyIsNull = decodeByMethod, emptyMeansNull(t)
		plan.hops, _ = receiver(t, plan.method).Route()
		if ps.codec.readsByFields(t, plan.method) {
			ps.structPlan(plan, ps.codec.layout(t))
			plan.decode = decodeFieldsOrMethod
		}
	case typeinfo.IsOpaque(t):
		plan.decode, plan.refusal = decodeOpaque, opaqueRefusal
	default:
		ps.byKind(plan, t)
	}
}

func (ps *decodePlans) isExposed(t reflect.Type) bool {
	return exposed(t) || ps.codec.nilIsNull && typeinfo.Holds(t, hasOwnUnmarshalJSON)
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
	switch t.Kind() {
	case reflect.Pointer:
		plan.decode, plan.elem = decodePointer, ps.plan(t.Elem())
	case reflect.Interface:
		plan.decode = decodeInterface
		if t.NumMethod() == 0 {
			plan.decode = decodeAny
		}
	case reflect.Slice:
		plan.decode, plan.elem = decodeSlice, ps.plan(t.Elem())
		if ps.codec.conversions.IsBytes(t) {
			plan.decode = decodeBytes
		}
	case reflect.Array:
		plan.decode, plan.elem, plan.length = decodeArray, ps.plan(t.Elem()), t.Len()
		if ps.codec.conversions.IsBytes(t) {
			plan.decode = decodeByteArray
		}
	case reflect.Map:
		if rule, _ := ps.codec.conversions.ForKeys(t); rule != nil {
			ps.convertedPlan(plan, rule)
			return
		}
		plan.decode, plan.key, plan.elem, plan.pairs = decodeMap, ps.keyPlan(t.Key()), ps.plan(t.Elem()), mem.MapOf(t)
		plan.ofStrings = plan.pairs.OfStrings && plan.elem.op == opString
	case reflect.Struct:
		ps.structPlan(plan, ps.codec.layout(t))
		plan.isStruct = true
	default:
		if plan.decode = scalarDecoders[t.Kind()]; plan.decode == nil {
			plan.decode, plan.refusal = decodeUnsupported, "MessagePack has nothing like it"
		}
	}
}

// keyPlan wraps the plan of a map key that accepts other input than a value of its type does.
func (ps *decodePlans) keyPlan(t reflect.Type) *decodePlan {
	plain := ps.plan(t)
	key := &decodePlan{typ: plain.typ, elem: plain, exposed: plain.exposed, footprint: plain.footprint}
	switch {
	case typeinfo.Holds(t, func(t reflect.Type) bool { return t.Kind() == reflect.Interface }):
		key.decode = decodeInterfaceKey
	case hasMethods(t):
		return plain
	case t.Kind() == reflect.String:
		key.decode = decodeStringKey
	case typeinfo.IsInteger(t):
		key.decode = decodeIntegerKey
	default:
		return plain
	}
	return key
}

func (ps *decodePlans) structPlan(plan *decodePlan, l layout) {
	plan.decode, plan.fields, plan.byName = decodeStruct, make([]decodeField, len(l.fields)), map[string]*decodeField{}
	for i, f := range l.fields {
		out := &plan.fields[i]
		*out = ps.field(f)
		if out.next = &plan.fields[(i+1)%len(l.fields)]; !f.placeholder {
			plan.byName[f.Name] = out
		}
	}
	for i := range plan.fields {
		f := &plan.fields[i]
		f.named = plan.byName[f.name] == f
	}
	if plan.first = &noField; len(plan.fields) > 0 {
		plan.first = &plan.fields[0]
	}
	for _, f := range l.others {
		if plan.byName[f.Name] == nil {
			other := ps.field(f)
			plan.byName[f.Name] = &other
		}
	}
	plan.byKey = newKeyTable(len(plan.byName))
	for name, f := range plan.byName {
		if name != "" && len(name) <= maxFixStr {
			f.key = newShortKey(encodedString(name))
			plan.byKey.add(f)
			f.others = plan.byKey
			if f.next != nil {
				f.fastOp = f.plan.op
			}
		}
	}
}

func (ps *decodePlans) field(f field) decodeField {
	out := decodeField{key: noField.key, name: f.Name, plan: noField.plan}
	if f.placeholder {
		return out
	}
	if f.partly != nil { // its fields are reached from the outer struct
		out.plan = &decodePlan{typ: mem.TypeOf(f.Go.Type)}
		ps.structPlan(out.plan, *f.partly)
		return out
	}
	hops, offset := f.Route()
	out.plan, out.offset = ps.plan(f.Go.Type), offset
	for _, hop := range slices.Backward(hops) {
		out.plan = &decodePlan{decode: decodeEmbedded, elem: out.plan, offset: out.offset, typ: mem.TypeOf(hop.Struct).ExposedIf(ps.isExposed(hop.Struct))}
		out.offset = hop.Offset
	}
	out.embedded = len(hops) > 0
	return out
}

// decodeEmbedded follows an embedded pointer on the way to a field.
func decodeEmbedded(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	return plan.elem.decode(d, plan.elem, d.alloc.Pointee(plan.typ, p).Add(plan.offset), i, depthLeft)
}
