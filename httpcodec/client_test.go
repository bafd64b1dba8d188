package httpcodec

import (
	"compress/gzip"
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/apipb"
)

func request(t *testing.T, method string, server *httptest.Server) *http.Request {
	return must(http.NewRequestWithContext(t.Context(), method, server.URL, nil))
}

func answering(t *testing.T, status int, contentType, body string) *httptest.Server {
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
}

func TestClientsAtOnceOverHTTP2(t *testing.T) {
	server := httptest.NewUnstartedServer(echo(standard))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	var wg sync.WaitGroup
	for i, f := range []Format{"", JSON, MessagePack, Protobuf} {
		client := Client{Format: f, HTTP: server.Client()}
		wg.Go(func() {
			for _, size := range []int{0, 10, 5000, 100, maxPooled + 1, 10} {
				sent, got := order{ID: strings.Repeat(fmt.Sprint(i), size)}, order{}
				resp, err := client.Do(request(t, "POST", server), &sent, &got)
				if err != nil || !reflect.DeepEqual(got, sent) || resp.ProtoMajor != 2 {
					t.Errorf("%q with %d bytes: %v", f, size, err)
				} else if name := resp.Header.Get("Content-Type"); name != []string{asJSON, asJSON, asMsgpack, asProto}[i] {
					t.Errorf("%q was answered in %s", f, name)
				}
			}
		})
	}
	wg.Wait()
}

func TestGeneratedMessages(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if m := new(apipb.Method); Read(w, r, m) == nil {
			_ = Write(w, r, 200, m)
		}
	}))
	sent := &apipb.Method{Name: "Get", RequestTypeUrl: "shop.Order"}
	for _, f := range standard.config.Formats {
		client, got := Client{Format: f}, new(apipb.Method)
		if _, err := client.Do(request(t, "POST", server), sent, got); err != nil || !pb.Equal(got, sent) {
			t.Errorf("%s: %v, %v", f, got, err)
		}
	}
	post(t, server, string(must(pb.Marshal(sent))), "Content-Type: "+asProto, "Accept: "+asJSON).
		expect(t, 200, asJSON, `{"name":"Get","requestTypeUrl":"shop.Order"}`)
}

func TestOldServer(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/gzip" {
			w.Header().Set("Content-Type", asJSON)
			w.Header().Set("Content-Encoding", "gzip")
			zw := gzip.NewWriter(w)
			_ = errors.Join(stdjson.NewEncoder(zw).Encode(sample), zw.Close())
			return
		}
		_ = stdjson.NewEncoder(w).Encode(sample)
	}))
	for _, path := range []string{"/", "/gzip"} {
		client, req, got := Client{Format: Protobuf}, request(t, "GET", server), order{}
		req.URL.Path = path
		if _, err := client.Do(req, nil, &got); err != nil || !reflect.DeepEqual(got, sample) {
			t.Errorf("%s: %+v, %v", path, got, err)
		}
	}
}

func TestFallbackAndItsEvents(t *testing.T) {
	var onServer, onClient eventLog
	server := serve(t, echo(must(New(Config{Formats: []Format{JSON}, Observe: onServer.observe}))))
	client := Client{Format: Protobuf, Codec: must(New(Config{Observe: onClient.observe}))}
	req, got := request(t, "PUT", server), order{}
	if _, err := client.Do(req, order{ID: "A"}, &got); err != nil || got.ID != "A" {
		t.Errorf("%+v, %v", got, err)
	}
	if len(req.Header) > 0 || req.Body != nil {
		t.Errorf("the request was changed: %+v", req)
	}
	server.Close()
	onServer.expect(t, "PUT read request proto 0 failed=true", "PUT read request json 33 failed=false", "PUT write response json 33 failed=false")
	onClient.expect(t, "PUT write request proto 3 failed=false", "PUT read response  45 failed=true",
		"PUT write request json 33 failed=false", "PUT read response json 33 failed=false")
}

func TestNoFallback(t *testing.T) {
	for _, test := range []struct {
		name    string
		status  int
		formats []Format
		in      any
	}{
		{"another status", 400, []Format{Protobuf, JSON}, sample},
		{"no body", 415, []Format{Protobuf, JSON}, nil},
		{"no JSON", 415, []Format{Protobuf}, sample},
		{"JSON already", 415, nil, sample},
	} {
		answers := 0
		client := Client{Codec: must(New(Config{Formats: test.formats, Observe: func(e Event) {
			if e.Direction == ReadResponse {
				answers++
			}
		}}))}
		_, err := client.Do(request(t, "POST", answering(t, test.status, "text/plain", "no")), test.in, nil)
		if !is[*StatusError](err) || answers != 1 {
			t.Errorf("%s: %v after %d answers", test.name, err, answers)
		}
	}
}

