package convert

import (
	"encoding/binary"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

func tableSchema(t *testing.T) *protosource.Schema {
	s, err := protosource.Open("testdata/table.proto", "Table", nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func lengthAnd(content string) string {
	return string(binary.AppendUvarint(nil, uint64(len(content)))) + content
}

func TestMemoryFollowsTheSizeOfARecord(t *testing.T) {
	const size = 1 << 20
	// This counts all that is ever allocated, garbage too, so it is above the peak.
	// A tree of such a record takes hundreds.
	const allocatedPerByte = 25
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	packed := func(key, element string) string {
		return "\x81" + string(appendStr(nil, key)) + string(appendLongHead(nil, fixArray, size)) + fill(element)
	}
	var entries, members strings.Builder
	for i := 0; entries.Len() < size; i++ {
		fmt.Fprintf(&entries, "\x1a\x07\x0a\x05%05x", i)
		fmt.Fprintf(&members, `"%05x":"",`, i)
	}
	merged := "\x3a" + lengthAnd(fill("a"))
	for range 200 {
		merged = "\x22" + lengthAnd(merged) + "\x22\x00"
	}
	s := tableSchema(t)
	for from, inputs := range map[records.Format]map[string]string{
		Proto: {
			"empty messages": fill("\x0a\x00"), "packed list": "\x12" + lengthAnd(fill("\x01")), "unpacked list": fill("\x10\x01"),
			"map": entries.String(), "one key": fill("\x1a\x00"), "merged messages": merged, "escapes": "\x3a" + lengthAnd(fill("\x01")),
			"Any": "\x2a" + lengthAnd("\x0a\x07x/Table\x12"+lengthAnd(fill("\x0a\x00"))),
		},
		JSON: {
			"empty messages": `{"rows":[` + fill("{},") + `{}]}`, "list": `{"ints":[` + fill("-1,") + `0]}`, "map": `{"names":{` + members.String() + `"":""}}`,
			"Any": `{"any":{"@type":"x/Table","rows":[` + fill("{},") + `{}]}}`,
		},
		Msgpack: {"empty messages": packed("rows", "\x80"), "list": packed("ints", "\xff"), "JSON text": packed("raw", "\xc2")},
	} {
		targets := []Options{{To: Proto}}
		if from == Proto {
			targets = []Options{{To: JSON}, {To: JSON, ProtoJSON: true}, {To: Msgpack}}
		}
		for name, record := range inputs {
			for _, o := range targets {
				o.From, o.Schema, o.FromFraming = from, s, Single
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				_, err := runOn(t, o, strings.NewReader(record), io.Discard)
				runtime.ReadMemStats(&after)
				if perByte := (after.TotalAlloc - before.TotalAlloc) / uint64(len(record)); err != nil || perByte > allocatedPerByte {
					t.Errorf("%s from %s to %s, canonical %t: %d bytes for each: %v", name, from, o.To, o.ProtoJSON, perByte, err)
				}
			}
		}
	}
}

// The output of the first size is spooled, and that of the second is made twice.
func TestLongOutputIsWholeOrAbsent(t *testing.T) {
	const row, unknownField = `{"quantity":0,"warehouse":0,"supplier":0}`, "\x78\x01"
	s := tableSchema(t)
	for _, rows := range []int{20_000, 200_000} {
		record := strings.Repeat("\x0a\x00", rows) + "\x0a" + lengthAnd(unknownField)
		in := "\x00" + lengthAnd(record) + "\x00"
		text := "{}\n" + `{"rows":[` + strings.Repeat(row+",", rows) + row + "]}\n{}\n"
		for to, want := range map[records.Format]string{JSON: text, Msgpack: through(t, text, JSON, Msgpack)} {
			o := Options{From: Proto, To: to, Schema: s, FromFraming: Delimited}
			if out, _, err := run(t, o, in); err == nil || out != through(t, "{}", JSON, to) {
				t.Errorf("%d rows to %s: a loss at the end leaves %d bytes: %v", rows, to, len(out), err)
			}
			o.Lossy = true
			if out, notes, err := run(t, o, in); err != nil || out != want || notes != "Lost at $.rows[]: Row has no field 15 (1 time)\n" {
				t.Errorf("%d rows to %s: got %d bytes, want %d: %v, %s", rows, to, len(out), len(want), err, notes)
			}
		}
		framed, _, err := run(t, Options{From: Proto, To: Msgpack, Schema: s, FromFraming: Delimited, ToFraming: GRPC, Lossy: true}, in)
		if back, _, backErr := run(t, Options{From: Msgpack, To: JSON, FromFraming: GRPC}, framed); err != nil || backErr != nil || back != text {
			t.Errorf("%d rows in gRPC frames: got %d bytes, want %d: %v, %v", rows, len(back), len(text), err, backErr)
		}
	}
}

func TestLongTextIsCutBetweenCharacters(t *testing.T) {
	text := strings.Repeat("\x01名前", 200_000)
	want := `{"text":"` + strings.Repeat(`\u0001名前`, 200_000) + "\"}\n"
	for from, in := range map[records.Format]string{Proto: "\x3a" + lengthAnd(text), Msgpack: pack(t, map[string]string{"text": text})} {
		if out, _, err := run(t, Options{From: from, To: JSON, Schema: tableSchema(t), FromFraming: Single, IsTerminal: func(io.Writer) bool { return true }}, in); err != nil || out != want {
			t.Errorf("from %s: got %d bytes, want %d: %v", from, len(out), len(want), err)
		}
	}
}
