package protojson

import (
	"cmp"
	"errors"
	"strings"

	reference "google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/estimate/protoshape"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// The reference implementation is protobuf-go's protojson. It gets these, while this package
// handles what is around them:
//   - a message for which protomodel.Of has no layout, and an Any that holds one
//   - on writing, a message that has an extension set, and an Any that holds an Empty
//   - on reading, each known extension
//
// It also gets the whole of any call that fails, and words the error. In one case it accepts
// that input after all: a number such as 1e, which is not JSON.

// referenceHook lets tests see that something went to protobuf-go.
var referenceHook func()

func noteHandover() {
	if referenceHook != nil {
		referenceHook()
	}
}

// at returns the message at p as protobuf-go wants it.
func (m *message) at(p mem.Pointer) proto.Message {
	foreign, _ := asMessage(m.typ.Pointer(p))
	return foreign
}

// withoutMessage is marshal for a nil message, or for options that are not valid.
func (o *MarshalOptions) withoutMessage(dst []byte) ([]byte, error) {
	return reference.MarshalOptions{Indent: o.Indent}.MarshalAppend(dst, nil)
}

// referenceText returns m on one line, and checks no required field.
func (e *encoder) referenceText(m proto.Message) ([]byte, error) {
	noteHandover()
	o := &e.options
	return reference.MarshalOptions{
		AllowPartial: true, UseProtoNames: o.UseProtoNames, UseEnumNumbers: o.UseEnumNumbers,
		EmitUnpopulated: o.EmitUnpopulated, EmitDefaultValues: o.EmitDefaultValues, Resolver: e.types.forReference(),
	}.Marshal(m)
}

func (e *encoder) byReference(m proto.Message, n int) int {
	text, err := e.referenceText(m)
	if err != nil {
		return e.ErrPath.Fail(err, nil)
	}
	e.partial = true
	e.Out.Reserve(n, len(text))
	return len(jsonwire.AppendCompact(e.Out.B[:n], mem.String(text))) // it adds spaces at random
}

var errChanged = errors.New("protojson: the message changed while it was written")

// explain returns the error of a call that has failed.
func (e *encoder) explain(m proto.Message) error {
	if err := e.ErrPath.Err(); err != nil {
		return err
	}
	_, err := e.referenceText(m)
	return cmp.Or(err, errChanged)
}

// byReference has protobuf-go read the value at i.
func (d *decoder) byReference(m proto.Message, i, depthLeft int) int {
	end := d.extent(i)
	if end < 0 {
		return failed
	}
	if estimate.Worthwhile(len(d.src), d.maxMemory) {
		d.alloc.Charge(estimate.JSON(protoshape.Of(m.ProtoReflect().Descriptor()), d.src[i:end]))
	}
	if !d.handOver(m, d.src[i:end], depthLeft) {
		return failed
	}
	return end
}

// extent returns the end of the value at i, however deep that nests.
func (d *decoder) extent(i int) int {
	end, _ := simd.SkipValue(d.src, i, len(d.src))
	return end
}

// handOver requires that depthLeft is not zero, which would mean the default.
func (d *decoder) handOver(m proto.Message, text string, depthLeft int) bool {
	noteHandover()
	d.partial = true
	options := reference.UnmarshalOptions{AllowPartial: true, DiscardUnknown: d.discardKeys && d.discardNames, Resolver: d.types.forReference(), RecursionLimit: depthLeft}
	return options.Unmarshal(mem.Bytes(text), m) == nil
}

var errNotJSON = errors.New("protojson: a number has an exponent without digits")

// byReference has protobuf-go read the whole input, if that stays within the limit on memory.
func (c *Config) byReference(data []byte, m proto.Message, resolver Resolver) error {
	noteHandover()
	if text := mem.String(data); estimate.Worthwhile(len(text), c.MaxMemory) {
		if end, _ := simd.SkipValue(text, 0, fault.MaxDepth); jsonwire.SkipSpace(text, end) != len(text) {
			// There is no estimate for such text, but an Empty takes no memory.
			return cmp.Or(reference.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, new(emptypb.Empty)), errNotJSON)
		}
		if estimate.JSON(protoshape.Of(m.ProtoReflect().Descriptor()), text) > uint64(c.MaxMemory) {
			return c.memoryError()
		}
	}
	options := reference.UnmarshalOptions{AllowPartial: c.AllowPartial, DiscardUnknown: c.DiscardUnknown, Resolver: resolver, RecursionLimit: c.MaxDepth}
	return options.Unmarshal(data, m)
}

// isTooDeep goes by the text, since protobuf-go has no value or type for this error.
func isTooDeep(err error) bool {
	return err != nil && strings.HasSuffix(err.Error(), "exceeded max recursion depth")
}
