package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/wirefit/wirefit/proto"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestPrintsWhatTheDocsShow(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), options{topic: "orders", orders: "../orders.ndjson", timeout: 3 * time.Minute}, &out); err != nil {
		t.Fatal(err)
	}
	shown := regexp.MustCompile("(?s)\\$ go run \\.\n(.*?)```").FindSubmatch(must(os.ReadFile("README.md")))
	if string(shown[1]) != out.String() {
		t.Errorf("it prints\n%sand README.md shows\n%s", &out, shown[1])
	}
}

// laterOrder is what a newer producer writes.
type laterOrder struct {
	ID     string `protobuf:"1"`
	Coupon string `protobuf:"8"`
}

func TestDecoderTakesOnlyVersionsOfItsSubject(t *testing.T) {
	server := srfake.New()
	defer server.Close()
	registry := must(sr.NewClient(sr.URLs(server.URL())))
	record := func(subject string, v any, index int) []byte {
		schema := sr.Schema{Schema: must(proto.Schema(v, "shop")), Type: sr.TypeProtobuf}
		id := must(registry.RegisterSchema(t.Context(), subject, schema, -1, -1))
		return must(sr.AppendEncode(nil, v, new(sr.ConfluentHeader), id, []int{index}, proto.Append))
	}
	d := decoder{registry: registry, subject: "orders-value"}
	check := func(value []byte, want string) {
		t.Helper()
		order, err := d.decode(t.Context(), value)
		if got := fmt.Sprintf("%s: %v", order.ID, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
	check([]byte(`{"id":"A"}`), "A: <nil>")
	check(record("orders-value", Order{ID: "B"}, 0), "B: <nil>")
	check(record("orders-value", laterOrder{"C", "XMAS"}, 0), "C: <nil>")
	check(record("addresses-value", Address{Province: "D"}, 0), "the schema id 3")
	check(record("orders-value", Order{ID: "E"}, 1), "does not name the first message")
	check([]byte{0, 0}, "too short")
	check(nil, "unexpected end")
}

func TestConsumerKeepsAnAccount(t *testing.T) {
	var c consumer
	c.expect([]Order{{ID: "A", Items: []Item{{Quantity: 1}}}, {ID: "B"}})
	if c.handle(&Order{ID: "A", Items: []Item{{Quantity: 2}}}) == nil || c.handle(&Order{ID: "C"}) == nil {
		t.Error("it takes a changed or an unknown order")
	}
	for range 2 {
		if err := c.handle(&Order{ID: "B"}); err != nil {
			t.Fatal(err)
		}
	}
	if c.repeated != 1 || len(c.missing) != 1 {
		t.Errorf("%d repeated, and missing %v", c.repeated, c.missing)
	}
}
