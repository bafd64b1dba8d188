package connectcodec_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/rpc/connectcodec"
)

// Generated constructors of handlers and clients take the same options.
func Example() {
	const path = "/shop.Greeter/Greet"
	greet := func(_ context.Context, name *wrapperspb.StringValue) (*wrapperspb.StringValue, error) {
		return wrapperspb.String("hello, " + name.GetValue()), nil
	}
	server := httptest.NewServer(connect.NewUnaryHandlerSimple(path, greet, connectcodec.WithCodecs()))
	defer server.Close()

	client := connect.NewClient[wrapperspb.StringValue, wrapperspb.StringValue](server.Client(), server.URL+path, connectcodec.WithProtoJSON())
	reply, err := client.CallUnary(context.Background(), connect.NewRequest(wrapperspb.String("Ada")))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(reply.Header().Get("Content-Type"), reply.Msg.GetValue())
	// Output: application/json hello, Ada
}
