package json_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
)

// FuzzAgainstStandard reads data as a document of any shape, and as the type
// that seed selects.
func FuzzAgainstStandard(f *testing.F) {
	for seed := range uint16(50) {
		r := enginetest.NewRand(uint64(seed))
		f.Add(inputFor(r, randomType(r)), seed)
		f.Add(inputFor(r, reflect.TypeFor[Record]()), seed)
	}
	m := newComparison(f, json.Config{})
	f.Fuzz(func(t *testing.T, data []byte, seed uint16) {
		typ := randomType(enginetest.NewRand(uint64(seed)))
		if err := errors.Join(
			m.compareDocument(data),
			m.marshal(string(data)),
			m.unmarshal(data, zero(typ)),
			m.unmarshal(data, prefilled(typ, uint64(seed))),
		); err != nil {
			t.Error(err)
		}
	})
}

// FuzzDecoder takes each byte of script as one use of a Decoder, on a reader whose
// behaviour seed selects.
func FuzzDecoder(f *testing.F) {
	uses := []step{tokenStep, moreStep, numberStep, strictStep, decodeStep(func() any { return nil })}
	for _, typ := range append(enginetest.TypesOf("", 0, Left{}, Record{}, ValueJSON{}, json.RawMessage{}), anyType) {
		uses = append(uses, decodeStep(zero(typ)))
	}
	for seed := range uint16(24) {
		r := enginetest.NewRand(uint64(seed))
		f.Add(append(append(randomJSON(r), '\n'), randomJSON(r)...), []byte{byte(seed), 0, 1, 11, 0, 11}, seed)
	}
	m := newComparison(f, json.Config{})
	f.Fuzz(func(t *testing.T, data, script []byte, seed uint16) {
		var steps []step
		for _, b := range script[:min(len(script), 32)] {
			steps = append(steps, uses[int(b)%len(uses)])
		}
		if err := m.compareDecoders(randomFeed(enginetest.NewRand(uint64(seed)), data), steps); err != nil {
			t.Error(err)
		}
	})
}
