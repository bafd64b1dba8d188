package prototest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// The ranges of Timestamp and Duration, in seconds.
const (
	firstTime   = -62_135_596_800
	lastTime    = 253_402_300_799
	longestSpan = 315_576_000_000
)

// fillWellKnown fills m if it is a type of which JSON can hold only some values. A careless
// filler goes just past those.
func (g filler) fillWellKnown(m protoreflect.Message, depth int) bool {
	fields := m.Descriptor().Fields()
	set := func(number protoreflect.FieldNumber, v any) { m.Set(fields.ByNumber(number), protoreflect.ValueOf(v)) }
	switch m.Descriptor().FullName() {
	case "google.protobuf.Timestamp":
		const day = 24 * 3600
		set(1, g.stray(enginetest.Pick(g.Rand, 0, firstTime, lastTime, g.Int64N(1<<31), g.Int64N(1<<15)*day-g.Int64N(2), firstTime+g.Int64N(lastTime-firstTime))))
		set(2, int32(g.stray(g.nanos())))
	case "google.protobuf.Duration":
		sign := enginetest.Pick[int64](g.Rand, 1, -1)
		set(1, g.stray(sign*enginetest.Pick(g.Rand, 0, longestSpan, g.Int64N(100), g.Int64N(longestSpan))))
		set(2, int32(g.stray(sign*g.nanos())))
	case "google.protobuf.FieldMask":
		paths := []string{"a", "user_id", "a.b_c.d9", "_x", "a_b_c"}
		if g.careless {
			paths = append(paths, "", "a_", "a__b", "a_1", "userId", "a..b", "a,b", "9")
		}
		for range g.IntN(4) {
			m.Mutable(fields.ByNumber(1)).List().Append(protoreflect.ValueOf(enginetest.Pick(g.Rand, paths...)))
		}
	case "google.protobuf.Value":
		const scalars = 4 // null, number, string and bool come before the two that nest
		field := fields.Get(g.IntN(fields.Len()))
		if depth <= 0 {
			field = fields.Get(g.IntN(scalars))
		}
		v := g.value(field, m.NewField(field), depth)
		if f, ok := v.Interface().(float64); ok && !g.careless && (math.IsNaN(f) || math.IsInf(f, 0)) {
			v = protoreflect.ValueOf(1.5)
		}
		m.Set(field, v)
	case "google.protobuf.Any":
		if depth >= 0 && g.Chance(90) {
			url, value := g.packed(depth)
			set(1, url)
			set(2, value)
		}
	default:
		return false
	}
	return true
}

func (g filler) nanos() int64 {
	unit := int64(math.Pow10(g.IntN(10)))
	return enginetest.Pick(g.Rand, 1e9-1, g.Int64N(1e9), g.Int64N(1e9)) / unit * unit
}

func (g filler) stray(n int64) int64 {
	if g.careless {
		return n + g.Int64N(3) - 1
	}
	return n
}

// CommonURL starts some of the type URLs in a random message. Each other URL occurs only once.
const CommonURL = "type.googleapis.com/"

var registered = sync.OnceValue(func() []protoreflect.MessageType { return TypesIn("") })

// packed returns the contents of an Any: a well-known type, or one of the filler's package.
func (g filler) packed(depth int) (url string, value []byte) {
	known := g.Chance(50) || g.home == "google.protobuf"
	inner := enginetest.Pick(g.Rand, slices.DeleteFunc(slices.Clone(registered()), func(t protoreflect.MessageType) bool {
		if name, ok := strings.CutPrefix(string(t.Descriptor().FullName()), "google.protobuf."); known {
			return !ok || !slices.Contains(knownKinds, name)
		}
		return t.Descriptor().ParentFile().Package() != g.home
	})...).New()
	g.fill(inner, depth-1)
	// Invalid UTF-8 is an error here, and leaves bytes that cannot be read.
	value, _ = pb.MarshalOptions{Deterministic: true, AllowPartial: true}.Marshal(inner.Interface())
	return enginetest.Pick(g.Rand, CommonURL, fmt.Sprintf("example.com/%x/", g.Uint64())) + string(inner.Descriptor().FullName()), value
}
