package proto

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// The reference implementation is protobuf-go. It handles extensions that are present, and
// the messages for which protomodel.Of has no layout. It takes those one at a time, while
// this package handles the messages around them.
//
// A message that has gogo's own methods is left to those; see gogo.go.

// referenceHook lets tests see that a message went to protobuf-go.
var referenceHook func()

func noteHandover() {
	if referenceHook != nil {
		referenceHook()
	}
}

func asMessage(pointer any) protobuf.Message {
	if m, ok := pointer.(protobuf.Message); ok {
		return m
	}
	return protoadapt.MessageV2Of(pointer.(protoadapt.MessageV1))
}

var errNoDescriptor = errors.New("a dynamic message has no descriptor unless it is set, and decoded into with Merge")

// foreign returns the message at p as protobuf-go wants it, or nil if it has no descriptor.
func (m *message) foreign(p mem.Pointer) protobuf.Message {
	noteHandover()
	foreign := asMessage(m.typ.Pointer(p))
	if m.descriptor == nil && foreign.ProtoReflect().Descriptor() == nil {
		return nil
	}
	return foreign
}

func (e *encoder) foreign(m *message, p mem.Pointer, n int) int {
	if m.selfCoded {
		return e.selfCoded(m, p, n)
	}
	foreign := m.foreign(p)
	if foreign == nil {
		return e.fail(errNoDescriptor)
	}
	if _, current := m.typ.Pointer(p).(protobuf.Message); current && e.onlyKnown {
		foreign = withoutUnknown(foreign)
	}
	if !e.partial {
		if err := protobuf.CheckInitialized(foreign); err != nil {
			return e.missing(err)
		}
	}
	return e.byReference(foreign, n)
}

// byReference has protobuf-go write a message, without a check of its required fields.
func (e *encoder) byReference(foreign protobuf.Message, n int) int {
	if e.measuring {
		e.Payloads.Size += protobuf.Size(foreign)
		return n
	}
	options := protobuf.MarshalOptions{AllowPartial: true, Deterministic: e.sorted}
	e.Scratch.Reserve(0, options.Size(foreign))
	options.UseCachedSize = true
	data, err := options.MarshalAppend(e.Scratch.B[:0], foreign)
	if err != nil {
		return e.fail(referenceCause(err))
	}
	return e.copy(n, mem.String(data))
}

// foreign decodes a message from i to end, or a group from i on.
func (d *decoder) foreign(m *message, p mem.Pointer, i, end, depthLeft int, endTag uint64) int {
	data := mem.Bytes(d.src[i:end])
	if endTag != 0 && !m.selfCoded {
		var size int
		if data, size = protowire.ConsumeGroup(protowire.Number(endTag>>3), data); size < 0 {
			return d.malformed(i, protowire.ParseError(size))
		}
		end = i + size
	}
	if instead, ok := d.mayRun(end); !ok {
		return instead
	}
	if m.selfCoded {
		return d.selfCoded(m, p, i, end, depthLeft)
	}
	foreign := m.foreign(p)
	if foreign == nil {
		return d.typeError(i, "a message", m.typ, errNoDescriptor)
	}
	if !d.chargeForeign(m, p, data, depthLeft) {
		return d.tooDeep(i)
	}
	options := protobuf.UnmarshalOptions{Merge: true, AllowPartial: true, DiscardUnknown: d.config.DiscardUnknown, RecursionLimit: depthLeft}
	if err := referenceUnmarshal(options, data, foreign); err != nil {
		// protobuf-go has no value or type for this error.
		if strings.Contains(err.Error(), "recursion depth") {
			return d.tooDeep(i)
		}
		return d.malformed(i, referenceCause(err))
	}
	d.partial = d.partial || m.mayRequire // protobuf-go misses some that are absent
	return end
}

// referenceUnmarshal turns a panic into an error. Input alone can cause one: for a
// dynamic message, a map entry whose second key has the wrong wire type does.
func referenceUnmarshal(options protobuf.UnmarshalOptions, data []byte, m protobuf.Message) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("protobuf-go panicked: %v", p)
		}
	}()
	return options.Unmarshal(data, m)
}

// referenceCause turns protobuf-go's error about UTF-8 into ours.
func referenceCause(err error) error {
	var utf8 interface{ InvalidUTF8() bool }
	if errors.As(err, &utf8) && utf8.InvalidUTF8() {
		return ErrInvalidUTF8
	}
	return err
}
