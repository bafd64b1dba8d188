package httpcodec

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

type order struct {
	ID    string   `json:"id" protobuf:"1"`
	Items []string `json:"items" protobuf:"2"`
	Total float64  `json:"total" protobuf:"3"`
}

var sample = order{"A-1", []string{"tea", "龙井 <b>"}, 12.5}

func encoded(t testing.TB, f Format, v any) string {
	t.Helper()
	marshal := map[Format]func(any) ([]byte, error){JSON: stdjson.Marshal, MessagePack: msgpack.Marshal, Protobuf: proto.Marshal}
	data, err := marshal[f](v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func echo(c *Codec) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var o order
		if c.Read(w, r, &o) == nil {
			_ = c.Write(w, r, http.StatusOK, &o)
		}
	}
}

func serve(t testing.TB, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request with headers given as "Name: value".
func send(t *testing.T, server *httptest.Server, method string, body io.Reader, headers ...string) reply {
	t.Helper()
	req := must(http.NewRequestWithContext(t.Context(), method, server.URL, body))
	for _, line := range headers {
		if name, value, ok := strings.Cut(line, ": "); ok {
			req.Header.Add(name, value)
		}
	}
	resp, err := server.Client().Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	return reply{resp.StatusCode, resp.Header, string(must(io.ReadAll(resp.Body)))}
}

func post(t *testing.T, server *httptest.Server, body string, headers ...string) reply {
	t.Helper()
	return send(t, server, http.MethodPost, strings.NewReader(body), headers...)
}

func (r reply) expect(t *testing.T, status int, contentType, body string) {
	t.Helper()
	if got := r.header.Get("Content-Type"); r.status != status || got != contentType || r.body != body {
		t.Errorf("got %d %s %.200q, want %d %s %.200q", r.status, got, r.body, status, contentType, body)
	}
	if contentType != "" && r.header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("%d %s lacks nosniff", r.status, contentType)
	}
}

func (r reply) expectFailure(t *testing.T, status int, message string) {
	t.Helper()
	r.expect(t, status, "text/plain; charset=utf-8", message+"\n")
}

const allTypes = asJSON + ", " + asProto + ", " + asMsgpack

func TestEveryAliasToEveryOther(t *testing.T) {
	aliases := map[string]Format{
		asJSON: JSON, "text/json": JSON, "application/x-json": JSON, "application/vnd.shop+json": JSON,
		asMsgpack: MessagePack, "application/x-msgpack": MessagePack, "application/vnd.msgpack": MessagePack,
		asProto: Protobuf, "application/x-protobuf": Protobuf, "application/x-protobuffer": Protobuf, "application/proto": Protobuf,
		"application/vnd.google.protobuf": Protobuf, "application/x-google-protobuf": Protobuf,
	}
	server := serve(t, echo(standard))
	for sent, in := range aliases {
		for asked, out := range aliases {
			post(t, server, encoded(t, in, sample), "Content-Type: "+sent, "Accept: "+asked).expect(t, 200, asked, encoded(t, out, sample))
		}
	}
}

func TestOldClient(t *testing.T) {
	server := serve(t, Handler(echo(standard)))
	for _, contentType := range []string{"", asJSON, "Application/JSON;Charset=\"UTF-8\"", "application/json; charset=utf8;", "application/*+json"} {
		var body bytes.Buffer
		if err := stdjson.NewEncoder(&body).Encode(sample); err != nil {
			t.Fatal(err)
		}
		resp := must(server.Client().Post(server.URL, contentType, &body))
		var got order
		if err := errors.Join(stdjson.NewDecoder(resp.Body).Decode(&got), resp.Body.Close()); err != nil || !reflect.DeepEqual(got, sample) {
			t.Errorf("Content-Type %q: %+v, %v", contentType, got, err)
		}
	}
}

