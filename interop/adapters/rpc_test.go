package adapters

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	connect1 "connectrpc.com/connect"
	"connectrpc.com/connect/v2/connecthttp"
	pb "google.golang.org/grpc/interop/grpc_testing"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// request has three fields of gRPC's SimpleRequest.
type request struct {
	Size    int32    `json:"response_size" protobuf:"2"`
	Payload *payload `json:"payload" protobuf:"3"`
	Status  *status  `json:"response_status" protobuf:"7"`
}

type payload struct {
	Body []byte `json:"body" protobuf:"2"`
}

type status struct {
	Message string `json:"message" protobuf:"2"`
}

var large = bytes.Repeat([]byte{0, 0xff, 7}, 100_000)

func plainMessages() []*request {
	return []*request{{Size: -1, Status: &status{"订单 <1>"}}, {}, {Payload: &payload{large}}, {Status: &status{"last"}}}
}

func generatedMessages() []*pb.SimpleRequest {
	return []*pb.SimpleRequest{
		{ResponseSize: -1, ResponseStatus: &pb.EchoStatus{Message: "订单 <1>"}}, {},
		{Payload: &pb.Payload{Body: large}}, {ResponseStatus: &pb.EchoStatus{Message: "last"}},
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// eachPair runs a test for every server with every client that can call it.
func eachPair[S, C any](t *testing.T, serverCodec, clientCodec codec, test func(*testing.T, client[C])) {
	for serverName, serve := range map[string]func(*testing.T, codec) string{
		"grpc-go": serveGRPC[S], "connect1": serveConnect1[S], "connect2": serveConnect2[S],
	} {
		for clientName, dial := range map[string]func(*testing.T, string, codec) client[C]{
			"grpc-go":  dialGRPC[C],
			"connect1": dialConnect1[C](), "connect1-grpc": dialConnect1[C](connect1.WithGRPC()),
			"connect2": dialConnect2[C](), "connect2-grpc": dialConnect2[C](connecthttp.WithGRPC()),
		} {
			if serverName != "grpc-go" || strings.Contains(clientName, "grpc") {
				t.Run(clientName+" to "+serverName, func(t *testing.T) { test(t, dial(t, serve(t, serverCodec), clientCodec)) })
			}
		}
	}
}

// echoes returns a test that the messages come back unchanged. It compares them only at
// the end, after the framework has reused its buffers, to catch aliasing.
func echoes[T any](messages []*T) func(*testing.T, client[T]) {
	return func(t *testing.T, c client[T]) {
		var got []*T
		s := must(c.many())
		for _, m := range messages {
			called, err := c.one(m)
			streamed := new(T)
			if err := errors.Join(err, s.send(m), s.receive(streamed)); err != nil {
				t.Fatal(err)
			}
			got = append(got, called, streamed)
		}
		if err := errors.Join(s.closeSend(), s.receive(new(T))); !errors.Is(err, io.EOF) {
			t.Errorf("the stream ended with %v", err)
		}
		for i, m := range got {
			same := reflect.DeepEqual(m, messages[i/2])
			if generated, ok := any(m).(protobuf.Message); ok {
				same = protobuf.Equal(generated, any(messages[i/2]).(protobuf.Message))
			}
			if !same {
				t.Errorf("message %d came back as %.200v", i/2, m)
			}
		}
	}
}

func TestOursAtBothEnds(t *testing.T) {
	for _, c := range []codec{must(json.New(json.Config{})), must(msgpack.New(msgpack.Config{})), must(proto.New(proto.Config{}))} {
		t.Run(c.Name(), func(t *testing.T) { eachPair[request](t, c, c, echoes(plainMessages())) })
	}
}

func TestStockProtobufAtTheOtherEnd(t *testing.T) {
	ours := must(proto.New(proto.Config{}))
	t.Run("plain server", func(t *testing.T) { eachPair[request](t, ours, nil, echoes(generatedMessages())) })
	t.Run("plain client", func(t *testing.T) { eachPair[pb.SimpleRequest](t, nil, ours, echoes(plainMessages())) })
	t.Run("generated server", func(t *testing.T) { eachPair[pb.SimpleRequest](t, ours, nil, echoes(generatedMessages())) })
	t.Run("generated client", func(t *testing.T) { eachPair[pb.SimpleRequest](t, nil, ours, echoes(generatedMessages())) })
}

func TestServerErrorReachesTheClient(t *testing.T) {
	const limit = 1000
	for _, pair := range [][2]codec{
		{must(json.New(json.Config{MaxSize: limit})), must(json.New(json.Config{}))},
		{must(msgpack.New(msgpack.Config{MaxSize: limit})), must(msgpack.New(msgpack.Config{}))},
		{must(proto.New(proto.Config{MaxSize: limit})), must(proto.New(proto.Config{}))},
	} {
		eachPair[request](t, pair[0], pair[1], func(t *testing.T, c client[request]) {
			if _, err := c.one(&request{Payload: &payload{large}}); err == nil || !strings.Contains(err.Error(), "MaxSize") {
				t.Errorf("%s: got %v", pair[0].Name(), err)
			}
			if _, err := c.one(&request{Size: 1}); err != nil {
				t.Errorf("%s, the call after: %v", pair[0].Name(), err)
			}
		})
	}
}

func post(t *testing.T, url, contentType, body string) (code int, reply string) {
	t.Helper()
	transport := new(http.Transport) // uses no proxy
	defer transport.CloseIdleConnections()
	response, err := (&http.Client{Transport: transport}).Post(url, contentType, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// These are the differences that docs/services.md describes.
func TestConnectJSONDiffersFromOurs(t *testing.T) {
	const bare, charset = "application/json", "application/json; charset=utf-8"
	const theirs, ours = `{"responseSize":1}`, `{"response_size":1}`
	c := must(json.New(json.Config{}))
	both := serveHTTP(t, connect1Handler[pb.SimpleRequest](connect1.WithCodec(c), connect1.WithCodec(WithCharset{c})))
	for _, test := range []struct{ name, addr, contentType, in, want string }{
		{"stock", serveConnect1[pb.SimpleRequest](t, nil), bare, ours, theirs},
		{"ours", serveConnect1[pb.SimpleRequest](t, c), bare, ours, ours},
		{"ours, given their key", serveConnect1[pb.SimpleRequest](t, c), bare, theirs, "{}"},
		{"v1 with a charset", serveConnect1[pb.SimpleRequest](t, c), charset, ours, theirs},
		{"v1 with both names", both, charset, ours, ours},
		{"v2 with a charset", serveConnect2[pb.SimpleRequest](t, c), charset, ours, ours},
	} {
		if code, got := post(t, "http://"+test.addr+unaryPath, test.contentType, test.in); code != http.StatusOK || got != test.want {
			t.Errorf("%s: got %d %s, want %s", test.name, code, got, test.want)
		}
	}
}
