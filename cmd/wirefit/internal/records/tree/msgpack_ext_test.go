package tree

import (
	"encoding/hex"
	"strings"
	"testing"
)

func TestMeanings(t *testing.T) {
	for _, c := range []struct {
		number        int8
		payload, want string
	}{
		{0, "6553f100 075bcd15", "Fluentd time 2023-11-14T22:13:20.123456789Z"},
		{0, "6553f100 ffffffff", ""},
		{0, "00", "msgpackr value undefined"},
		{0, "70616964", `Ruby symbol "paid"`},
		{1, "02 01234d", "Tarantool decimal -12.34"},
		{1, "03 5c", "Tarantool decimal 0.005"},
		{1, "fe 1c", "Tarantool decimal 100"},
		{1, "00 0c", "Tarantool decimal 0"},
		{1, "02 0123", ""},
		{1, "02", ""},
		{2, "f6423bdfb49e4913b3610740c9702e4b", "Tarantool UUID f6423bdf-b49e-4913-b361-0740c9702e4b"},
		{3, "3fc00000 c0000000", "msgp complex64 (1.5-2i)"},
		{4, "3ff8000000000000 c000000000000000", "msgp complex128 (1.5-2i); Tarantool datetime 1970-01-01T17:39:11.000000192Z"},
		{4, "00f1536500000000", "Tarantool datetime 2023-11-14T22:13:20Z"},
		{5, "000000006553f100 00000001", "msgp time 2023-11-14T22:13:20.000000001Z"},
		{5, "7fffffffffffffff 00000001", ""},
		{13, "cb 4278bcfe56800000", "msgpack-lite date 2023-11-14T22:13:20Z"},
		{99, "", ""},
		{7, "01", ""},
	} {
		payload, _ := hex.DecodeString(strings.ReplaceAll(c.payload, " ", ""))
		var got []string
		for _, v := range meanings(c.number, payload) {
			got = append(got, v.Reading()+" "+v.String())
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("type %d, %s: %q; want %q", c.number, c.payload, got, c.want)
		}
	}
}