func TestBadRequests(t *testing.T) {
	server := serve(t, echo(must(New(Config{
		MaxSize:     100,
		MessagePack: must(msgpack.New(msgpack.Config{MaxSize: 20, MaxDepth: 1, DisallowUnknownFields: true})),
	}))))
	const wrongType = "Content-Type must be one of " + allTypes
	for _, test := range []struct {
		name, contentType, body string
		status                  int
		message                 string
	}{
		{"empty", asJSON, "", 400, "body is empty"},
		{"cut off", asJSON, `{"id":`, 400, "body is not the expected application/json, at offset 6"},
		{"wrong kind", asMsgpack, "\x81\xa2id\xc3", 400, "body is not the expected application/msgpack, at offset 4"},
		{"false length", asProto, "\x0a\x7fa", 400, "body is not the expected application/protobuf, at offset 1"},
		{"too deep", asMsgpack, "\x81\xa5items\x91\xa0", 400, "body nests deeper than 1"},
		{"one byte over", asJSON, "{}" + strings.Repeat(" ", 99), 413, "body exceeds 100 bytes"},
		{"over the codec's limit", asMsgpack, encoded(t, MessagePack, sample), 413, "body exceeds 20 bytes"},
		{"form", "application/x-www-form-urlencoded", "{}", 415, wrongType},
		{"text", "text/plain", "{}", 415, wrongType},
		{"markup", "</script>", "{}", 415, wrongType},
		{"wildcard", "*/*", "{}", 415, wrongType},
		{"protojson", "application/protobuf+json", "{}", 415, wrongType},
		{"delimited", asProto + "; delimited=true", "", 415, wrongType},
		{"unknown version", asProto + "; version=2", "", 415, wrongType},
		{"Latin-1", asJSON + "; charset=ISO-8859-1", "{\"id\":\"\xe9\"}", 415, "charset must be utf-8"},
		{"UTF-16", asJSON + "; charset=utf-16le", "{\x00}\x00", 415, "charset must be utf-8"},
	} {
		t.Run(test.name, func(t *testing.T) {
			post(t, server, test.body, "Content-Type: "+test.contentType).expectFailure(t, test.status, test.message)
		})
	}
}

func TestBorderlineRequests(t *testing.T) {
	server := serve(t, echo(must(New(Config{MaxSize: 100}))))
	for _, test := range []struct {
		body, header string
		want         order
	}{
		{"{}" + strings.Repeat(" ", 98), "", order{}},
		{`{"id":"\u00e9"}`, "Content-Type: application/json; charset=ISO-8859-1", order{ID: "é"}},
		{"{}", "Content-Encoding: Identity", order{}},
		{"", "Content-Type: " + asProto, order{}},
		{"", "Content-Type: " + asProto + "; version=1; encoding=binary", order{}},
		{"\x0a\x02é", "Content-Type: " + asProto + `;charset=latin1;messageType="shop.Order"`, order{ID: "é"}},
	} {
		post(t, server, test.body, test.header, "Accept: "+asJSON).expect(t, 200, asJSON, encoded(t, JSON, test.want))
	}
}

func TestHintForAnotherCharset(t *testing.T) {
	got := send(t, serve(t, echo(standard)), "POST", strings.NewReader("\"\xe9\""), "Content-Type: "+asJSON+"; charset=iso-8859-1")
	if want := []string{asJSON}; got.status != 415 || !slices.Equal(got.header["Accept-Post"], want) {
		t.Errorf("%d with Accept-Post %q, want 415 with %q", got.status, got.header["Accept-Post"], want)
	}
}

func TestHints(t *testing.T) {
	server := serve(t, echo(must(New(Config{Formats: []Format{Protobuf}}))))
	for _, test := range []struct {
		method  string
		headers []string
		want    http.Header
	}{
		{"POST", nil, http.Header{"Accept": {asProto}, "Accept-Post": {asProto}}},
		{"PATCH", []string{"Content-Type: " + asMsgpack}, http.Header{"Accept": {asProto}, "Accept-Patch": {asProto}}},
		{"PUT", []string{"Content-Type: " + asJSON}, http.Header{"Accept": {asProto}}},
		{"POST", []string{"Content-Type: " + asProto, "Content-Encoding: identity, gzip"}, http.Header{"Accept-Encoding": {"identity"}}},
	} {
		got := send(t, server, test.method, strings.NewReader("{}"), test.headers...)
		for _, name := range []string{"Accept", "Accept-Post", "Accept-Patch", "Accept-Encoding"} {
			if got.status != 415 || !slices.Equal(got.header[name], test.want[name]) {
				t.Errorf("%s %q: %d with %s %q, want 415 with %q", test.method, test.headers, got.status, name, got.header[name], test.want[name])
			}
		}
	}
}

