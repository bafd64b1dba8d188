//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"encoding/json/jsontext"
	"errors"
	"reflect"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// FuzzV2Write writes data as a string, a name and raw JSON, and then a random value, with
// the options that seed selects.
func FuzzV2Write(f *testing.F) {
	for seed := range uint32(30) {
		f.Add(randomJSON(enginetest.NewRand(uint64(seed))), seed)
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint32) {
		r, tally := enginetest.NewRand(uint64(seed)), new(counts)
		c, text, raw := randomWriteCase(r), string(data), jsontext.Value(data)
		if err := errors.Join(
			c.compareWrites(tally, []any{text, ValueText{text}, Surveyor(seed)}),
			c.compareWrites(tally, map[string]Surveyor{text: Surveyor(seed)}),
			c.compareWrites(tally, []any{raw, Surveyor(seed)}),
			c.compareWrites(tally, RawFallback{Verbatim(text), &raw}),
			c.compareWrites(tally, MapFallback{A: 1, Rest: map[string]any{text: nil}}),
			c.compareBothWays(tally, randomWritten(r, enginetest.Pick(r, writableType(r), reflect.TypeFor[Surveyed]()))),
		); err != nil {
			t.Error(err)
		}
	})
}
