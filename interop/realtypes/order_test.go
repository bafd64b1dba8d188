package realtypes

import (
	"bytes"
	"database/sql"
	std "encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	vmihailenco "github.com/vmihailenco/msgpack/v5"

	"github.com/wirefit/wirefit/httpcodec"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

type (
	order struct {
		ID       uuid.UUID                     `protobuf:"1"`
		Parent   uuid.NullUUID                 `protobuf:"2"`
		Others   []uuid.NullUUID               `protobuf:"3"`
		Total    decimal.Decimal               `protobuf:"4"`
		Discount decimal.NullDecimal           `protobuf:"5"`
		Tax      sql.Null[decimal.Decimal]     `protobuf:"6"`
		Prices   map[uuid.UUID]decimal.Decimal `protobuf:"7"`
		Fee      money                         `protobuf:"8"`
		Tip      rounded                       `protobuf:"9"`
	}
	money   struct{ decimal.Decimal }
	rounded struct{ decimal.Decimal }
)

func (r rounded) MarshalJSON() ([]byte, error) { return []byte(r.StringFixed(2)), nil }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	id     = uuid.MustParse("6ba7b810-9dad-11d1-80b4-00c04fd430c8")
	price  = decimal.RequireFromString("12.500")
	orders = []order{{}, {
		id, uuid.NullUUID{UUID: id, Valid: true}, []uuid.NullUUID{{}, {UUID: id, Valid: true}}, price, decimal.NewNullDecimal(decimal.Zero),
		sql.Null[decimal.Decimal]{V: price, Valid: true}, map[uuid.UUID]decimal.Decimal{id: price, {}: {}}, money{price}, rounded{price},
	}}
)

func sameJSON(t *testing.T, name string, got, want any) {
	t.Helper()
	if a, b := must(std.Marshal(got)), must(std.Marshal(want)); !bytes.Equal(a, b) {
		t.Errorf("%s: got %s\nwant %s", name, a, b)
	}
}

func TestOrdersRoundTrip(t *testing.T) {
	for _, sent := range orders {
		var fromMsgpack, fromProto order
		if err := errors.Join(msgpack.Unmarshal(must(msgpack.Marshal(&sent)), &fromMsgpack), proto.Unmarshal(must(proto.Marshal(&sent)), &fromProto)); err != nil {
			t.Fatal(err)
		}
		sameJSON(t, "msgpack", fromMsgpack, sent)
		sameJSON(t, "proto", fromProto, sent)
	}
}

func TestVmihailencoReadsANullUUID(t *testing.T) {
	var got []uuid.NullUUID
	if err := vmihailenco.Unmarshal(must(msgpack.Marshal(orders[1].Others)), &got); err != nil {
		t.Fatal(err)
	}
	sameJSON(t, "vmihailenco", got, orders[1].Others)
}

// echo sends a value to a server that reads it into a T and writes it back. It returns the
// Content-Type of the request. If that is a binary format, it checks that the response has
// the same one.
func echo[T any](t *testing.T, format httpcodec.Format, sent *T) (got *T, contentType string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Sent-As", r.Header.Get("Content-Type"))
		if v := new(T); httpcodec.Read(w, r, v) == nil {
			_ = httpcodec.Write(w, r, http.StatusOK, v)
		}
	}))
	defer server.Close()
	client, got := httpcodec.Client{Format: format, HTTP: server.Client()}, new(T)
	resp, err := client.Do(must(http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, nil)), sent, got)
	if err != nil {
		t.Fatal(err)
	}
	if contentType = resp.Header.Get("Sent-As"); contentType != "application/json" && resp.Header.Get("Content-Type") != contentType {
		t.Errorf("sent as %s, and answered as %s", contentType, resp.Header.Get("Content-Type"))
	}
	return got, contentType
}

func TestOrdersKeepTheirFormatsOverHTTP(t *testing.T) {
	for _, format := range []httpcodec.Format{httpcodec.MessagePack, httpcodec.Protobuf} {
		for _, sent := range orders {
			got, contentType := echo(t, format, &sent)
			if sameJSON(t, string(format), got, sent); contentType != format.MediaType() {
				t.Errorf("%s was sent as %s", format, contentType)
			}
		}
		if _, contentType := echo(t, format, &order{Tip: rounded{decimal.RequireFromString("0.125")}}); contentType != "application/json" {
			t.Errorf("a value that JSON rounds was sent as %s", contentType)
		}
	}
}
