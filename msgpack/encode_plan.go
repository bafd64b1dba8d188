package msgpack

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodePlan says how to encode one Go type.
type encodePlan struct {
	encode encodeFunc
	typ    *mem.Type
	op     op

	pack      simd.PackOp // how the kernel writes it
	packs     []simd.Pack // of a struct
	listPacks *simd.Pack  // for the elements of a slice of this type; nil if the kernel takes none
	direct    *direct

	elem   *encodePlan    // of a pointer, slice, array or map
	length int            // of an array
	fields []*encodeField // of a struct
	header string         // of a struct with all its fields; for encodeWideStruct, their number as a byte
	space  int            // of a struct: what its keys and the values written in place need at most
	pairs  *mem.Map       // of a map
	key    *encodePlan    // of a map
	ofAny  bool           // of a map[string]any, if all scalars in it are written by their kind

	hiddenState typeinfo.HiddenState // of a struct, whose fields elem then writes
	receiver    typeinfo.Source      // of its method
	emptyIsNull func() bool          // by its binary method

	method    *method
	extension *extension
	rule      *conversion.Rule // if set, elem is the plan of its wire type
	refusal   string
	exposed   bool
}

// encodePlans holds the plans of one Codec.
type encodePlans struct {
	codec *Codec
	added []*encodePlan // by the root that is being compiled
	typeinfo.Plans[reflect.Type, encodePlan, encodePlan]
}

var knownEncoders = map[reflect.Type]encodeFunc{
	errorType: encodeError, extType: encodeExt, rawType: encodeRaw, timeType: encodeTime,
}

// root compiles the plan for the argument of a call, or for what an interface holds.
func (ps *encodePlans) root(t reflect.Type) *encodePlan {
	plan := ps.plan(t)
	addPacks(ps.added)
	ps.added = nil
	return plan
}

func (ps *encodePlans) plan(t reflect.Type) *encodePlan { return ps.Plan(t, ps.fill) }

