package rpctest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	connect1 "connectrpc.com/connect"
	connect2 "connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	pb "google.golang.org/grpc/interop/grpc_testing"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/protojson"
	connectcodec1 "github.com/wirefit/wirefit/rpc/connectcodec"
	connectcodec2 "github.com/wirefit/wirefit/rpc/connectcodec/v2"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

var connectServers = map[string]func(*testing.T, end) string{"v1": serveConnect1[pb.SimpleRequest], "v2": serveConnect2[pb.SimpleRequest]}

type answer struct {
	status            int
	contentType, body string
}

// fetch makes a request as a browser does, over HTTP/1.1 unless the call is a stream.
func fetch(t *testing.T, addr, target, contentType, body string) answer {
	t.Helper()
	r := must.Get(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+addr+target, strings.NewReader(body)))
	if contentType != "" {
		r.Method = http.MethodPost
		r.Header.Set("Content-Type", contentType)
	}
	client := &http.Client{Transport: &http.Transport{DisableCompression: true}} // uses no proxy
	if target == streamPath {
		client = http2Client(t)
	}
	defer client.CloseIdleConnections()
	response := must.Get(client.Do(r))
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header.Get("Content-Type"), string(must.Get(io.ReadAll(response.Body)))}
}

func enveloped(text string) string {
	return string(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(text)))) + text
}

// meaning returns the answer without the spaces of protojson and the wording of errors.
func (a answer) meaning(enveloped bool) answer {
	text := []byte(a.body)
	if enveloped && len(text) > 0 {
		if text = text[5:][:binary.BigEndian.Uint32(text[1:])]; a.body[0] != 0 {
			text = []byte(`"no message"`)
		}
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, text)
	if a.body = compact.String(); a.status != http.StatusOK {
		a.body, _, _ = strings.Cut(a.body, `,"message"`)
	}
	return a
}

func TestBrowsersGetTheAnswersOfTheStockCodec(t *testing.T) {
	for version, serve := range connectServers {
		ours, stock := serve(t, installed()), serve(t, end{})
		for text, valid := range map[string]bool{
			`{"responseSize":"7","responseStatus":{"message":"<茶>"},"payload":{"body":"AP8H"}}`: true,
			`{"response_size":7,"unknown":[{}],"responseType":"UNKNOWN"}`:                       true,
			`{}`: true, ``: false, ` `: false, `null`: false, `{`: false, `{}{}`: false,
			`{"responseSize":1,"response_size":2}`: false, `{"responseSize":1e10}`: false,
		} {
			for _, r := range []struct {
				target, contentType string
				enveloped           bool
			}{
				{unaryPath, "application/json", false},
				{unaryPath, "application/json; charset=utf-8", false},
				{unaryPath + "?connect=v1&encoding=json&message=" + url.QueryEscape(text), "", false},
				{unaryPath, "application/grpc-web+json", true},
				{streamPath, "application/connect+json", true},
			} {
				body := text
				if r.enveloped {
					body = enveloped(text)
				} else if r.contentType == "" {
					body = ""
				}
				got, want := fetch(t, ours, r.target, r.contentType, body).meaning(r.enveloped), fetch(t, stock, r.target, r.contentType, body).meaning(r.enveloped)
				if got != want || valid && (got.status != http.StatusOK || !strings.HasPrefix(got.body, "{")) {
					t.Errorf("%s, %#q to %s as %q: got %v, want %v", version, text, r.target, r.contentType, got, want)
				}
			}
		}
	}
}

func TestGivenCodecsReplaceTheDefaults(t *testing.T) {
	c := must.Get(protojson.New(protojson.Config{UseProtoNames: true}))
	e := end{v1Handler: []connect1.HandlerOption{connectcodec1.WithCodecs(c)}, v2: []connecthttp.Option{connectcodec2.WithCodecs(c)}}
	for version, serve := range connectServers {
		addr := serve(t, e)
		for _, contentType := range []string{"application/json", "application/json; charset=utf-8"} {
			if got := fetch(t, addr, unaryPath, contentType, `{"responseSize":7}`); got.body != `{"response_size":7}` {
				t.Errorf("%s, %s: got %v", version, contentType, got)
			}
		}
		if got := fetch(t, addr, unaryPath, "application/proto", "\x10\x07"); got.body != "\x10\x07" {
			t.Errorf("%s, Protobuf: got %v", version, got)
		}
	}
}

