package gatewaycodec_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	"github.com/wirefit/wirefit/rpc/gatewaycodec"
	"github.com/wirefit/wirefit/rpc/internal/gatewaytest"
)

func ExampleWithMarshaler() {
	mux := runtime.NewServeMux(gatewaycodec.WithMarshaler())
	if err := gatewaytest.RegisterTestServiceHandlerServer(context.Background(), mux, service{}); err != nil { // generated code
		log.Fatal(err)
	}

	w := httptest.NewRecorder()
	mux.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/unary/message", strings.NewReader(`{"message":"abc"}`)))
	fmt.Println(w.Body)
	// Output: {"type":"COMPRESSABLE","body":"YWJj"}
}

func ExampleNew() {
	config := gatewaycodec.DefaultConfig()
	config.UseEnumNumbers, config.MaxSize = true, 1<<20
	marshaler, err := gatewaycodec.New(config)
	if err != nil {
		log.Fatal(err)
	}
	mux := runtime.NewServeMux(runtime.WithMarshalerOption(runtime.MIMEWildcard, marshaler))
	if err := gatewaytest.RegisterTestServiceHandlerServer(context.Background(), mux, service{}); err != nil { // generated code
		log.Fatal(err)
	}

	w := httptest.NewRecorder()
	mux.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/unary/message", strings.NewReader(`{"message":"abc"}`)))
	fmt.Println(w.Body)
	// Output: {"type":0,"body":"YWJj"}
}
