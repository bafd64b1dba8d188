package proto_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/proto"
)

func TestPlainRandomTypes(t *testing.T) {
	var c plainCounts
	if prototest.Run(t, 700, func(r enginetest.Rand) error {
		typ := randomStruct(r, 3)
		if top := randomPlain(r, 3); r.Chance(10) && top.Kind() != reflect.Pointer {
			typ = top
		}
		m, err := newModel(typ)
		for i := 0; i < 3 && err == nil; i++ {
			err = c.round(r, m)
		}
		return err
	}) {
		c.requireVariety(t)
	}
}

func TestPlainZoo(t *testing.T) {
	for _, typ := range plainZoo {
		t.Run(typ.String(), func(t *testing.T) {
			m, err := newModel(typ)
			if err != nil {
				t.Fatal(err)
			}
			prototest.Run(t, 60, func(r enginetest.Rand) error { return new(plainCounts).round(r, m) })
		})
	}
}

// plainCounts counts all values, and those that could be written.
type plainCounts struct{ values, written int }

func (c *plainCounts) requireVariety(t *testing.T) {
	t.Helper()
	if c.written < c.values*3/4 || c.written == c.values {
		t.Errorf("%d of %d values could be written", c.written, c.values)
	}
}

// round compares the encoding of a random value, and the decoding of its bytes, as they
// are and mutated, into new and used targets.
func (c *plainCounts) round(r enginetest.Rand, m *model) error {
	before := proto.ReferenceCalls()
	c.values++
	data, written, err := m.marshal(randomValue(r, m.typ))
	if err != nil || !written {
		return err
	}
	c.written++
	if err := m.unmarshal(proto.Config{}, data); err != nil {
		return err
	}
	if proto.ReferenceCalls() != before {
		return m.explain(fmt.Errorf("handed to protobuf-go: %.900x", data))
	}
	other := m.sample(r)
	if r.Chance(25) {
		data = slices.Concat(data, other)
	}
	for range 3 {
		config := enginetest.Pick(r, decodeConfigs...)
		if err := m.unmarshalOnto(config, enginetest.Pick(r, nil, other), mutate(r, m.message, data)); err != nil {
			return err
		}
	}
	return nil
}

// encoding returns dynamicpb's bytes for the value that p points to.
func (m *model) encoding(p reflect.Value) ([]byte, error) {
	message, err := m.toDynamic(p.Elem())
	if err != nil {
		return nil, err
	}
	return pb.MarshalOptions{Deterministic: true}.Marshal(message)
}

// sample returns the bytes of a random value, or none if it cannot be written.
func (m *model) sample(r enginetest.Rand) []byte {
	data, err := m.encoding(randomValue(r, m.typ))
	if err != nil {
		return nil
	}
	return data
}

// marshal compares the encodings of the value that p points to, and returns
// them if there are any.
func (m *model) marshal(p reflect.Value) (data []byte, written bool, err error) {
	config := proto.Config{Deterministic: true}
	data, refusal := m.encoding(p)
	err = guard(func() error {
		if refusal != nil {
			return refusesToEncode[*proto.UnsupportedValueError](config, p.Interface(), refusal)
		}
		if err := encodeAll(config, p.Interface(), data); err != nil {
			return err
		}
		// An interface passed by value would lose its own type.
		if m.typ.Kind() != reflect.Interface {
			p = p.Elem()
		}
		unordered, err := proto.Marshal(p.Interface())
		return errors.Join(err, entriesDiff(m.message, unordered, data))
	})
	if err != nil {
		err = fmt.Errorf("encoding: %w\nvalue: %s", err, clip(p))
	}
	return data, refusal == nil, m.explain(err)
}

func (m *model) unmarshal(config proto.Config, data []byte) error {
	return m.unmarshalOnto(config, nil, data)
}

// unmarshalOnto compares the decodings of data into targets that hold the value
// which start encodes.
func (m *model) unmarshalOnto(config proto.Config, start, data []byte) error {
	message := dynamicpb.NewMessage(m.message)
	if err := pb.Unmarshal(start, message); err != nil {
		return err
	}
	got, err := m.fromDynamic(message)
	if err == nil {
		err = m.decodingDiff(config, start, data, got, message)
	}
	if err != nil {
		return m.explain(fmt.Errorf("decoding with %+v: %w\ninput: %.900x\n onto: %.900x", config, err, data, start))
	}
	return nil
}

