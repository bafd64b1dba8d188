//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"reflect"
	"slices"
	"time"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

const (
	// decodeFlags are the options that change a plan.
	decodeFlags = jsonrules.V2 | jsonrules.AllowDuplicateNames | jsonrules.StringifyNumbers |
		jsonrules.MatchCaseInsensitiveNames | jsonrules.MatchCaseSensitiveDelimiter | jsonrules.RejectUnknownMembers |
		jsonrules.FormatByteArrayAsArray | jsonrules.FormatDurationAsNano | jsonrules.UnmarshalArrayFromAnyLength

	// harmlessFlags are the others that a call may have. The decoder reads the first. The next
	// two only allow values that it hands over anyway, and the rest are for encoding.
	harmlessFlags = jsonrules.AllowInvalidUTF8 | jsonrules.ParseBytesWithLooseRFC4648 | jsonrules.ParseTimeWithLooseRFC3339 |
		jsonrules.EscapeForHTML | jsonrules.EscapeForJS | jsonrules.PreserveRawStrings | jsonrules.CanonicalizeRawInts |
		jsonrules.CanonicalizeRawFloats | jsonrules.ReorderRawObjects | jsonrules.SpaceAfterColon | jsonrules.SpaceAfterComma |
		jsonrules.Multiline | jsonrules.Deterministic | jsonrules.FormatNilSliceAsNull | jsonrules.FormatNilMapAsNull |
		jsonrules.OmitZeroStructFields | jsonrules.OmitEmptyWithLegacySemantics | jsonrules.UnknownMarshalers
)

// planV2 is what a decodePlan needs for the rules of encoding/json/v2.
type planV2 struct {
	names    *nameRules  // of a struct
	reusing  *decodePlan // of a slice or an array: the same, but it clears each element first
	unmerged decodeFunc  // of a plain map: for one that is nil
	quoted   bool        // it is a number in a string

	callsOut bool // it may run a user's code, or the reference on valid input
	plain    bool // nothing within it calls out
	finished bool
}

// decodePlansV2 holds the plans of one dialect, which all Codecs share.
type decodePlansV2 struct {
	jsonrules.Dialect
	typeinfo.Plans[reflect.Type, decodePlan, decodeRoot]
}

var (
	defaultDecodePlans = decodePlansV2{Flags: jsonrules.V2}
	otherDecodePlans   jsonrules.Table[jsonrules.Dialect, decodePlansV2]
)

// rootV2 returns the plan for the target v.
func rootV2(v any, rules *jsonrules.Rules) *decodeRoot {
	ps := &defaultDecodePlans
	if dialect := (jsonrules.Dialect{Flags: rules.Flags & decodeFlags, Funcs: rules.Unmarshaled}); dialect != ps.Dialect {
		ps = otherDecodePlans.Get(dialect, func(d jsonrules.Dialect) *decodePlansV2 { return &decodePlansV2{Dialect: d} })
	}
	if root := ps.Load(mem.Unpack(v).Type); root != nil { // this inlines, and Root does not
		return root
	}
	return ps.Root(v, ps.compileRoot)
}

func (ps *decodePlansV2) compileRoot(t reflect.Type) *decodeRoot {
	if t == nil || t.Kind() != reflect.Pointer {
		return new(decodeRoot)
	}
	elem := ps.plan(t.Elem())
	ps.finish(elem)
	return &decodeRoot{
		plan: &decodePlan{elem: elem}, needsReference: elem.needsReference,
		footprint: typeinfo.NewFootprint(t.Elem(), isHidden, decodesItself),
	}
}

// parts returns the plans that are directly within this one.
func (plan *decodePlan) parts() []*decodePlan {
	parts := []*decodePlan{plan.elem, plan.keyPlan}
	if plan.boxes != nil {
		parts = append(parts, plan.boxes.object, plan.boxes.array)
	}
	if plan.names != nil {
		parts = append(parts, plan.names.fallback.plan)
		for i := range plan.fields.list {
			parts = append(parts, plan.fields.list[i].plan)
		}
	}
	return slices.DeleteFunc(parts, func(part *decodePlan) bool { return part == nil })
}