func (ps *encodePlans) fill(plan *encodePlan, t reflect.Type) {
	*plan = encodePlan{typ: mem.TypeOf(t), op: opOf(t), pack: simd.PackNever, exposed: exposed(t), extension: ps.codec.extensions.ofType(t)}
	ps.added = append(ps.added, plan)
	var misses string
	plan.method, misses = ps.codec.writingMethod(t)
	switch plan.refusal = cmp.Or(misses, refusal(t, plan.method)); {
	case ps.codec.conversions.Has(t):
		ps.convertedPlan(plan, ps.codec.conversions[t])
	case plan.extension != nil && misses == "":
		plan.encode = encodeExtension
	case knownEncoders[t] != nil:
		if plan.encode = knownEncoders[t]; t == timeType && simd.KnowsTime {
			plan.pack = simd.PackTime
		}
	case plan.refusal != "":
		plan.encode = encodeUnsupported
	case plan.method != nil:
		plan.encode, plan.emptyIsNull = encodeByMethod, emptyMeansNull(t)
		plan.receiver = receiver(t, plan.method).Source(false, nil, false)
		plan.guardHiddenState(typeinfo.HiddenStateBeside(t, plan.method.lookup, ps.codec.use(layout{})))
	case typeinfo.IsOpaque(t):
		plan.encode, plan.refusal = encodeUnsupported, opaqueRefusal
	default:
		ps.byKind(plan, t)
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

var unsized = []reflect.Kind{reflect.Int, reflect.Uint, reflect.Uintptr}

func (ps *encodePlans) byKind(plan *encodePlan, t reflect.Type) {
	if op, ok := kindPacks[t.Kind()]; ok {
		plan.pack = op
	}
	switch t.Kind() {
	case reflect.Pointer:
		plan.encode, plan.elem = encodePointer, ps.plan(t.Elem())
	case reflect.Interface:
		plan.encode = encodeInterface
		if t.NumMethod() == 0 {
			plan.encode = encodeAny
		}
	case reflect.Slice:
		plan.encode, plan.elem = encodeSlice, ps.plan(t.Elem())
		if ps.codec.conversions.IsBytes(t) {
			plan.encode, plan.pack = encodeBytes, simd.PackBytes
		}
	case reflect.Array:
		plan.encode, plan.elem, plan.length = encodeArray, ps.plan(t.Elem()), t.Len()
		if ps.codec.conversions.IsBytes(t) {
			plan.encode = encodeByteArray
		}
	case reflect.Map:
		if rule, _ := ps.codec.conversions.ForKeys(t); rule != nil {
			ps.convertedPlan(plan, rule)
			return
		}
		plan.encode, plan.key, plan.elem, plan.pairs = encodeMap, ps.plan(t.Key()), ps.plan(t.Elem()), mem.MapOf(t)
		plan.ofAny = t.Key() == stringType.Reflect && t.Elem() == reflect.TypeFor[any]() && ps.scalarsAreUsual()
	case reflect.Struct:
		ps.structPlan(plan, t)
	default:
		if plan.encode = scalarEncoders[t.Kind()]; plan.encode == nil {
			plan.encode, plan.refusal = encodeUnsupported, "MessagePack has nothing like it"
		}
		if ps.codec.config.Vmihailenco && typeinfo.IsInteger(t) && !slices.Contains(unsized, t.Kind()) {
			plan.encode, plan.op, plan.pack = encodeAtFullWidth, opOther, simd.PackNever
		}
	}
}

// scalarsAreUsual reports whether no option changes how [encoder.scalarEntry] should write.
func (ps *encodePlans) scalarsAreUsual() bool {
	return !ps.codec.conversions.Has(reflect.TypeFor[any]()) && !slices.ContainsFunc([]any{"", 0.0, false, 0, int64(0)}, func(v any) bool {
		return ps.plan(reflect.TypeOf(v)).pack == simd.PackNever
	})
}

func (ps *encodePlans) structPlan(plan *encodePlan, t reflect.Type) {
	l := ps.codec.unfilteredLayout(t)
	if len(l.fields) == 0 && t.Size() > 0 && !ps.codec.config.Vmihailenco && reflect.PointerTo(t).Implements(jsonMarshalerType) {
		plan.encode, plan.refusal = encodeUnsupported, "only its MarshalJSON method can see what it holds: give it MarshalMsgpack or a conversion"
		return
	}
	optional, asked, irregular := false, false, false
	plan.space = mem.Slack
	for _, f := range l.fields {
		out := &encodeField{name: f.Name, Source: f.Source(false, nil, false)}
		if isOneof(f.Go) && !f.placeholder {
			out.plan = &encodePlan{encode: encodeOneof, pack: simd.PackNever, typ: mem.TypeOf(f.Go.Type)}
		} else if !f.placeholder {
			out.plan = ps.plan(f.Go.Type)
			out.op = out.plan.op
		}
		if !l.asArray {
			var isZero typeinfo.Test
			if f.omitZero || f.omitEmpty && ps.codec.conversions.EmptyIsZero(f.Go.Type) {
				isZero = typeinfo.IsZero(f.Go.Type, true)
			}
			asked = asked || isZero != nil
			out.Source, out.key = f.Source(f.omitEmpty, isZero, false), keys.NewEncoded(encodedString(f.Name))
			if f.omitEmpty && isZero == nil {
				out.emptySize = narrowEmptySize(f.Go.Type)
			}
		}
		hops, _ := f.Route()
		optional = optional || out.When != typeinfo.Always
		irregular = irregular || f.placeholder || len(hops) > 0
		plan.space += len(out.key.Text) + maxFixStr + 1
		plan.fields = append(plan.fields, out)
	}
	if plan.header = encodedCount(fixMap, map16, len(l.fields)); l.asArray {
		plan.header = encodedCount(fixArray, array16, len(l.fields))
	}
	switch wide := optional && len(l.fields) > maxFixCount; {
	case l.asArray && irregular:
		plan.encode = encodeTuple
	case irregular || wide && asked:
		plan.encode = encodeIrregularStruct
	case wide:
		plan.encode, plan.header = encodeWideStruct, string([]byte{byte(len(l.fields))})
	default:
		plan.encode, plan.op, plan.pack = encodeStruct, opStruct, simd.PackStruct
	}
	if plan.guardHiddenState(ps.codec.hiddenState(t, l)); plan.hiddenState != nil {
		ps.added = append(ps.added, plan.elem)
	}
}

func encodedCount(fix, code16 byte, count int) string {
	return encodedHeader(func(e *encoder) int { return e.count(0, fix, code16, count) })
}

func encodedString(s string) string {
	return encodedHeader(func(e *encoder) int { return e.strHeader(0, len(s)) }) + s
}

// encodedHeader returns what write puts into the slack of an empty buffer.
func encodedHeader(write func(*encoder) int) string {
	var e encoder
	e.Out.B = make([]byte, mem.Slack)
	e.Out.Reserve(0, mem.Slack)
	n := write(&e)
	return string(e.Out.B[:n])
}
