package compat

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// maxTestValues limits the test values of a message. Each level below gets a quarter as many.
const maxTestValues = 200

// testValues returns values of a type: first an ordinary one, then its boundary values.
// The type that will read them may be nil. There is always at least one.
func (t transfer) testValues(of, reader *model.Type, depth int) (values []any) {
	if reader != nil {
		reader = reader.Bare()
	}
	switch of.Kind {
	case model.Optional:
		return append(t.testValues(of.Elem, reader, depth), nil)
	case model.List:
		return t.listValues(of, reader, depth)
	case model.Map:
		return t.mapValues(of, reader, depth)
	}
	if reader != nil && reader.Kind == model.List {
		reader = reader.Elem.Bare()
	}
	switch {
	case of.Kind == model.Struct:
		return t.messageValues(of.Message, reader, depth)
	case of.Enum != nil:
		return enumValues(of, reader)
	case of.Opaque:
		for _, sample := range of.Samples {
			values = append(values, sample)
		}
		return append(values, "")
	}
	return scalarValues(of)
}

func scalarValues(of *model.Type) []any {
	switch of.Kind {
	case model.Bool:
		return []any{true, false}
	case model.Int:
		most := int64(math.MaxInt64 >> (64 - of.Bits))
		return []any{int64(7), int64(-7), most, -most - 1, int64(0)}
	case model.Uint:
		return []any{uint64(7), uint64(math.MaxUint64) >> (64 - of.Bits), uint64(0)}
	case model.Float:
		if of.Bits == 32 {
			return []any{float32(1.5), float32(0.1), float32(math.MaxFloat32), float32(0)}
		}
		return []any{1.5, math.Pi, math.MaxFloat64, 0.0}
	case model.Bytes:
		if of.Len > 0 {
			return []any{bytes.Repeat([]byte{7}, of.Len), bytes.Repeat([]byte{0xff}, of.Len)}
		}
		return []any{[]byte("text"), []byte("7"), []byte{0xff}, []byte(`{"a":7}`), []byte{}}
	case model.Time:
		return []any{time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC)}
	case model.Open:
		return []any{"text", 1.5, true, []any{"text"}, []model.Entry{{Key: "a", Value: "text"}}, nil}
	}
	// A string may have to be a number, or JSON.
	values := []any{"text", "7", "1.5", `{"a":7}`, ""}
	if of.AnyBytes {
		values = append(values, "caf\xe9")
	}
	return values
}

// enumValues skips the values that differ between two enums, which compareEnums tests.
func enumValues(of, reader *model.Type) (values []any) {
	for _, c := range of.Enum.Values {
		if reader == nil || reader.Enum == nil {
			values = append(values, c.Value)
		} else if match := reader.Enum.Named(c.Name); match != nil && model.Text(match.Value) == model.Text(c.Value) {
			values = append(values, c.Value)
		}
	}
	if !slices.ContainsFunc(values, func(v any) bool { return !model.IsZero(of, v) }) && reader != nil {
		return enumValues(of, nil)
	}
	if len(values) > 1 && model.IsZero(of, values[0]) {
		values = append(values[1:], values[0])
	}
	if reader != nil && reader.Enum != nil && !of.Enum.Closed && !reader.Enum.Closed && of.Shape != reader.Shape {
		values = append(values, scalarValues(of)...)
	}
	return values
}

func (t transfer) listValues(of, reader *model.Type, depth int) (values []any) {
	if reader != nil && reader.Kind == model.List {
		reader = reader.Elem
	}
	items := t.testValues(of.Elem, reader, depth)
	for _, item := range items {
		values = append(values, slices.Repeat([]any{item}, max(of.Len, 1)))
	}
	if of.Len > 0 {
		return values
	}
	if reader == nil || reader.Kind != model.Map { // see repeatKey
		values = slices.Insert(values, 1, any([]any{items[0], items[min(1, len(items)-1)]}))
	}
	return append(values, []any{})
}

func (t transfer) mapValues(of, reader *model.Type, depth int) (values []any) {
	var keyReader, valueReader *model.Type
	if reader != nil && reader.Kind == model.Map {
		keyReader, valueReader = reader.Key, reader.Elem
	}
	keys, items := t.testValues(of.Key, keyReader, depth), t.testValues(of.Elem, valueReader, depth)
	for _, item := range items {
		values = append(values, []model.Entry{{Key: keys[0], Value: item}})
	}
	for _, key := range keys[1:] {
		values = append(values, []model.Entry{{Key: key, Value: items[0]}})
	}
	return append(values, []model.Entry{})
}

func (t transfer) messageValues(m *model.Message, reader *model.Type, depth int) (values []any) {
	if depth == model.MaxDepth {
		return []any{model.Record{}}
	}
	fields, separately := m.Fields, reader != nil && comparedSeparately(m, reader.Message)
	if separately {
		fields = t.representativeField(m, reader.Message)
	}
	for _, f := range fields {
		if f.Keys[t.format] == "" || len(values) >= maxTestValues>>(2*depth) {
			continue
		}
		var matchType *model.Type
		if separately {
			matchType = t.pairing(m, reader.Message)[f].Type
		}
		testValues := t.testValues(f.Type, matchType, depth+1)
		if separately {
			testValues = testValues[:min(len(testValues), 2)]
		}
		for _, value := range testValues {
			if r := t.required(m, depth+1); value != nil {
				r[f] = value
				values = append(values, r)
			}
		}
	}
	return append(values, t.required(m, depth+1))
}

// representativeField picks at most one field to show whether a message arrives. It prefers one
// that has not changed, since changes within the message are reported there.
func (t transfer) representativeField(m, other *model.Message) (chosen []*model.Field) {
	s, best := t.comparison.messagePair(pair[*model.Message]{m, other}), 0
	for _, f := range m.Fields {
		match, score := s.matches[f], 1
		if match == nil || f.Keys[t.format] == "" || match.Keys[t.format] == "" {
			continue
		}
		if s.describe(pair[*model.Field]{f, match}).Kinds == nil {
			score += 2
		}
		if leaf := f.Type.Leaf(); leaf.Message == nil && leaf.Enum == nil {
			score++
		}
		if score > best {
			chosen, best = []*model.Field{f}, score
		}
	}
	return chosen
}

// required returns the smallest valid message.
func (t transfer) required(m *model.Message, depth int) model.Record {
	r := model.Record{}
	for _, f := range m.Fields {
		switch inner := f.Type.Bare().Message; {
		case !f.Required:
		case inner == nil:
			r[f] = t.testValues(f.Type, nil, depth)[0]
		case depth < model.MaxDepth:
			r[f] = t.required(inner, depth+1)
		}
	}
	return r
}