// finish settles what depends on all the plans within a root, now that they are complete.
// Other goroutines may be using those that were finished before.
func (ps *decodePlansV2) finish(root *decodePlan) {
	var added []*decodePlan
	for queue := []*decodePlan{root}; len(queue) > 0; queue = queue[1:] {
		if plan := queue[0]; !plan.finished {
			plan.finished, plan.plain = true, !plan.callsOut
			added, queue = append(added, plan), append(queue, plan.parts()...)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, plan := range slices.Backward(added) {
			if plan.plain && slices.ContainsFunc(plan.parts(), func(part *decodePlan) bool { return !part.plain }) {
				plan.plain, changed = false, true
			}
			if plan.isMostlyHandedOver() {
				plan.handOver()
				plan.finished, changed = true, true
			}
		}
	}
	for _, plan := range added {
		if simd.HasJSONKernels() {
			plan.useKernelV2()
		}
		if plan.kind == reflect.Map {
			plan.decode, plan.unmerged = decodeMapV2, plan.decode
		}
	}
}

// isMostlyHandedOver reports whether one hand-over of a whole value is faster than those of its
// parts. The [follower] reads each scalar beside them, which so would be read twice.
func (plan *decodePlan) isMostlyHandedOver() bool {
	const scalarsPerPart = 8
	if plan.kind != reflect.Struct {
		return plan.kind != reflect.Invalid && plan.elem != nil && plan.elem.needsReference
	}
	handedOver, scalars := 0, 0
	for _, f := range plan.fields.list {
		switch value := f.plan.pointee(); {
		case value.needsReference:
			handedOver++
		case !value.isContainer() || value.kind == reflect.Slice && !value.elem.pointee().isContainer():
			scalars++
		default:
			return false
		}
	}
	return handedOver > 0 && scalars <= handedOver*scalarsPerPart
}

func (ps *decodePlansV2) plan(t reflect.Type) *decodePlan { return ps.Plan(t, ps.fill) }

func (ps *decodePlansV2) runsUserCode(t reflect.Type) bool {
	return hasUserMethod(t) || ps.Funcs.Matches(t)
}

var durationType = reflect.TypeFor[time.Duration]()

func (ps *decodePlansV2) fill(plan *decodePlan, t reflect.Type) {
	exposed := typeinfo.Holds(t, ps.runsUserCode)
	*plan = decodePlan{typ: mem.TypeOf(t).ExposedIf(exposed), nullable: true, exposed: exposed}
	switch {
	case ps.Funcs.Matches(t) && !ps.Funcs.Streams(t):
		plan.decode, plan.callsOut = decodeByFunc, true
	case ps.Funcs.Matches(t):
		plan.handOver()
	case t == numberType:
		if plan.decode = decodeNumber; ps.Has(jsonrules.StringifyNumbers) {
			plan.decode = decodeQuotedNumber
		}
	case t == valueType:
		plan.decode = decodeRawV2
	case t == timeType:
		plan.decode = decodeTimeV2
	case t == durationType && !ps.Has(jsonrules.FormatDurationAsNano):
		plan.decode = decodeByReference // which refuses it
	case !hasUserMethod(t):
		ps.byKind(plan, t)
	case implements(t, true, unmarshalerFrom):
		plan.handOver()
	case implements(t, true, unmarshaler):
		plan.decode, plan.callsOut = decodeByMethodV2, true
	default:
		plan.decode, plan.callsOut = decodeText, true
	}
}

// handOver leaves every value of the plan's type to the reference implementation.
func (plan *decodePlan) handOver() {
	*plan = decodePlan{decode: decodeByReference, typ: plan.typ, exposed: plan.exposed, needsReference: true, callsOut: true}
}

func (ps *decodePlansV2) byKind(plan *decodePlan, t reflect.Type) {
	switch plan.kind = t.Kind(); plan.kind {
	case reflect.Pointer:
		if plan.decode, plan.elem = decodePointer, ps.plan(t.Elem()); pointsOnlyToPointers(t) {
			plan.decode = decodeEndless
		}
	case reflect.Interface:
		ps.interfacePlan(plan, t)
	case reflect.Slice, reflect.Array:
		ps.listPlan(plan, t)
	case reflect.Map:
		ps.mapPlan(plan, t)
	case reflect.Struct:
		ps.structPlan(plan, t)
	default:
		plan.decode = scalarDecoders[t.Kind()]
		if plan.decode == nil {
			plan.decode, plan.kind = decodeByReference, reflect.Invalid // which refuses it
		} else if isNumber(t) && ps.Has(jsonrules.StringifyNumbers) {
			*plan = *quotedV2(plan)
		}
	}
}

func isNumber(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64 }

// quotedV2 returns the plan for a number in a string, given that of its type.
func quotedV2(plan *decodePlan) *decodePlan {
	t := plan.typ.Reflect
	bare := &decodePlan{decode: scalarDecoders[t.Kind()], typ: plan.typ}
	quoted := &decodePlan{decode: decodeQuotedV2, typ: plan.typ, elem: bare, nullable: true, quoted: true}
	if typeinfo.IsInteger(t) && t.Size() == 8 {
		quoted.kind = t.Kind() // the kernel reads these
	}
	return quoted
}

// stringified returns the plan for a field with the string option, or nil unless its type is
// a number that is decoded by its kind, or an unnamed pointer to one.
func (ps *decodePlansV2) stringified(t reflect.Type) *decodePlan {
	switch plan := ps.plan(t); {
	case ps.runsUserCode(t):
	case isNumber(t) && (t != durationType || ps.Has(jsonrules.FormatDurationAsNano)):
		return quotedV2(plan)
	case t.Kind() == reflect.Pointer && t.Name() == "":
		if elem := ps.stringified(t.Elem()); elem != nil {
			return &decodePlan{decode: decodePointer, typ: plan.typ, kind: reflect.Pointer, elem: elem, nullable: true}
		}
	}
	return nil
}

var jsonTypes = []reflect.Type{
	reflect.TypeFor[map[string]any](), reflect.TypeFor[[]any](), reflect.TypeFor[string](), reflect.TypeFor[bool](), reflect.TypeFor[float64](),
}

func (ps *decodePlansV2) interfacePlan(plan *decodePlan, t reflect.Type) {
	// With both options, the reference wants the numbers in an empty interface in strings.
	const both = jsonrules.StringifyNumbers | jsonrules.AllowDuplicateNames
	switch {
	case t.NumMethod() > 0: // it takes only null, unless it holds a value
		plan.decode = (*decoder).unexpected
	case t != anyType || ps.Flags&both == both || slices.ContainsFunc(jsonTypes, ps.Funcs.Matches):
		plan.handOver()
	default:
		plan.decode = decodeAnyV2
		plan.boxes = &anyPlans{object: ps.plan(jsonTypes[0]), array: ps.plan(jsonTypes[1]), text: ps.plan(jsonTypes[2])}
	}
}

func (ps *decodePlansV2) listPlan(plan *decodePlan, t reflect.Type) {
	isArray, isBytes := t.Kind() == reflect.Array, t.Elem() == reflect.TypeFor[byte]()
	switch {
	case isBytes && !isArray:
		plan.decode, plan.kind = decodeBytesV2, reflect.Invalid
		return
	case isBytes && !ps.Has(jsonrules.FormatByteArrayAsArray):
		plan.decode, plan.kind, plan.length = decodeByteArray, reflect.Invalid, t.Len()
		return
	case isArray:
		plan.decode, plan.length = decodeArrayV2, t.Len()
	default:
		plan.decode = decodeSliceV2
	}
	plan.elem = ps.plan(t.Elem())
	reusing := *plan
	reusing.decode = decodeSlice // an array uses only the element
	reusing.elem = &decodePlan{decode: decodeCleared, typ: plan.elem.typ, exposed: plan.elem.exposed, elem: plan.elem}
	plan.reusing = &reusing
}

func (ps *decodePlansV2) mapPlan(plan *decodePlan, t reflect.Type) {
	plan.decode, plan.pairs, plan.key = decodeMap, mem.MapOf(t), plannedKey
	switch key := t.Key(); {
	case key.Kind() == reflect.Pointer || key.Kind() == reflect.Interface || ps.plan(key).needsReference:
		plan.handOver()
		return
	case ps.runsUserCode(key) || key == timeType || key == numberType:
		plan.keyPlan = ps.plan(key)
	case key.Kind() == reflect.String:
		plan.keyPlan, plan.key = ps.plan(key), stringKey
	default:
		if plan.keyPlan = ps.stringified(key); plan.keyPlan == nil {
			plan.handOver()
			return
		}
	}
	plan.elem = ps.plan(t.Elem())
	// A second string replaces the first. Any other value is merged with it.
	plan.uniqueKeys = !ps.Has(jsonrules.AllowDuplicateNames) || plan.elem.kind != reflect.String
}

func (ps *decodePlansV2) structPlan(plan *decodePlan, t reflect.Type) {
	s, ok := typesV2.StructOf(t)
	list := make([]decodeField, len(s.Fields))
	for i, f := range s.Fields {
		value := ps.plan(f.Go.Type)
		if f.String {
			value = ps.stringified(f.Go.Type)
		}
		list[i] = ps.field(&s.Fields[i].Field, value)
		list[i].index, ok = i, ok && list[i].plan != nil
	}
	names := ps.nameRules(s.Fields, list)
	if s.Fallback != nil {
		names.fallback = ps.field(s.Fallback, ps.fallbackPlan(s.Fallback.Go.Type))
		ok = ok && names.fallback.plan != nil
	}
	if !ok {
		plan.handOver()
		return
	}
	plan.decode, plan.fields, plan.names = decodeStructV2, newFieldTable(list), names
}

// field returns a field that leads through embedded pointers to a value. Its plan is nil if
// that of the value is, or if such a pointer cannot be set.
func (ps *decodePlansV2) field(f *typeinfo.Field, value *decodePlan) decodeField {
	hops, offset := f.Route()
	for _, hop := range slices.Backward(hops) {
		if value == nil || !hop.Exported {
			return decodeField{}
		}
		value, offset = ps.behindPointer(hop.Struct, offset, value), hop.Offset
	}
	return decodeField{plan: value, offset: offset, info: f}
}

// behindPointer returns the plan that follows a pointer to a t, to a value at an offset in that.
func (ps *decodePlansV2) behindPointer(t reflect.Type, offset uintptr, value *decodePlan) *decodePlan {
	typ := mem.TypeOf(t).ExposedIf(typeinfo.Holds(t, ps.runsUserCode))
	return &decodePlan{decode: decodeEmbedded, elem: value, offset: offset, typ: typ, embedded: true}
}

// fallbackPlan returns the plan that decodes a name and its value into a fallback field.
func (ps *decodePlansV2) fallbackPlan(t reflect.Type) *decodePlan {
	switch {
	case t.Kind() == reflect.Pointer:
		return ps.behindPointer(t.Elem(), 0, ps.fallbackPlan(t.Elem()))
	case t == valueType:
		return &decodePlan{decode: decodeIntoValue}
	}
	key := &decodePlan{decode: decodeString}
	return &decodePlan{decode: decodeIntoMap, typ: mem.TypeOf(t), pairs: mem.MapOf(t), keyPlan: key, elem: ps.plan(t.Elem())}
}