func TestBadResponses(t *testing.T) {
	client := Client{Codec: must(New(Config{MaxSize: 20}))}
	for _, test := range []struct {
		status                  int
		contentType, body, want string
		typed                   func(error) bool
	}{
		{404, "text/plain", "no \x1b[2Jorder\n", `server answered 404 Not Found: "no \x1b[2Jorder"`, is[*StatusError]},
		{500, asJSON, strings.Repeat("1", 99), `server answered 500 Internal Server Error: "11111111111111111111"`, is[*StatusError]},
		{409, asProto, "\x0a\x01A", "server answered 409 Conflict", is[*StatusError]},
		{304, "", "", "server answered 304 Not Modified", is[*StatusError]},
		{200, asJSON, strings.Repeat(" ", 21), "exceeds Config.MaxSize of 20", is[*LimitError]},
		{200, asJSON, strings.Repeat(" ", 1<<16), "exceeds Config.MaxSize of 20", is[*LimitError]},
		{200, asJSON, "{", "unexpected end of JSON input", is[*stdjson.SyntaxError]},
		{200, "text/html", "<p>", allTypes + `: got "text/html"`, func(err error) bool { return !is[*Error](err) }},
	} {
		resp, err := client.Do(request(t, "GET", answering(t, test.status, test.contentType, test.body)), nil, new(order))
		if !test.typed(err) || !strings.HasSuffix(fmt.Sprint(err), test.want) || resp.StatusCode != test.status {
			t.Errorf("got %T %v, want %s", err, err, test.want)
		}
	}
}

func TestAnswersWithoutAValue(t *testing.T) {
	var client Client
	for method, server := range map[string]*httptest.Server{"DELETE": answering(t, 204, "", ""), "HEAD": answering(t, 200, asProto, "\x0a\x01B")} {
		got := sample
		if _, err := client.Do(request(t, method, server), nil, &got); err != nil || !reflect.DeepEqual(got, sample) {
			t.Errorf("%s: %+v, %v", method, got, err)
		}
	}
	server, reused := answering(t, 200, "text/html", "<p>"), false
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(c httptrace.GotConnInfo) { reused = c.Reused }})
	for range 2 {
		must(client.Do(request(t, "GET", server).WithContext(ctx), nil, nil))
	}
	if !reused {
		t.Error("an unwanted body cost the connection")
	}
}

func TestNilPointerIsNoBodyAndAnEmptyAnswerIsNamed(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			t.Errorf("the request has %d bytes", r.ContentLength)
		}
		w.WriteHeader(http.StatusAccepted)
	}))
	_, err := new(Client).Do(request(t, http.MethodGet, server), (*order)(nil), new(order))
	if err == nil || !strings.Contains(err.Error(), "202 Accepted, has an empty body") {
		t.Errorf("got %v", err)
	}
}

func TestCallersHeadersSurviveARedirect(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/moved" {
			http.Redirect(w, r, "/moved", http.StatusPermanentRedirect)
			return
		}
		_ = Write(w, r, 200, []string{r.Header.Get("Content-Type"), r.Header.Get("Accept"), string(must(io.ReadAll(r.Body)))})
	}))
	req, got := request(t, "PATCH", server), []string{}
	req.Header = http.Header{"Content-Type": {"application/merge-patch+json"}, "Accept": {asMsgpack}}
	must(new(Client).Do(req, 1, &got))
	if want := []string{"application/merge-patch+json", asMsgpack, "1"}; !slices.Equal(got, want) {
		t.Errorf("the server got %q, want %q", got, want)
	}
}

func TestRequestsThatAreNeverAnswered(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }))
	var events eventLog
	client := Client{Codec: must(New(Config{Observe: events.observe}))}
	if _, err := client.Do(request(t, "POST", server), make(chan int), nil); !is[*stdjson.UnsupportedTypeError](err) {
		t.Errorf("a channel gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := client.Do(request(t, "GET", server).WithContext(ctx), nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a canceled request gives %v", err)
	}
	events.expect(t, "POST write request json 0 failed=true", "GET read response  0 failed=true")

	client.Format = "xml"
	if _, err := client.Do(request(t, "GET", server), nil, nil); !strings.Contains(fmt.Sprint(err), `Client.Format is "xml"`) {
		t.Errorf("an unknown format gives %v", err)
	}
}
