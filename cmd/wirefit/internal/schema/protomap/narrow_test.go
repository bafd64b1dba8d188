package protomap

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

func narrow(t *testing.T) *protosource.Schema { return open(t, "testdata/narrow.proto", "Narrow") }

func varintField(n protowire.Number, bits uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, n, protowire.VarintType), bits)
}

func bytesField(n protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, n, protowire.BytesType), content)
}

func TestAVarintTooWideForItsTypeIsALoss(t *testing.T) {
	const wide = 1<<32 + 5
	s := narrow(t)
	for _, test := range []struct {
		wire       []byte
		loss, kept string
	}{
		{varintField(1, wide), "$.i32: a number that does not fit int32", `"i32":5`},
		{varintField(1, 1<<31), "$.i32: a number that does not fit int32", `"i32":-2147483648`},
		{varintField(1, 1<<64-1<<31-1), "$.i32: a number that does not fit int32", `"i32":2147483647`},
		{varintField(1, 1<<64-1<<31), "", `"i32":-2147483648`},
		{varintField(2, 1<<32), "$.u32: a number that does not fit uint32", `"u32":0`},
		{varintField(2, 1<<32-1), "", `"u32":4294967295`},
		{varintField(3, wide), "$.s32: a number that does not fit sint32", `"s32":-3`},
		{varintField(3, 1<<32-1), "", `"s32":-2147483648`},
		{varintField(4, 2), "$.flag: a number that does not fit bool", `"flag":true`},
		{varintField(5, 1<<32+1), "$.level: a number that does not fit Level", `"level":"HIGH"`},
		{varintField(5, 1<<64-7), "", `"level":-7`},
		{bytesField(6, protowire.AppendVarint([]byte{1}, wide)), "$.list[1]: a number that does not fit int32", `"list":[1,5]`},
		{varintField(6, wide), "$.list[0]: a number that does not fit int32", `"list":[5]`},
		{bytesField(7, varintField(1, wide)), "$.pairs: a number that does not fit int32", `"pairs":{"5":0}`},
		{bytesField(7, varintField(2, wide)), "$.pairs.0: a number that does not fit uint32", `"pairs":{"0":5}`},
		{bytesField(8, varintField(1, wide)), "$.boxed: a number that does not fit int32", `"boxed":5`},
		{bytesField(9, varintField(2, wide)), "$.at: a number that does not fit int32", `"at":"1970-01-01T00:00:00.000000005Z"`},
		{bytesField(10, varintField(2, wide)), "$.took: a number that does not fit int32", `"took":"0.000000005s"`},
		{bytesField(11, varintField(2, wide)), "$.wait: a number that does not fit int32", `5`},
		{bytesField(12, varintField(1, 1)), "$.open: a number that does not fit NullValue", `"open":null`},
		{bytesField(13, append(bytesField(1, []byte("x/Narrow")), bytesField(2, varintField(1, wide))...)), "$.any.i32: a number that does not fit int32", `"i32":5}`},
	} {
		for _, protoJSON := range []bool{false, true} {
			err := mapper(t, s.Message, Options{Types: s.Types, ProtoJSON: protoJSON}).Decode(discard{}, test.wire)
			if lost, ok := errors.AsType[*loss.Error](err); ok && lost.Error() != test.loss || !ok && (err != nil || test.loss != "") {
				t.Errorf("%x: got %v, want %q", test.wire, err, test.loss)
			}
			var losses loss.Counter
			text, err := mapper(t, s.Message, Options{Types: s.Types, ProtoJSON: protoJSON, Losses: &losses}).ToJSON(nil, test.wire)
			if err != nil || !strings.Contains(string(text), test.kept) || len(losses.Counts()) != min(len(test.loss), 1) {
				t.Errorf("%x counting losses: got %s, %v, %v; want %s", test.wire, text, err, losses.Counts(), test.kept)
			}
		}
	}
}

func TestTheOffsetOfATimeIsALoss(t *testing.T) {
	const local, utc, reason = `"2026-03-01T00:00:00+09:00"`, `"2026-02-28T15:00:00Z"`, ": a time would come back in UTC, without its offset"
	s := narrow(t)
	for path, text := range map[string]string{
		"$.at":        `{"at":` + local + `}`,
		"$.times[0]":  `{"times":[` + local + `]}`,
		"$.days.a":    `{"days":{"a":` + local + `}}`,
		"$.any.at":    `{"any":{"@type":"x/Narrow","at":` + local + `}}`,
		"$.any.value": `{"any":{"@type":"x/google.protobuf.Timestamp","value":` + local + `}}`,
	} {
		for _, protoJSON := range []bool{false, true} {
			if _, err := mapper(t, s.Message, Options{Types: s.Types, ProtoJSON: protoJSON}).FromJSON(nil, []byte(text)); err == nil || err.Error() != path+reason {
				t.Errorf("%s: got %v", text, err)
			}
		}
		lossy := mapper(t, s.Message, Options{Types: s.Types, Losses: new(loss.Counter)})
		wire, err := lossy.FromJSON(nil, []byte(text))
		if back, again := lossy.ToJSON(nil, wire); err != nil || !strings.Contains(string(back), utc) {
			t.Errorf("%s counting losses came back as %s: %v, %v", text, back, err, again)
		}
	}
}
