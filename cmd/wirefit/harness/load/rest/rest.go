// Package rest carries the echo service over HTTP/1.1, with net/http on both sides.
package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/echo"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// Transport posts each message on a connection that is kept alive.
var Transport = echo.Transport{Serve: serve, Dial: dial}

// Main is the body of a program.
var Main = Transport.Main

var mediaTypes = map[string]string{"json": "application/json", "msgpack": "application/msgpack", "proto": "application/protobuf", "protojson": "application/json"}

func serve(l net.Listener, job drive.Job, work runner.Work) error {
	mediaType, mux := mediaTypes[job.Format], http.NewServeMux()
	// A pattern with a method would need the GODEBUG defaults of Go 1.22, and the user's go line sets those.
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		v := work.New()
		body, err := readBody(r.Body, r.ContentLength)
		if err == nil {
			err = work.Codec.Unmarshal(body, v)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if body, err = work.Codec.Marshal(v); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body) // the client counts a failure
	})
	return http.Serve(l, mux)
}

// NewClient returns a client with a connection for each request in flight. Unlike the default
// one, it takes no proxy from the environment.
func NewClient() *http.Client {
	return &http.Client{Transport: &http.Transport{
		MaxConnsPerHost: echo.MaxInFlight, MaxIdleConnsPerHost: echo.MaxInFlight, DisableCompression: true,
	}}
}

func dial(address string, job drive.Job, work runner.Work) (echo.Call, error) {
	client := NewClient()
	url, mediaType := "http://"+address+"/echo", mediaTypes[job.Format]
	return func(ctx context.Context, v any, check func([]byte) error) error {
		body, err := work.Codec.Marshal(v)
		if err != nil {
			return err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", mediaType)
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if body, err = readBody(response.Body, response.ContentLength); response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(body))
		}
		if err == nil {
			err = check(body)
		}
		if err != nil {
			return err
		}
		return work.Codec.Unmarshal(body, work.New())
	}, nil
}

func readBody(body io.Reader, length int64) ([]byte, error) {
	if length < 0 || length > echo.MaxBytes {
		return nil, errors.New("a body needs a Content-Length below 2 GiB")
	}
	data := make([]byte, length)
	_, err := io.ReadFull(body, data)
	return data, err
}
