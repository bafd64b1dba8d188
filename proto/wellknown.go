package proto

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/protokind"
)

// A time, a duration or a number is converted to a proxy, which is written in
// its place.

// A secondsAndNanos is both google.protobuf.Timestamp and google.protobuf.Duration.
type secondsAndNanos struct {
	Seconds int64 `protobuf:"1"`
	Nanos   int32 `protobuf:"2"`
}

var rawType = reflect.TypeFor[json.RawMessage]()

var proxied = map[reflect.Type]class{
	reflect.TypeFor[time.Time]():     timeClass,
	reflect.TypeFor[time.Duration](): durationClass,
	reflect.TypeFor[json.Number]():   numberClass,
}

func isProxied(t reflect.Type) bool { return proxied[t] != structClass }

func (b *builder) proxied(m *message, t reflect.Type) (err error) {
	proxy := reflect.TypeFor[secondsAndNanos]()
	if m.class = proxied[t]; m.class == numberClass {
		proxy = reflect.TypeFor[any]()
	}
	m.proxy, err = b.message(proxy, options{})
	return err
}

func (e *encoder) time(m *message, t *time.Time, n, depthLeft int) int {
	e.timeProxy = secondsAndNanos{t.Unix(), int32(t.Nanosecond())}
	if !protokind.IsTimestamp(e.timeProxy.Seconds, e.timeProxy.Nanos) {
		return e.fail(fmt.Errorf("year %d is outside the 1 to 9999 of a Timestamp", t.UTC().Year()))
	}
	return e.fields(m.proxy.writers, mem.PointerTo(&e.timeProxy), n, depthLeft)
}

func (e *encoder) duration(m *message, d time.Duration, n, depthLeft int) int {
	e.timeProxy = secondsAndNanos{int64(d / time.Second), int32(d % time.Second)}
	return e.fields(m.proxy.writers, mem.PointerTo(&e.timeProxy), n, depthLeft)
}

func (e *encoder) number(m *message, p mem.Pointer, n, depthLeft int) int {
	if *mem.As[string](p) == "" {
		return n
	}
	e.numberProxy = mem.Box(m.typ, p)
	n = e.fields(m.proxy.writers, mem.PointerTo(&e.numberProxy), n, depthLeft)
	e.numberProxy = mem.Interface{}
	return n
}

// A message that occurs twice is merged, so each of these starts from the value
// that is there.

func (d *decoder) time(m *message, t *time.Time, i, end, depthLeft int) int {
	var s secondsAndNanos
	if !t.IsZero() {
		s = secondsAndNanos{t.Unix(), int32(t.Nanosecond())}
	}
	if d.secondsAndNanos(m.proxy, &s, i, end, depthLeft) < 0 {
		return failed
	}
	if !protokind.IsTimestamp(s.Seconds, s.Nanos) {
		return d.typeError(i, s.describe("Timestamp"), m.typ, nil)
	}
	*t = time.Unix(s.Seconds, int64(s.Nanos)).UTC()
	return end
}

func (d *decoder) duration(m *message, target *time.Duration, i, end, depthLeft int) int {
	s := secondsAndNanos{int64(*target / time.Second), int32(*target % time.Second)}
	if d.secondsAndNanos(m.proxy, &s, i, end, depthLeft) < 0 {
		return failed
	}
	// Only a valid pair that does not overflow can be recovered from the sum.
	sum := time.Duration(s.Seconds)*time.Second + time.Duration(s.Nanos)
	if s != (secondsAndNanos{int64(sum / time.Second), int32(sum % time.Second)}) {
		return d.typeError(i, s.describe("Duration"), m.typ, nil)
	}
	*target = sum
	return end
}

// secondsAndNanos is [decoder.fields], but lets s stay on the stack.
func (d *decoder) secondsAndNanos(m *message, s *secondsAndNanos, i, end, depthLeft int) int {
	if i = d.scalars(m.readers.shortcuts, mem.PointerTo(s), i, end); i == end {
		return end
	}
	list := d.alloc.Lists().Borrow(m.typ)
	*mem.As[secondsAndNanos](list.At(0)) = *s
	end = d.otherFields(m, list.At(0), i, end, depthLeft, 0)
	*s = *mem.As[secondsAndNanos](list.At(0))
	list.Drop(1)
	return end
}

func (s secondsAndNanos) describe(name string) string {
	return fmt.Sprintf("a %s of %d s and %d ns", name, s.Seconds, s.Nanos)
}

func (d *decoder) number(m *message, target *json.Number, i, end, depthLeft int) int {
	list := d.alloc.Lists().Borrow(m.proxy.typ)
	if d.fields(m.proxy, list.At(0), i, end, depthLeft, 0) < 0 {
		return failed
	}
	held := *mem.As[any](list.At(0))
	list.Drop(1)
	switch v := held.(type) {
	case nil:
	case json.Number:
		*target = v
	case int64:
		*target = json.Number(strconv.FormatInt(v, 10))
	case uint64:
		*target = json.Number(strconv.FormatUint(v, 10))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return d.typeError(i, fmt.Sprint(v), m.typ, nil)
		}
		var text numtext.Space
		*target = json.Number(text[:numtext.PutFloat64(&text, v)])
	default:
		return d.typeError(i, fmt.Sprintf("a Value that holds %T", v), m.typ, nil)
	}
	return end
}
