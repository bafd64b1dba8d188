// Package connectjson carries the echo service as Protobuf's JSON over the Connect protocol,
// with connect-go on both sides.
package connectjson

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/echo"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/rest"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// Transport makes unary calls over HTTP/1.1, on connections that are kept alive.
var Transport = echo.Transport{Serve: serve, Dial: dial}

// Main is the body of a program.
var Main = Transport.Main

// stock is the codec that Connect calls by itself. Any other is plugged in as a user would do it.
const stock = "protojson"

const procedure = "/wirefit.Echo/Echo"

// A message stands for the generated type, which Connect wants as a type parameter and which
// is known only at run time. To the stock codec it is the message that it holds.
type message struct{ proto.Message }

// Reset spares protojson from clearing the fields one by one, as the generated method does.
func (m *message) Reset() { proto.Reset(m.Message) }

// fill returns the function with which Connect prepares a message for decoding.
func fill(work runner.Work) func(connect.Spec, any) error {
	return func(_ connect.Spec, m any) error {
		m.(*message).Message = work.New().(proto.Message)
		return nil
	}
}

func serve(l net.Listener, job drive.Job, work runner.Work) error {
	options := []connect.HandlerOption{connect.WithRequestInitializer(fill(work))}
	if job.Codec != stock {
		options = append(options, connect.WithCodec(plugged{work.Codec}))
	}
	mux := http.NewServeMux()
	mux.Handle(procedure, connect.NewUnaryHandlerSimple(procedure, func(_ context.Context, m *message) (*message, error) { return m, nil }, options...))
	return http.Serve(l, mux)
}

func dial(address string, job drive.Job, work runner.Work) (echo.Call, error) {
	choice := connect.WithProtoJSON()
	if job.Codec != stock {
		choice = connect.WithCodec(plugged{work.Codec})
	}
	client := connect.NewClient[message, message](checking{rest.NewClient()}, "http://"+address+procedure,
		choice, connect.WithResponseInitializer(fill(work)), connect.WithAcceptCompression("gzip", nil, nil))
	return func(ctx context.Context, v any, check func([]byte) error) error {
		c := &call{check: check}
		_, err := client.CallUnary(context.WithValue(ctx, callKey{}, c), connect.NewRequest(&message{v.(proto.Message)}))
		return cmp.Or(c.verdict, err)
	}, nil
}

// plugged is a [connect.Codec] that appends to Connect's buffers, as the stock one and
// Wirefit's own do.
type plugged struct{ codec codec.Codec }

func (plugged) Name() string { return "json" }

func (p plugged) Marshal(v any) ([]byte, error) { return p.codec.Marshal(v.(*message).Message) }

func (p plugged) MarshalAppend(dst []byte, v any) ([]byte, error) {
	return p.codec.Append(dst, v.(*message).Message)
}

func (p plugged) Unmarshal(data []byte, v any) error {
	return p.codec.Unmarshal(data, v.(*message).Message)
}

// A call travels in a request's context, and lets the client see the response's bytes.
type call struct {
	check   func([]byte) error
	verdict error
}

type callKey struct{}

// checking shows each response to its call before Connect decodes it, since the stock codec
// cannot be wrapped.
type checking struct{ *http.Client }

func (c checking) Do(request *http.Request) (*http.Response, error) {
	response, err := c.Client.Do(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	body := bytes.NewBuffer(make([]byte, 0, max(response.ContentLength, 0)+bytes.MinRead))
	if _, err := body.ReadFrom(response.Body); err != nil {
		return nil, err
	}
	call := request.Context().Value(callKey{}).(*call)
	call.verdict = call.check(body.Bytes())
	checked := *response
	checked.Body = io.NopCloser(body)
	return &checked, nil
}
