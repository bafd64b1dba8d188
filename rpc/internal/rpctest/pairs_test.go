package rpctest

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	connect1 "connectrpc.com/connect"
	"connectrpc.com/connect/v2/connecthttp"
	"google.golang.org/grpc"
	pb "google.golang.org/grpc/interop/grpc_testing"
	reference "google.golang.org/protobuf/encoding/protojson"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/protojson"
	connectcodec1 "github.com/wirefit/wirefit/rpc/connectcodec"
	connectcodec2 "github.com/wirefit/wirefit/rpc/connectcodec/v2"
	"github.com/wirefit/wirefit/rpc/grpccodec"
	"github.com/wirefit/wirefit/rpc/internal/must"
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

// eachPair runs a test for every server with every client that can call it.
func eachPair[S, C any](t *testing.T, serverEnd, clientEnd end, test func(*testing.T, client[C])) {
	for serverName, serve := range map[string]func(*testing.T, end) string{
		"grpc-go": serveGRPC[S], "connect1": serveConnect1[S], "connect2": serveConnect2[S],
	} {
		for clientName, dial := range map[string]func(*testing.T, string, end) client[C]{
			"grpc-go":  dialGRPC[C],
			"connect1": dialConnect1[C](), "connect1-grpc": dialConnect1[C](connect1.WithGRPC()),
			"connect2": dialConnect2[C](), "connect2-grpc": dialConnect2[C](connecthttp.WithGRPC()),
			"connect1-web": dialConnect1[C](connect1.WithGRPCWeb()), "connect2-web": dialConnect2[C](connecthttp.WithGRPCWeb()),
		} {
			if serverName != "grpc-go" || strings.Contains(clientName, "grpc") {
				t.Run(clientName+" to "+serverName, func(t *testing.T) { test(t, dial(t, serve(t, serverEnd), clientEnd)) })
			}
		}
	}
}

// echoes returns a test that the messages come back unchanged. It compares them only at
// the end, after the framework has reused its buffers, to catch aliasing.
func echoes[T any](messages []*T) func(*testing.T, client[T]) {
	return func(t *testing.T, c client[T]) {
		var got []*T
		s := must.Get(c.many())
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
	for _, c := range []codec{must.Get(json.New(json.Config{})), must.Get(msgpack.New(msgpack.Config{})), must.Get(proto.New(proto.Config{}))} {
		t.Run(c.Name(), func(t *testing.T) { eachPair[request](t, using(c), using(c), echoes(plainMessages())) })
	}
}

// installed and installedJSON have the codecs as this module's packages install them.
func installed() end {
	pooled := must.Get(grpccodec.New(proto.Config{}))
	return end{
		[]grpc.ServerOption{grpc.ForceServerCodecV2(pooled)}, []grpc.CallOption{grpc.ForceCodecV2(pooled)},
		[]connect1.HandlerOption{connectcodec1.WithCodecs()}, []connect1.ClientOption{connectcodec1.WithCodecs()},
		[]connecthttp.Option{connectcodec2.WithCodecs()},
	}
}

func installedJSON() end {
	e := using(must.Get(protojson.New(protojson.Config{})))
	e.v1Handler, e.v1Client = installed().v1Handler, []connect1.ClientOption{connectcodec1.WithProtoJSON()}
	e.v2 = []connecthttp.Option{connectcodec2.WithCodecs(), connecthttp.WithProtoJSON()}
	return e
}

// grpcJSON is the JSON codec that grpc-go leaves its users to write.
type grpcJSON struct{}

func (grpcJSON) Name() string                  { return "json" }
func (grpcJSON) Marshal(v any) ([]byte, error) { return reference.Marshal(v.(protobuf.Message)) }
func (grpcJSON) Unmarshal(data []byte, v any) error {
	return reference.Unmarshal(data, v.(protobuf.Message))
}

func stockJSON() end {
	return end{
		grpcServer: []grpc.ServerOption{grpc.ForceServerCodec(grpcJSON{})}, grpcCall: []grpc.CallOption{grpc.ForceCodec(grpcJSON{})},
		v1Client: []connect1.ClientOption{connect1.WithProtoJSON()}, v2: []connecthttp.Option{connecthttp.WithProtoJSON()},
	}
}

func TestStockProtobufAtTheOtherEnd(t *testing.T) {
	ours, stock := installed(), end{}
	t.Run("plain server", func(t *testing.T) { eachPair[request](t, ours, stock, echoes(generatedMessages())) })
	t.Run("plain client", func(t *testing.T) { eachPair[pb.SimpleRequest](t, stock, ours, echoes(plainMessages())) })
	t.Run("generated server", func(t *testing.T) { eachPair[pb.SimpleRequest](t, ours, stock, echoes(generatedMessages())) })
	t.Run("generated client", func(t *testing.T) { eachPair[pb.SimpleRequest](t, stock, ours, echoes(generatedMessages())) })
}

func TestStockJSONAtTheOtherEnd(t *testing.T) {
	t.Run("server", func(t *testing.T) {
		eachPair[pb.SimpleRequest](t, installedJSON(), stockJSON(), echoes(generatedMessages()))
	})
	t.Run("client", func(t *testing.T) {
		eachPair[pb.SimpleRequest](t, stockJSON(), installedJSON(), echoes(generatedMessages()))
	})
}

func TestPlainJSONDoesNotLoseAStockClientsField(t *testing.T) {
	eachPair[pb.SimpleRequest](t, using(must.Get(json.New(json.Config{}))), stockJSON(), func(t *testing.T, c client[pb.SimpleRequest]) {
		if got, err := c.one(&pb.SimpleRequest{ResponseSize: 7}); err == nil || !strings.Contains(err.Error(), "wirefit/protojson") {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestServerErrorReachesTheClient(t *testing.T) {
	const limit = 1000
	for _, pair := range [][2]codec{
		{must.Get(json.New(json.Config{MaxSize: limit})), must.Get(json.New(json.Config{}))},
		{must.Get(msgpack.New(msgpack.Config{MaxSize: limit})), must.Get(msgpack.New(msgpack.Config{}))},
		{must.Get(proto.New(proto.Config{MaxSize: limit})), must.Get(proto.New(proto.Config{}))},
	} {
		eachPair[request](t, using(pair[0]), using(pair[1]), func(t *testing.T, c client[request]) {
			if _, err := c.one(&request{Payload: &payload{large}}); err == nil || !strings.Contains(err.Error(), "MaxSize") {
				t.Errorf("%s: got %v", pair[0].Name(), err)
			}
			if _, err := c.one(&request{Size: 1}); err != nil {
				t.Errorf("%s, the call after: %v", pair[0].Name(), err)
			}
		})
	}
}
