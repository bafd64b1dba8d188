// Shop serves pages of orders with net/http and encoding/json. It does not use Wirefit:
// it is the module that docs/migrating.md and make bench-adoption change, in a copy.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"example.com/shop/shop"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "listen on this address")
	orders := flag.Int("orders", 10_000, "start with this many made-up orders")
	flag.Parse()

	store := new(shop.Store)
	store.Put(shop.Invent(max(0, *orders)))
	mux := routes(store)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	server := http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second}
	log.Fatal(server.Serve(listener))
}
