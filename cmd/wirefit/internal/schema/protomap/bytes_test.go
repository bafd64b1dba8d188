package protomap

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
)

func TestIDsInHex(t *testing.T) {
	const (
		plain  = `syntax = "proto3"; message Span { bytes span_id = 1; }`
		marked = "syntax = \"proto3\"; message Span {\nbytes span_id = 1; // wirefit:hex\n}"
		otlp   = `syntax = "proto3"; package opentelemetry.proto.trace.v1; message Span { bytes span_id = 1; }`
	)
	for _, c := range []struct {
		schema, id string
		protoJSON  bool
		want       string // the bytes in hex, a space and the id that comes back; or the loss
	}{
		{otlp, "EEE19B7EC3C1B174", false, "eee19b7ec3c1b174 eee19b7ec3c1b174"},
		{otlp, "aaaaaaaaaaaaaaaa", true, "aaaaaaaaaaaaaaaa qqqqqqqqqqo="},
		{otlp, "7uGbfsPBsXQ=", false, "eee19b7ec3c1b174 eee19b7ec3c1b174"},
		{marked, "00ff", false, "00ff 00ff"},
		{marked, "AP8=", false, "$.spanId: a string that is not hex"},
		{plain, "eee19b7ec3c1b174", false, "$.spanId: hex digits, where the schema has bytes in base64"},
		{plain, "0011223344556677", true, "$.spanId: hex digits"},
		{plain, "AAAAAAAAAAEAAAAA", false, "000000000000000100000000 AAAAAAAAAAEAAAAA"},
		{plain, "beef", false, "6de79f beef"},
	} {
		m := mapper(t, compile(t, c.schema), Options{ProtoJSON: c.protoJSON})
		wire, err := m.FromJSON(nil, fmt.Appendf(nil, `{"spanId":%q}`, c.id))
		got := fmt.Sprint(err)
		if err == nil {
			back, _ := m.ToJSON(nil, wire)
			got = hex.EncodeToString(wire[2:]) + " " + strings.Split(string(back), `"`)[3]
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s in %s:\n got %s\nwant %s", c.id, c.schema, got, c.want)
		}
	}
}
