package proto_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
)

func TestPlainRandomTypes(t *testing.T) {
	var c plainTally
	if enginetest.Run(t, 1200, func(r enginetest.Rand) error {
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
			enginetest.Run(t, 100, func(r enginetest.Rand) error { return new(plainTally).round(r, m) })
		})
	}
}

// A plainTally counts values, and those that could be written.
type plainTally struct{ values, written int }

func (c *plainTally) requireVariety(t *testing.T) {
	t.Helper()
	if c.written < c.values*3/4 || c.written == c.values {
		t.Errorf("%d of %d values could be written", c.written, c.values)
	}
}

// round compares the encoding of a random value, and the decoding of its bytes,
// as they are and disturbed, into new and used targets.
func (c *plainTally) round(r enginetest.Rand, m *model) error {
	before := proto.RefereeCalls()
	c.values++
	data, written, err := m.marshal(randomValue(r, m.typ))
	if err != nil || !written {
		return err
	}
	c.written++
	if err := m.unmarshal(proto.Config{}, data); err != nil {
		return err
	}
	if proto.RefereeCalls() != before {
		return m.explain(fmt.Errorf("handed to protobuf-go: %.900x", data))
	}
	other := m.sample(r)
	if r.Chance(25) {
		data = slices.Concat(data, other)
	}
	for range 3 {
		config := enginetest.Pick(r, decodeConfigs...)
		if err := m.unmarshalOnto(config, enginetest.Pick(r, nil, other), disturb(r, m.message, data)); err != nil {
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
		err = fmt.Errorf("encoding: %w\nvalue: %+.900v", err, p)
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
	err, refusal := decodeCopy(config, data, got.Interface()), refereeDecode(config, data, message)
	if undecided(m.message, data, err, refusal) {
		return nil
	}
	if refusal != nil {
		return verdictDiff(err, refusal, data)
	}
	bodies := [][]byte{data}
	if config.Merge {
		bodies = [][]byte{start, data}
	}
	want, misfit := m.fromDynamic(message)
	if isA[*proto.UnmarshalTypeError](err) && (misfit != nil || m.hidesMisfit(bodies...)) {
		return verdictDiff(err, errors.New("an offset in the input"), data)
	}
	if err != nil || misfit != nil {
		return fmt.Errorf("verdicts differ\n  got: %s\n want: %s", errorText(err), errorText(misfit))
	}
	settle(got.Elem())
	settle(want.Elem())
	if err := enginetest.Diff(got.Interface(), want.Interface()); err != nil && !m.forgets(bodies...) {
		return err
	}
	_, _, err = m.marshal(got)
	return err
}

func TestResetSparesOtherFields(t *testing.T) {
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
