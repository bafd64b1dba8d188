package main

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/wirefit/wirefit/httpcodec"
)

// An api serves the store over HTTP. Its handlers are the same for every format, and the
// codec's Observe hook logs their errors.
type api struct {
	store *store
	codec *httpcodec.Codec
}

func newHTTPServer(s *store, log *slog.Logger) (*http.Server, error) {
	codec, err := httpcodec.New(httpcodec.Config{
		MaxSize: 64 << 10,
		Observe: func(e httpcodec.Event) {
			log.Info(string(e.Direction), "route", e.Request.Pattern, "format", e.Format, "bytes", e.Bytes, "took", e.Duration, "err", e.Err)
		},
	})
	if err != nil {
		return nil, err
	}
	a, mux := api{s, codec}, http.NewServeMux()
	mux.HandleFunc("GET /orders/{id}", a.getOrder)
	// Handler rejects a client that accepts none of the formats before the order is
	// created.
	mux.Handle("POST /orders", codec.Handler(http.HandlerFunc(a.createOrder)))
	return &http.Server{Handler: mux, ReadTimeout: 5 * time.Second, WriteTimeout: 10 * time.Second}, nil
}

func (a api) getOrder(w http.ResponseWriter, r *http.Request) {
	order, ok := a.store.get(r.PathValue("id"))
	if !ok {
		http.Error(w, "no such order", http.StatusNotFound)
		return
	}
	_ = a.codec.Write(w, r, http.StatusOK, order)
}

func (a api) createOrder(w http.ResponseWriter, r *http.Request) {
	var order Order
	if a.codec.Read(w, r, &order) != nil {
		return
	}
	if err := order.validate(); err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	order.CreatedAt = time.Now().UTC().Truncate(time.Second)
	saved := a.store.add(order)
	w.Header().Set("Location", "/orders/"+saved.ID)
	_ = a.codec.Write(w, r, http.StatusCreated, saved)
}
