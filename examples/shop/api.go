package main

import (
	"encoding/json"
	"log"
	"net/http"
	"strconv"

	"example.com/shop/shop"
)

const maxBody = 1 << 20

func routes(store *shop.Store) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders", func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.FormValue("page"))
		page := store.Page(n)
		if err != nil || page == nil {
			http.Error(w, "no such page", http.StatusNotFound)
			return
		}
		reply(w, page)
	})
	mux.HandleFunc("PUT /orders", func(w http.ResponseWriter, r *http.Request) {
		var orders []shop.Order
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&orders); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		store.Put(orders)
		reply(w, orders)
	})
	return mux
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}
