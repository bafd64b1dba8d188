package gatewaycodec_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	pb "google.golang.org/grpc/interop/grpc_testing"
	"google.golang.org/grpc/status"

	"github.com/wirefit/wirefit/rpc/gatewaycodec"
	"github.com/wirefit/wirefit/rpc/internal/gatewaytest"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

// A service answers with parts of the request, or fails with the status that the request has.
type service struct {
	pb.UnimplementedTestServiceServer
}

func failure(s *pb.EchoStatus) error {
	if s.GetCode() == 0 {
		return nil
	}
	return must.Get(status.New(codes.Code(s.GetCode()), s.GetMessage()).WithDetails(s)).Err()
}

func (service) UnaryCall(_ context.Context, r *pb.SimpleRequest) (*pb.SimpleResponse, error) {
	response := &pb.SimpleResponse{Payload: r.GetPayload(), Username: fmt.Sprint("<", r.GetResponseSize(), ">")}
	if s := r.GetResponseStatus(); s != nil {
		response.Payload = &pb.Payload{Body: []byte(s.GetMessage())}
	}
	return response, failure(r.GetResponseStatus())
}

func (service) StreamingOutputCall(r *pb.StreamingOutputCallRequest, s pb.TestService_StreamingOutputCallServer) (err error) {
	for _, p := range r.GetResponseParameters() {
		err = errors.Join(err, s.Send(&pb.StreamingOutputCallResponse{Payload: &pb.Payload{Body: make([]byte, p.GetSize())}}))
	}
	return err
}

func (service) FullDuplexCall(s pb.TestService_FullDuplexCallServer) error {
	for {
		r, err := s.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := failure(r.GetResponseStatus()); err != nil {
			return err
		}
		if err := s.Send(&pb.StreamingOutputCallResponse{PeerSocketAddress: r.GetResponseStatus().GetMessage()}); err != nil {
			return err
		}
	}
}

// serve starts a gRPC server and a gateway to it, and returns a function that posts to the gateway.
func serve(t *testing.T, options ...runtime.ServeMuxOption) func(path, body string) string {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	server := grpc.NewServer()
	pb.RegisterTestServiceServer(server, service{})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	mux := runtime.NewServeMux(options...)
	if err := gatewaytest.RegisterTestServiceHandlerFromEndpoint(t.Context(), mux, "passthrough:///"+listener.Addr().String(),
		[]grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy()}); err != nil {
		t.Fatal(err)
	}
	gateway := httptest.NewUnstartedServer(mux)
	gateway.EnableHTTP2 = true // HTTP/1 closes the request's body when a stream starts to answer
	gateway.StartTLS()
	t.Cleanup(gateway.Close)
	return func(path, body string) string {
		response := must.Get(gateway.Client().Post(gateway.URL+path, "application/json", strings.NewReader(body)))
		defer response.Body.Close()
		text := string(must.Get(io.ReadAll(response.Body)))
		if response.StatusCode == http.StatusBadRequest {
			text = wording.ReplaceAllString(text, "")
		}
		return fmt.Sprint(response.StatusCode, " ", response.Header.Get("Content-Type"), " ", text)
	}
}

var wording = regexp.MustCompile(`"message":"(\\.|[^"])*"`)

func TestClientsGetTheAnswersOfTheStockGateway(t *testing.T) {
	ours, stock := serve(t, gatewaycodec.WithMarshaler()), serve(t)
	for _, test := range []struct{ path, body, want string }{
		{"/unary", `{"responseSize":"7","unknown":1,"payload":{"body":"AP8H"}}`, `"body":"AP8H"},"username":"<7>","oauthScope":""`},
		{"/unary", ``, `{"payload":null,`},
		{"/unary", `{"responseStatus":{"code":5,"message":"gone"}}`, `404 application/json {"code":5,"message":"gone","details":[{"@type":`},
		{"/unary", `{"responseSize":"seven"}`, "400 "},
		{"/unary", `{"responseSize":`, "400 "},
		{"/unary", `{} {}`, "400 "},
		{"/unary/message", `{"message":"abc"}`, `{"type":"COMPRESSABLE","body":"YWJj"}`},
		{"/unary/message", ``, `"body":""`},
		{"/unary/scalar", `"7"`, `"\u003c7\u003e"`},
		{"/unary/scalar", `7 8`, "400 "},
		{"/stream/list", `[{"size":1},{"size":2}]`, `"AA=="}}` + "\n" + `{"result":{"type":"COMPRESSABLE","body":"AAA="}}` + "\n"},
		{"/stream/list", `[null]`, "400 "},
		{"/stream", `{"responseStatus":{"message":"<a>"}} {} {"responseStatus":{"code":5}}`, `""}}` + "\n" + `{"error":{"code":5,`},
		{"/missing", `{}`, "404 "},
	} {
		if got, want := ours(test.path, test.body), steady(stock(test.path, test.body)); got != want || !strings.Contains(got, test.want) {
			t.Errorf("%#q to %s:\ngot  %s\nwant %s\nwith %s", test.body, test.path, got, want, test.want)
		}
	}
}