func (m *model) decodingDiff(config proto.Config, start, data []byte, got reflect.Value, message pb.Message) error {
	err, refusal := decodeCopy(config, data, got.Interface()), referenceDecode(config, data, message)
	if undecided(m.message, data, err, refusal) {
		return nil
	}
	if refusal != nil {
		return outcomeDiff(err, refusal, data)
	}
	bodies := [][]byte{data}
	if config.Merge {
		bodies = [][]byte{start, data}
	}
	want, typeErr := m.fromDynamic(message)
	if isA[*proto.UnmarshalTypeError](err) && (typeErr != nil || m.hidesTypeError(bodies...)) {
		return outcomeDiff(err, errors.New("an offset in the input"), data)
	}
	if err != nil || typeErr != nil {
		return fmt.Errorf("verdicts differ\n  got: %s\n want: %s", errorText(err), errorText(typeErr))
	}
	normalize(got.Elem())
	normalize(want.Elem())
	if err := enginetest.Diff(got.Interface(), want.Interface()); err != nil && !m.forgets(bodies...) {
		return err
	}
	_, _, err = m.marshal(got)
	return err
}

func TestResetKeepsOtherFields(t *testing.T) {
	type target struct {
		Old     []int `protobuf:"1"`
		Skipped []int `protobuf:"-"`
		New     int   `protobuf:"2"`
		Secret  int   `json:"-"`
		private string
		Rest    []byte `protobuf:",unknown"`
	}
	got := target{Old: []int{1}, Skipped: []int{2}, Secret: 3, private: "4", Rest: unhex("1805")}
	err := proto.Unmarshal(unhex("1007"), &got)
	if err = errors.Join(err, enginetest.Diff(got, target{Skipped: []int{2}, New: 7, Secret: 3, private: "4"})); err != nil {
		t.Error(err)
	}
}

// TestNarrowIntegersAtTheirEdges reads numbers around each power of two, in
// each encoding and place, into each integer type.
func TestNarrowIntegersAtTheirEdges(t *testing.T) {
	for _, typ := range enginetest.TypesOf(int8(0), int16(0), int32(0), 0, uint8(0), uint16(0), uint32(0), uint(0), zooLevel(0), zooPort(0)) {
		for _, mark := range []string{"", ",fixed", ",zigzag"} {
			if mark == ",zigzag" && reflect.Zero(typ).CanUint() {
				continue
			}
			for _, place := range []reflect.Type{typ, reflect.PointerTo(typ), reflect.SliceOf(typ)} {
				if formOf(place) != scalarForm || place == typ { // a []uint8 is bytes
					testEdges(t, mustModel(reflect.StructOf([]reflect.StructField{
						{Name: "N", Type: place, Tag: reflect.StructTag(`protobuf:"1` + mark + `"`)},
					})))
				}
			}
		}
	}
}

func testEdges(t *testing.T, m *model) {
	f := record{number: 1, wire: wireOf(m.message.Fields().Get(0))}
	for _, power := range []int{7, 8, 15, 16, 31, 32, 63} {
		for _, n := range []uint64{1<<power - 1, 1 << power, -(1 << power), -(1 << power) - 1} {
			f.body = map[protowire.Type][]byte{
				protowire.VarintType:  protowire.AppendVarint(nil, n),
				protowire.Fixed32Type: protowire.AppendFixed32(nil, uint32(n)),
				protowire.Fixed64Type: protowire.AppendFixed64(nil, n),
			}[f.wire]
			packed := record{1, protowire.BytesType, f.body}
			if err := errors.Join(m.unmarshal(proto.Config{}, f.bytes()), m.unmarshal(proto.Config{}, packed.bytes())); err != nil {
				t.Error(err)
				return
			}
		}
	}
}

func TestInterfaceValuesThatCannotBeWritten(t *testing.T) {
	m := mustModel(reflect.TypeFor[zooPair[any]]())
	for _, held := range []any{new(1), []int{1}, map[string]int{}, plainTree{}, zooName("x"), []any{make(chan int)}, map[string]any{"\xff": 1}} {
		if _, written, err := m.marshal(reflect.ValueOf(&zooPair[any]{Left: held})); written || err != nil {
			t.Errorf("%T: written=%t, error: %v", held, written, err)
		}
	}
}
