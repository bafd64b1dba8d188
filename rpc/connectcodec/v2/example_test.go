package connectcodec_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/rpc/connectcodec/v2"
)

func Example() {
	// Generated code would register the method.
	spec := connect.Spec{StreamType: connect.StreamTypeUnary, Procedure: "/shop.Greeter/Greet"}
	greeter := connect.NewServer()
	greeter.Register(connect.Method{Spec: spec, Handler: func(_ context.Context, _ connect.Spec, s connect.ServerStream) error {
		var name wrapperspb.StringValue
		if err := s.Receive(&name); err != nil {
			return err
		}
		return s.Send(wrapperspb.String("hello, " + name.GetValue()))
	}})

	mux := http.NewServeMux()
	connecthttp.Mount(mux, greeter, connectcodec.WithCodecs())
	server := httptest.NewServer(mux)
	defer server.Close()

	client := connect.NewClient(connecthttp.NewTransport(server.Client(), server.URL, connectcodec.WithCodecs(), connecthttp.WithProtoJSON()))
	var reply wrapperspb.StringValue
	err := client.CallUnary(context.Background(), spec, wrapperspb.String("Ada"), &reply)
	fmt.Println(reply.GetValue(), err)
	// Output: hello, Ada <nil>
}
