package stress_test

import (
	std "encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

func limitedCodec(format string, maxMemory int) codec {
	switch format {
	case "json":
		c := must(json.New(json.Config{MaxMemory: maxMemory}))
		return adapt(c, c.NewEncoder, c.NewDecoder)
	case "msgpack":
		c := must(msgpack.New(msgpack.Config{MaxMemory: maxMemory}))
		return adapt(c, c.NewEncoder, c.NewDecoder)
	}
	c := must(proto.New(proto.Config{MaxMemory: maxMemory}))
	return adapt(c, c.NewEncoder, c.NewDecoder)
}

// A selfDecoding decodes itself, out of the codec's sight.
type selfDecoding struct{ Items []wide }

func (m *selfDecoding) UnmarshalJSON(data []byte) error {
	type plain selfDecoding
	return std.Unmarshal(data, (*plain)(m))
}

// An optional decodes its whole value into a field.
type optional[T any] struct {
	value T
	set   bool
}

func (o *optional[T]) MarshalMsgpack() ([]byte, error) { return msgpack.Marshal(o.value) }

func (o *optional[T]) UnmarshalJSON(data []byte) error {
	o.set = true
	return std.Unmarshal(data, &o.value)
}

func (o *optional[T]) UnmarshalMsgpack(data []byte) error {
	o.set = true
	return msgpack.Unmarshal(data, &o.value)
}

type (
	inner struct{ Items []wide }

	// A handedOver is handed to encoding/json, for its embedded pointer.
	handedOver struct {
		*inner
		More []wide
	}
)

// In each of these, a few bytes of input take far more memory.
var expandingInputs = []struct {
	format string
	input  input
	into   []any
}{
	{"json", repeated("[", "{},", "{}]"), into(new([]wide), new([]*wide), new([]map[string]int), new(any), new(optional[[]wide]))},
	{"json", repeated("[", `{"a":{}},`, "{}]"), into(new([]map[string]wide), new(any))},
	{"json", numbered("{", `"%d":{},`, `"":{}}`), into(new(map[string]wide), new(map[string]*wide))},
	{"json", repeated(`{"it\u0065ms":[`, "{},", "{}]}"), into(new(selfDecoding), new(optional[inner]))},
	{"json", repeated(`{"more":[`, "{},", "{}]}"), into(new(handedOver))},
	{"json", func(n int) []byte { // each level's list waits for those within it
		return []byte(strings.Repeat(`{"Kids":[`+strings.Repeat("{},", 99), n/100) + "{}" + strings.Repeat("]}", n/100))
	}, into(new(node))},
	{"msgpack", counted(array32, units("\x80")), into(new([]wide), new([]*wide), new([]map[string]int), new(any), new(optional[[]wide]))},
	{"msgpack", counted(array32, units("\x81\x01\x80")), into(new([]map[int]wide), new(any))},
	{"proto", units("\x0a\x00"), into(new([]wide), new([]*wide), new([]map[string]int))},
	{"proto", units("\x1a\x00\x0a\x00"), into(new(node))},
	{"proto", units("\x12\x00"), into(new(typepb.Type))},
	{"proto", units("\xba\x3e\x00"), into(new(descriptorpb.FileOptions))}, // handed to protobuf-go
}

func TestMaxMemoryBoundsTheResult(t *testing.T) {
	const limit = 1 << 20
	for _, a := range expandingInputs {
		c := limitedCodec(a.format, limit)
		for _, sample := range a.into {
			typ, small, large := reflect.TypeOf(sample).Elem(), a.input(200), a.input(200_000)
			var err error
			_, used := refused("MaxMemory", 0).run(t, func() error {
				err = c.Unmarshal(large, reflect.New(typ).Interface())
				return err
			})
			if e, ok := errors.AsType[*json.LimitError](err); !ok || e.Max != limit || e.Format != a.format || used > 4*limit {
				t.Errorf("%s into %v: allocated %d KiB, and then: %v", a.format, typ, used>>10, err)
			}
			if err := c.Unmarshal(small, reflect.New(typ).Interface()); err != nil {
				t.Errorf("%s into %v, a small input: %v", a.format, typ, err)
			}
		}
	}
}

func TestMaxMemoryIsCloseToWhatTheResultHolds(t *testing.T) {
	message := plainMessage(strings.Repeat("a", 100_000), sequence(10_000), sequence(3000))
	for _, format := range formats {
		data, got := must(limitedCodec(format, 0).Marshal(message)), new(node)
		if err := limitedCodec(format, 0).Unmarshal(data, got); err != nil {
			t.Fatal(err)
		}
		with := liveBytes(func() {})
		*got = node{}
		held := with - liveBytes(func() {})
		for _, streamed := range []bool{false, true} {
			if err := limitedCodec(format, held*3/2).transfer(message, new(node), streamed); err != nil {
				t.Errorf("%s: a result of %d bytes: %v", format, held, err)
			}
			if err := limitedCodec(format, held*2/3).transfer(message, new(node), streamed); err == nil {
				t.Errorf("%s: a result of %d bytes passed a limit of two thirds of that", format, held)
			}
		}
	}
}

type panics struct{}

func (*panics) UnmarshalText([]byte) error { panic(io.ErrNoProgress) }

func TestMaxMemoryLetsAMethodsPanicThrough(t *testing.T) {
	defer func() {
		if got := recover(); got != any(io.ErrNoProgress) {
			t.Errorf("recovered %v", got)
		}
	}()
	_ = limitedCodec("json", 1000).Unmarshal([]byte(`"a"`), new(panics))
}

func TestMalformedJSONOverTheLimitLeavesTheTargetAlone(t *testing.T) {
	var got []wide
	err := limitedCodec("json", 10_000).Unmarshal(repeated("[", "{},", "oops")(1000), &got)
	if _, ok := errors.AsType[*json.SyntaxError](err); !ok || got != nil {
		t.Errorf("got %d elements and %v", len(got), err)
	}
}

func TestUnmarshalReadHasALimitByDefault(t *testing.T) {
	message := &node{Name: strings.Repeat("a", 4<<20)}
	for _, format := range formats {
		data := string(must(limitedCodec(format, 0).Marshal(message)))
		err := limitedCodec(format, 0).UnmarshalRead(t.Context(), strings.NewReader(data), new(node))
		if e, ok := errors.AsType[*json.LimitError](err); !ok || e.Limit != "MaxSize" || e.Max != 4<<20 {
			t.Errorf("%s: %v", format, err)
		}
	}
}