func TestLimitWithoutLength(t *testing.T) {
	chunked := func(n int) io.Reader { return io.MultiReader(strings.NewReader("{}" + strings.Repeat(" ", n-2))) }
	server := serve(t, echo(standard))
	send(t, server, "POST", chunked(4<<20)).expect(t, 200, asJSON, encoded(t, JSON, order{}))
	send(t, server, "POST", chunked(4<<20+1)).expectFailure(t, 413, "body exceeds 4194304 bytes")
	send(t, serve(t, http.MaxBytesHandler(echo(standard), 10)), "POST", chunked(11)).expectFailure(t, 413, "body exceeds 10 bytes")
	send(t, serve(t, echo(must(New(Config{MaxSize: math.MaxInt})))), "POST", chunked(9)).expect(t, 200, asJSON, encoded(t, JSON, order{}))
}

func TestBodyThatNeverComes(t *testing.T) {
	codec := must(New(Config{MaxSize: 1 << 30}))
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/impatient" {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(10 * time.Millisecond))
		}
		echo(codec)(w, r)
	}))
	for _, test := range []struct {
		path           string
		length, status int
	}{{"/closed", 1 << 30, 400}, {"/impatient", 1 << 30, 408}, {"/", 1<<30 + 1, 413}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		conn := must(net.Dial("tcp", server.Listener.Addr().String())).(*net.TCPConn)
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n{}", test.path, test.length)
		if test.path == "/closed" {
			_ = conn.CloseWrite()
		}
		resp := must(http.ReadResponse(bufio.NewReader(conn), nil))
		conn.Close()
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; resp.StatusCode != test.status || used > 1<<20 {
			t.Errorf("%s: %d after allocating %d bytes, want %d", test.path, resp.StatusCode, used, test.status)
		}
	}
}

func TestTargetAtFault(t *testing.T) {
	for _, test := range []struct {
		format Format
		target any
	}{{JSON, order{}}, {MessagePack, nil}, {Protobuf, new(struct{ Untagged int })}} {
		server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _ = Read(w, r, test.target) }))
		post(t, server, encoded(t, test.format, sample), "Content-Type: "+test.format.MediaType()).expectFailure(t, 500, "internal server error")
	}
}

func writing(t *testing.T, status int, v any, header http.Header) *httptest.Server {
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, values := range header {
			w.Header()[name] = slices.Clone(values)
		}
		_ = Write(w, r, status, v)
	}))
}

func TestFailedEncoding(t *testing.T) {
	server := writing(t, 201, struct{ Secret chan int }{}, http.Header{
		"Etag": {`"1"`}, "Location": {"/1"}, "Cache-Control": {"max-age=60"}, "X-Trace": {"7"},
	})
	for _, f := range standard.config.Formats {
		got := send(t, server, "GET", nil, "Accept: "+f.MediaType())
		got.expectFailure(t, 500, "internal server error")
		if h := got.header; h["Etag"] != nil || h["Location"] != nil || h.Get("Cache-Control") != "no-store" || h.Get("X-Trace") != "7" {
			t.Errorf("%s: headers %v", f, h)
		}
	}
}

func TestStatusesAndHead(t *testing.T) {
	for _, status := range []int{204, 205, 304} {
		send(t, writing(t, status, make(chan int), nil), "GET", nil, "Accept: text/html").expect(t, status, "", "")
	}
	send(t, writing(t, 200, sample, nil), "GET", nil, "Accept: text/html").expectFailure(t, 406, "Accept must allow one of "+allTypes)
	send(t, writing(t, 404, sample, nil), "GET", nil, "Accept: text/html").expect(t, 404, asJSON, encoded(t, JSON, sample))

	got := send(t, writing(t, 200, sample, nil), "HEAD", nil, "Accept: "+asProto)
	got.expect(t, 200, asProto, "")
	if length, want := got.header.Get("Content-Length"), fmt.Sprint(len(encoded(t, Protobuf, sample))); length != want {
		t.Errorf("HEAD has Content-Length %s, want %s", length, want)
	}
}

func TestAnswersThatCachesKeepDependOnAcceptAlone(t *testing.T) {
	send(t, writing(t, http.StatusOK, &sample, nil), http.MethodGet, nil, "Accept: */*", "Content-Type: application/x-protobuf").
		expect(t, http.StatusOK, "application/json", encoded(t, JSON, &sample))
}

