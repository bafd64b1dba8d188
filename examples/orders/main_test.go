package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptrace"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/httpcodec"
)

const freePort = "127.0.0.1:0"

type running struct {
	httpAddr, grpcAddr string
	stop               func() error // waits for the shutdown
}

func start(t *testing.T) running {
	httpListener, grpcListener := must(net.Listen("tcp", freePort)), must(net.Listen("tcp", freePort))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- serve(ctx, httpListener, grpcListener, slog.New(slog.NewTextHandler(t.Output(), nil))) }()
	stop := sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
	return running{httpListener.Addr().String(), grpcListener.Addr().String(), stop}
}

func (s running) request(ctx context.Context, method, path string, body io.Reader) *http.Request {
	return must(http.NewRequestWithContext(ctx, method, "http://"+s.httpAddr+path, body))
}

func (s running) dial(t *testing.T, options ...grpc.CallOption) *grpc.ClientConn {
	conn := must(grpc.NewClient("passthrough:///"+s.grpcAddr,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithDefaultCallOptions(options...)))
	t.Cleanup(func() { conn.Close() })
	return conn
}

// stockCodec is gRPC's own: variables are initialized before init replaces it.
var stockCodec = encoding.GetCodecV2("proto")

// Only the registered codec takes plain structs, here at both ends.
func TestRegisteredGRPCClient(t *testing.T) {
	request := &GetOrderRequest{ID: "A-1"}
	if _, err := stockCodec.Marshal(request); err == nil {
		t.Fatal("the stock codec takes a plain struct")
	}
	var got Order
	var header metadata.MD
	if err := start(t).dial(t).Invoke(t.Context(), getOrderMethod, request, &got, grpc.Header(&header)); err != nil || got.Customer != "Corner Cafe" {
		t.Errorf("got %+v, %v", got, err)
	}
	// The server answers with the Content-Type of the request.
	if got := strings.Join(header.Get("content-type"), ", "); got != "application/grpc" {
		t.Errorf("the Content-Type is %q", got)
	}
}

// The client knows only orders.proto, and has gRPC's own codec.
func TestStockGRPCClient(t *testing.T) {
	conn := start(t).dial(t, grpc.ForceCodecV2(stockCodec))
	method := ordersProto(t).Services().Get(0).Methods().Get(0)
	call := func(request string) (pb.Message, error) {
		in, out := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
		if err := protojson.Unmarshal([]byte(request), in); err != nil {
			t.Fatal(err)
		}
		return out, conn.Invoke(t.Context(), fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name()), in, out)
	}

	const order = `{"id":"A-1","customer":"Corner Cafe","items":[{"name":"green tea","quantity":2,"cents":"450"}],"createdAt":"2025-03-01T09:30:00Z"}`
	want := dynamicpb.NewMessage(method.Output())
	if err := protojson.Unmarshal([]byte(order), want); err != nil {
		t.Fatal(err)
	}
	if got, err := call(`{"id":"A-1"}`); err != nil || !pb.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if _, err := call(`{"id":"A-2"}`); status.Code(err) != codes.NotFound {
		t.Errorf("an unknown order gives %v", err)
	}
}

func TestOrdersCrossFormats(t *testing.T) {
	s, formats := start(t), []httpcodec.Format{httpcodec.JSON, httpcodec.MessagePack, httpcodec.Protobuf}
	for _, in := range formats {
		sent, saved := Order{Customer: "茶馆 </script>", Items: []Item{{"\"tea\"\n", 1, 1<<53 + 1}}}, Order{}
		writer := httpcodec.Client{Format: in}
		location := must(writer.Do(s.request(t.Context(), "POST", "/orders", nil), &sent, &saved)).Header.Get("Location")
		sent.ID, sent.CreatedAt = saved.ID, saved.CreatedAt
		for _, out := range formats {
			reader, got := httpcodec.Client{Format: out}, Order{}
			resp := must(reader.Do(s.request(t.Context(), "GET", location, nil), nil, &got))
			if name := resp.Header.Get("Content-Type"); name != out.MediaType() || !reflect.DeepEqual(got, sent) {
				t.Errorf("%s to %s: %s %+v, want %+v", in, out, name, got, sent)
			}
		}
	}
}

func TestRejectedOrdersAreNotStored(t *testing.T) {
	s, client, items := start(t), httpcodec.Client{Format: httpcodec.MessagePack}, []Item{{"tea", 1, 1}}
	for _, test := range []struct {
		order  Order
		accept string
		status int
	}{
		{Order{Customer: "a", Items: items}, "text/html", 406},
		{Order{Customer: strings.Repeat("a", 64<<10), Items: items}, "*/*", 413},
		{Order{Customer: "\xff", Items: items}, "*/*", 400},
		{Order{Customer: "a"}, "*/*", 422},
		{Order{Customer: "a", Items: []Item{{"tea", 0, 1}}}, "*/*", 422},
	} {
		req := s.request(t.Context(), "POST", "/orders", nil)
		req.Header.Set("Accept", test.accept)
		if resp, err := client.Do(req, test.order, nil); resp == nil || resp.StatusCode != test.status {
			t.Errorf("got %v, want %d", err, test.status)
		}
	}
	if resp, err := client.Do(s.request(t.Context(), "GET", "/orders/A-2", nil), nil, nil); resp == nil || resp.StatusCode != 404 {
		t.Errorf("got %v, want 404", err)
	}
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	s := start(t)
	body, sender := io.Pipe()
	// The server says 100 Continue once the handler reads.
	trace := &httptrace.ClientTrace{Got100Continue: func() {
		go s.stop() //nolint:errcheck // the test's cleanup checks it
		go func() {
			awaitClosed(s.httpAddr)
			fmt.Fprint(sender, `{"customer":"a","items":[{"name":"tea","quantity":1}]}`)
			sender.Close()
		}()
	}}
	req := s.request(httptrace.WithClientTrace(t.Context(), trace), "POST", "/orders", body)
	req.Header.Set("Expect", "100-continue")
	var got Order
	if _, err := new(httpcodec.Client).Do(req, nil, &got); err != nil || got.ID != "A-2" {
		t.Errorf("got %+v, %v", got, err)
	}
}

// awaitClosed returns when nothing listens at addr any more.
func awaitClosed(addr string) {
	for {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			return
		}
		conn.Close()
		time.Sleep(time.Millisecond)
	}
}

func TestAddressInUse(t *testing.T) {
	err := run(t.Context(), freePort, start(t).grpcAddr, slog.New(slog.DiscardHandler))
	if err == nil || !strings.HasPrefix(err.Error(), "-grpc: ") {
		t.Errorf("got %v", err)
	}
}
