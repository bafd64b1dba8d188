package httpcodec_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"google.golang.org/protobuf/types/known/apipb"

	"github.com/wirefit/wirefit/httpcodec"
	"github.com/wirefit/wirefit/json"
)

type Order struct {
	ID   int64  `json:"id" protobuf:"1"`
	Item string `json:"item" protobuf:"2"`
}

func create(w http.ResponseWriter, r *http.Request) {
	var order Order
	if httpcodec.Read(w, r, &order) != nil {
		return
	}
	order.ID = 7
	if err := httpcodec.Write(w, r, http.StatusCreated, &order); err != nil {
		log.Print(err)
	}
}

// show prints how a handler answers a JSON body.
func show(handler http.Handler, accept, body string) {
	w, r := httptest.NewRecorder(), httptest.NewRequest("POST", "/", strings.NewReader(body))
	r.Header.Set("Accept", accept)
	handler.ServeHTTP(w, r)
	fmt.Printf("%d %s %#q\n", w.Code, w.Header().Get("Content-Type"), w.Body)
}

func Example() {
	handler := httpcodec.Handler(http.HandlerFunc(create))

	show(handler, "*/*", `{"item":"tea"}`)
	show(handler, "application/protobuf", `{"item":"tea"}`)
	show(handler, "application/json;q=0.5, application/msgpack", `{"item":"tea"}`)
	show(handler, "*/*", `{"item"`)
	// Output:
	// 201 application/json `{"id":7,"item":"tea"}`
	// 201 application/protobuf "\b\a\x12\x03tea"
	// 201 application/msgpack "\x82\xa2id\a\xa4item\xa3tea"
	// 400 text/plain; charset=utf-8 "body is not the expected application/json, at offset 7\n"
}

func ExampleArenaHandler() {
	codec, err := httpcodec.New(httpcodec.Config{})
	if err != nil {
		log.Fatal(err)
	}
	var items []string
	handler := httpcodec.ArenaHandler(codec, func(w http.ResponseWriter, r *http.Request, order *Order) {
		items = append(items, strings.Clone(order.Item)) // it outlives the request
		order.ID = int64(len(items))
		if err := codec.Write(w, r, http.StatusCreated, order); err != nil {
			log.Print(err)
		}
	})

	show(handler, "*/*", `{"item":"tea"}`)
	show(handler, "*/*", `{"item":"rice"}`)
	fmt.Println(items)
	// Output:
	// 201 application/json `{"id":1,"item":"tea"}`
	// 201 application/json `{"id":2,"item":"rice"}`
	// [tea rice]
}

func ExampleClient() {
	server := httptest.NewServer(http.HandlerFunc(create))
	defer server.Close()

	client := httpcodec.Client{Format: httpcodec.Protobuf, HTTP: server.Client()}
	req, err := http.NewRequest(http.MethodPost, server.URL, nil)
	if err != nil {
		log.Print(err)
		return
	}
	var saved Order
	resp, err := client.Do(req, &Order{Item: "tea"}, &saved)
	if refusal, ok := errors.AsType[*httpcodec.StatusError](err); ok {
		log.Printf("refused with %d: %q", refusal.Status, refusal.Body)
	} else if err != nil {
		log.Print(err)
	} else {
		fmt.Println(resp.Header.Get("Content-Type"), saved)
	}
	// Output: application/protobuf {7 tea}
}

func ExampleNew() {
	strict, err := json.New(json.Config{DisallowUnknownFields: true})
	if err != nil {
		log.Fatal(err)
	}
	codec, err := httpcodec.New(httpcodec.Config{
		Formats: []httpcodec.Format{httpcodec.JSON, httpcodec.Protobuf},
		JSON:    strict,
		MaxSize: 64 << 10,
		Observe: func(e httpcodec.Event) { fmt.Println(e.Direction, e.Format, e.Bytes, e.Err) },
		WriteError: func(w http.ResponseWriter, _ *http.Request, err *httpcodec.Error) {
			w.Header().Set("Content-Type", "application/problem+json")
			w.WriteHeader(err.Status)
			_ = json.NewEncoder(w).Encode(map[string]string{"title": err.Message})
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var order Order
		if codec.Read(w, r, &order) == nil {
			_ = codec.Write(w, r, http.StatusOK, &order) // Observe gets the error
		}
	})

	show(echo, "application/protobuf", `{"item":"tea"}`)
	show(echo, "application/protobuf", `{"itme":"tea"}`)
	// Output:
	// read request json 14 <nil>
	// write response proto 5 <nil>
	// 200 application/protobuf "\x12\x03tea"
	// read request json 14 httpcodec: body is not the expected application/json: json: unknown field "itme"
	// 400 application/problem+json "{\"title\":\"body is not the expected application/json\"}\n"
}

// goJSON is none of the three Codecs, and so writes a generated message as its Go struct.
type goJSON struct{}

func (goJSON) Append(dst []byte, v any) ([]byte, error) { return json.Append(dst, v) }
func (goJSON) Unmarshal(data []byte, v any) error       { return json.Unmarshal(data, v) }

func ExampleBodyCodec() {
	for _, config := range []httpcodec.Config{{}, {JSON: goJSON{}}} {
		codec, err := httpcodec.New(config)
		if err != nil {
			log.Fatal(err)
		}
		show(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_ = codec.Write(w, r, http.StatusOK, &apipb.Method{RequestStreaming: true})
		}), "*/*", "")
	}
	// Output:
	// 200 application/json `{"requestStreaming":true}`
	// 200 application/json `{"request_streaming":true}`
}

// An ETag must differ between formats, as the bytes do.
func ExampleNegotiate() {
	get := func(w http.ResponseWriter, r *http.Request) {
		format, err := httpcodec.Negotiate(w, r)
		if err != nil {
			return // answered with 406
		}
		w.Header().Set("ETag", fmt.Sprintf(`"v3-%s"`, format))
		if err := httpcodec.Write(w, r, http.StatusOK, &Order{ID: 7}); err != nil {
			log.Print(err)
		}
	}
	for _, accept := range []string{"*/*", "application/msgpack", "text/html"} {
		w, r := httptest.NewRecorder(), httptest.NewRequest("GET", "/orders/7", nil)
		r.Header.Set("Accept", accept)
		get(w, r)
		fmt.Println(w.Code, w.Header()["Etag"])
	}
	// Output:
	// 200 ["v3-json"]
	// 200 ["v3-msgpack"]
	// 406 []
}
