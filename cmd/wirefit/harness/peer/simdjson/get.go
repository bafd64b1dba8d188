package simdjson

import simdjson "github.com/minio/simdjson-go"

// A getter holds the buffers that the library can reuse between calls.
type getter struct {
	tape    *simdjson.ParsedJson
	at      simdjson.Iter
	object  simdjson.Object
	array   simdjson.Array
	element simdjson.Element
	text    []byte
}

// getting parses the whole message, walks the parsed tape, and encodes the value again,
// because the tape does not record the value's offset in the input.
func getting(path []any) func([]byte) ([]byte, error) {
	g := new(getter)
	return func(data []byte) ([]byte, error) {
		if !simdjson.SupportedCPU() {
			return nil, errCPU
		}
		tape, err := simdjson.Parse(data, g.tape, simdjson.WithCopyStrings(false))
		if err != nil {
			return nil, err
		}
		g.tape = tape
		roots := tape.Iter()
		roots.Advance()
		if _, _, err := roots.Root(&g.at); err != nil {
			return nil, err
		}
		for _, step := range path {
			if !g.enter(step) {
				return nil, nil
			}
		}
		g.text, err = g.at.MarshalJSONBuffer(g.text[:0])
		return g.text, err
	}
}

// enter moves to a member or an element, and reports whether it exists.
func (g *getter) enter(step any) bool {
	if key, ok := step.(string); ok {
		if _, err := g.at.Object(&g.object); err != nil || g.object.FindKey(key, &g.element) == nil {
			return false
		}
		g.at = g.element.Iter
		return true
	}
	if _, err := g.at.Array(&g.array); err != nil {
		return false
	}
	elements := g.array.Iter()
	for range step.(int) + 1 {
		if kind, err := elements.AdvanceIter(&g.at); err != nil || kind == simdjson.TypeNone {
			return false
		}
	}
	return true
}
