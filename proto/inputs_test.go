package proto_test

import (
	"encoding/hex"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
)

// unhex returns the bytes that hexadecimal digits spell, with any spaces among them.
func unhex(digits string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

// A record is one field on the wire. Its body has no length and no end of group.
type record struct {
	number protowire.Number
	wire   protowire.Type
	body   []byte
}

// records returns the well-formed records at the front of data.
func records(data []byte) (list []record) {
	for {
		number, wire, size := protowire.ConsumeField(data)
		if size < 0 {
			return list
		}
		_, _, tagSize := protowire.ConsumeTag(data)
		body := data[tagSize:size]
		switch wire {
		case protowire.BytesType:
			body, _ = protowire.ConsumeBytes(body)
		case protowire.StartGroupType:
			body, _ = protowire.ConsumeGroup(number, body)
		}
		list, data = append(list, record{number, wire, body}), data[size:]
	}
}

func (f record) with(body []byte) record { return record{f.number, f.wire, body} }

func (f record) sameTag(g record) bool { return f.number == g.number && f.wire == g.wire }

func (f record) bytes() []byte { return f.append(nil, protowire.AppendVarint) }

// append writes the record, leaving the spelling of its tags and length to varint.
func (f record) append(out []byte, varint func([]byte, uint64) []byte) []byte {
	out = varint(out, protowire.EncodeTag(f.number, f.wire))
	if f.wire == protowire.BytesType {
		out = varint(out, uint64(len(f.body)))
	}
	out = append(out, f.body...)
	if f.wire == protowire.StartGroupType {
		out = varint(out, protowire.EncodeTag(f.number, protowire.EndGroupType))
	}
	return out
}

func joinRecords(list []record) (out []byte) {
	for _, f := range list {
		out = f.append(out, protowire.AppendVarint)
	}
	return out
}

// wireOf returns the wire type of one value of a field.
func wireOf(field protoreflect.FieldDescriptor) protowire.Type {
	switch field.Kind() {
	case protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind, protoreflect.FloatKind:
		return protowire.Fixed32Type
	case protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind, protoreflect.DoubleKind:
		return protowire.Fixed64Type
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return protowire.BytesType
	case protoreflect.GroupKind:
		return protowire.StartGroupType
	}
	return protowire.VarintType
}

func randomRecord(r enginetest.Rand, number protowire.Number, wire protowire.Type) record {
	return records(prototest.RandomField(r, number, wire))[0]
}

func unknownRecord(r enginetest.Rand) record { return records(prototest.UnknownField(r))[0] }

// wireTokens are put into input to damage it: tags of each wire type, numbers
// out of range, varints at and past their limit, and broken UTF-8.
var wireTokens = []string{
	"\x00", "\x01", "\x08", "\x09", "\x0a", "\x0b", "\x0c", "\x0d", "\x0e", "\x0f", "\x12\x00", "\x7f", "\x80", "\xff",
	"\xf8\xff\xff\xff\x0f\x00", "\x80\x80\x80\x80\x10\x00", "\xff\xff\xff\xff\x07", "\xff\xff\xff\xff\x0f", "\x80\x80\x80\x80\x10",
	"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", "\xed\xa0\x80", "\xc0\x80",
}

// A wireStyle gives, in percent, how often a writer departs from the usual encoding
// in each way.
type wireStyle struct {
	shuffle, repack, split, repeat, drop, unknown, miswire, pad, damage int
}

func randomStyle(r enginetest.Rand) wireStyle {
	some := func(percent int) int { return enginetest.Pick(r, 0, 0, percent) }
	return wireStyle{
		shuffle: some(100), repack: some(60), split: some(40), repeat: some(15), drop: some(15),
		unknown: some(10), miswire: some(5), pad: some(20), damage: some(4),
	}
}

// mutate returns the encoding of a message as another writer, or a faulty one,
// might have left it.
func mutate(r enginetest.Rand, message protoreflect.MessageDescriptor, data []byte) []byte {
	data = randomStyle(r).rewrite(r, message, data)
	if r.Chance(20) {
		return enginetest.Damage(r, data, wireTokens...)
	}
	return data
}

func (h wireStyle) rewrite(r enginetest.Rand, message protoreflect.MessageDescriptor, data []byte) (out []byte) {
	var list []record
	for _, f := range records(data) {
		if r.Chance(h.unknown) {
			list = append(list, unknownRecord(r))
		}
		if r.Chance(h.miswire) {
			list = append(list, randomRecord(r, f.number, enginetest.Pick(r, prototest.WireTypes...)))
		}
		if r.Chance(h.repeat) {
			list = append(list, enginetest.Pick(r, f, randomRecord(r, f.number, f.wire)))
		}
		if !r.Chance(h.drop) {
			list = append(list, h.reencode(r, message.Fields().ByNumber(f.number), f)...)
		}
	}
	if r.Chance(h.shuffle) {
		r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	for _, f := range list {
		out = f.append(out, func(out []byte, n uint64) []byte { return append(out, h.padded(r, protowire.AppendVarint(nil, n))...) })
	}
	// The lengths around this damage are true, so the decoder gets as far as it.
	if r.Chance(h.damage) {
		return enginetest.Damage(r, out, wireTokens...)
	}
	return out
}

// reencode returns records that mean what f does.
func (h wireStyle) reencode(r enginetest.Rand, field protoreflect.FieldDescriptor, f record) []record {
	switch {
	case field == nil:
	case field.Message() != nil && f.wire == wireOf(field):
		parts := [][]byte{f.body}
		if inner := records(f.body); field.Cardinality() != protoreflect.Repeated && r.Chance(h.split) {
			at := r.IntN(len(inner) + 1)
			parts = [][]byte{joinRecords(inner[:at]), joinRecords(inner[at:])}
		}
		var list []record
		for _, part := range parts {
			list = append(list, f.with(h.rewrite(r, field.Message(), part)))
		}
		return list
	case field.IsList() && field.Message() == nil && wireOf(field) != protowire.BytesType && r.Chance(h.repack):
		return h.repacked(r, wireOf(field), f)
	case f.wire == protowire.VarintType:
		f.body = h.padded(r, f.body)
	}
	return []record{f}
}

// repacked returns the numbers in f as a mixture of single values and packed runs.
func (h wireStyle) repacked(r enginetest.Rand, wire protowire.Type, f record) (list []record) {
	run := record{number: f.number, wire: protowire.BytesType}
	for rest := f.body; len(rest) > 0; {
		size := protowire.ConsumeFieldValue(f.number, wire, rest)
		if size < 0 {
			return []record{f}
		}
		value := rest[:size]
		if rest = rest[size:]; wire == protowire.VarintType {
			value = h.padded(r, value)
		}
		if r.Chance(70) {
			run.body = append(run.body, value...)
			continue
		}
		list, run.body = append(list, run, record{f.number, wire, value}), nil
	}
	return append(list, run)
}

// padded now and then lengthens a varint with zeros, as far as the format allows.
func (h wireStyle) padded(r enginetest.Rand, varint []byte) []byte {
	if !r.Chance(h.pad) {
		return varint
	}
	varint = slices.Clone(varint)
	for size := enginetest.Pick(r, 2, 3, 5, 10); len(varint) < size; varint = append(varint, 0) {
		varint[len(varint)-1] |= 0x80
	}
	return varint
}