func TestErrorsKeepTheirStatusAndType(t *testing.T) {
	untagged := struct{ Title string }{"gone"}
	for _, contentType := range []string{"application/json", problemType} {
		server := writing(t, http.StatusNotFound, untagged, http.Header{"Content-Type": {contentType}})
		send(t, server, http.MethodGet, nil, "Accept: application/x-protobuf").expect(t, http.StatusNotFound, contentType, `{"Title":"gone"}`)
		send(t, server, http.MethodGet, nil, "Accept: application/msgpack").
			expect(t, http.StatusNotFound, "application/msgpack", encoded(t, MessagePack, untagged))
	}
}

func TestVary(t *testing.T) {
	for _, test := range []struct{ before, want []string }{
		{nil, []string{"Accept"}},
		{[]string{"Origin, Accept-Encoding"}, []string{"Origin, Accept-Encoding", "Accept"}},
		{[]string{"Origin", "Cookie, accept"}, []string{"Origin", "Cookie, accept"}},
		{[]string{"*"}, []string{"*"}},
	} {
		for status, accept := range map[int]string{200: "*/*", 304: "*/*", 201: "text/html"} {
			got := send(t, writing(t, status, sample, http.Header{"Vary": test.before}), "GET", nil, "Accept: "+accept)
			if !slices.Equal(got.header["Vary"], test.want) {
				t.Errorf("%d: Vary %q became %q, want %q", got.status, test.before, got.header["Vary"], test.want)
			}
		}
	}
}

func TestHandlerRefusesBeforeSideEffects(t *testing.T) {
	ran := make(chan Format, 2)
	server := serve(t, Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ran <- must(Negotiate(w, r))
		echo(standard)(w, r)
	})))
	post(t, server, "{}", "Accept: text/html").expectFailure(t, 406, "Accept must allow one of "+allTypes)
	if len(ran) > 0 {
		t.Fatal("the handler ran")
	}
	got := post(t, server, "{}", "Accept: "+asMsgpack)
	if f := <-ran; f != MessagePack || !slices.Equal(got.header["Vary"], []string{"Accept"}) {
		t.Errorf("negotiated %q, with Vary %q", f, got.header["Vary"])
	}
}

func TestAliasedValuesOutliveTheirRequests(t *testing.T) {
	codec := must(New(Config{
		JSON:        must(json.New(json.Config{Ownership: json.Aliased})),
		MessagePack: must(msgpack.New(msgpack.Config{Ownership: msgpack.Aliased})),
		Protobuf:    must(proto.New(proto.Config{Ownership: proto.Aliased})),
	}))
	var got, want []order
	for i, size := range []int{10, 10, 5000, maxPooled / 2, maxPooled, 2 * maxPooled, 10} {
		for j, f := range codec.config.Formats {
			sent := order{ID: strings.Repeat(string(rune('a'+3*i+j)), size)}
			w, r := httptest.NewRecorder(), httptest.NewRequest("POST", "/", strings.NewReader(encoded(t, f, sent)))
			r.Header.Set("Content-Type", f.MediaType())
			var o order
			if err := errors.Join(codec.Read(w, r, &o), codec.Write(w, r, 200, sample)); err != nil {
				t.Fatal(err)
			}
			got, want = append(got, o), append(want, sent)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Error("a later request changed a value")
	}
	for range 10 {
		if buf := buffers.Get().(*bytes.Buffer); buf.Cap() > maxPooled {
			t.Errorf("the pool holds a buffer of %d bytes", buf.Cap())
		}
	}
}

func TestBadConfig(t *testing.T) {
	for want, config := range map[string]Config{
		"Config.MaxSize is -1":              {MaxSize: -1},
		"Config.MaxMemory is -1":            {MaxMemory: -1},
		"Config.MaxDepth is 10001":          {MaxDepth: 10001},
		"Config.Trusted[0] is nil":          {Trusted: []reflect.Type{nil}},
		`Config.Formats has "xml"`:          {Formats: []Format{"xml"}},
		`Config.Formats has "json" twice`:   {Formats: []Format{JSON, Protobuf, JSON}},
		"json codec in the field for proto": {Protobuf: must(json.New(json.Config{}))},
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