func TestGETRequestsHaveOneURL(t *testing.T) {
	m := &pb.SimpleRequest{OrcaPerQueryReport: &pb.TestOrcaReport{RequestCost: map[string]float64{}}}
	for i := range 20 {
		m.OrcaPerQueryReport.RequestCost[string(rune('a'+i))] = float64(i)
	}
	given := must.Get(protojson.New(protojson.Config{}))
	for name, dial := range map[string]func(*testing.T, string, end) client[pb.SimpleRequest]{
		"v1": dialConnect1[pb.SimpleRequest](connect1.WithHTTPGet()), "v2": dialConnect2[pb.SimpleRequest](connecthttp.WithHTTPGet()),
	} {
		for _, test := range []struct {
			end  end
			want string
		}{
			{installed(), "encoding=proto"},
			{installedJSON(), "encoding=json&message=%7B%22orcaPerQueryReport"},
			{end{v1Client: []connect1.ClientOption{connectcodec1.WithCodecs(given)}, v2: []connecthttp.Option{connectcodec2.WithCodecs(given)}}, "encoding=json&"},
		} {
			const calls = 5
			seen := make(chan string, calls)
			stock := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: connectServers[name](t, end{})})
			stock.Transport = http2Client(t).Transport
			c := dial(t, serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				seen <- r.Method + " " + r.URL.RawQuery
				stock.ServeHTTP(w, r)
			})), test.end)
			var requests []string
			for range calls {
				if got, err := c.one(m); err != nil || !protobuf.Equal(got, m) {
					t.Fatalf("%s, %s: got %v, %v", name, test.want, got, err)
				}
				requests = append(requests, <-seen)
			}
			if requests = slices.Compact(requests); len(requests) != 1 || !strings.HasPrefix(requests[0], "GET ") || !strings.Contains(requests[0], test.want) {
				t.Errorf("%s, %s: the requests were %q", name, test.want, requests)
			}
		}
	}
}

func TestOnlyConnectLimitsTheSize(t *testing.T) {
	m := &pb.SimpleRequest{Payload: &pb.Payload{Body: make([]byte, 5<<20)}}
	for _, e := range []end{installed(), installedJSON()} {
		raised := end{v2: append(slices.Clip(e.v2), connecthttp.WithReadMaxBytes(8<<20))}
		if got, err := dialConnect2[pb.SimpleRequest]()(t, serveConnect2[pb.SimpleRequest](t, raised), raised).one(m); err != nil || !protobuf.Equal(got, m) {
			t.Errorf("within a raised limit: %v", err)
		}
		if _, err := dialConnect2[pb.SimpleRequest]()(t, serveConnect2[pb.SimpleRequest](t, e), e).one(m); connect2.CodeOf(err) != connect2.CodeResourceExhausted {
			t.Errorf("past the default limit: %v", err)
		}
	}
}

// In gRPC's protocols, v1 writes and reads the details of an error with the Protobuf codec.
func TestErrorDetailsArrive(t *testing.T) {
	detail := &pb.EchoStatus{Code: 7, Message: "茶"}
	fail := func(context.Context, *pb.Empty) (*pb.Empty, error) {
		err := connect1.NewError(connect1.CodeAborted, errors.New("no"))
		err.AddDetail(must.Get(connect1.NewErrorDetail(detail)))
		return nil, err
	}
	for i, ends := range [][2]end{{installed(), {}}, {{}, installed()}, {installed(), stockJSON()}, {{}, installedJSON()}} {
		addr := serveHTTP(t, connect1.NewUnaryHandlerSimple(unaryPath, fail, ends[0].v1Handler...))
		for _, protocol := range []connect1.ClientOption{connect1.WithClientOptions(), connect1.WithGRPC(), connect1.WithGRPCWeb()} {
			_, err := dialConnect1[pb.Empty](protocol)(t, addr, ends[1]).one(new(pb.Empty))
			failure, ok := errors.AsType[*connect1.Error](err)
			if !ok || failure.Code() != connect1.CodeAborted || len(failure.Details()) != 1 || !protobuf.Equal(must.Get(failure.Details()[0].Value()), detail) {
				t.Errorf("pair %d: got %v", i, err)
			}
		}
	}
}
