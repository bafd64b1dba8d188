package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/shop/shop"
)

func TestPagesCopyToAnotherStore(t *testing.T) {
	const pages = 4
	var from, to shop.Store
	from.Put(shop.Invent(pages * shop.PageSize))
	call := func(store *shop.Store, method, target, body string) string {
		w := httptest.NewRecorder()
		routes(store).ServeHTTP(w, httptest.NewRequest(method, target, strings.NewReader(body)))
		if w.Code != http.StatusOK {
			t.Fatalf("%s %s: %d %s", method, target, w.Code, w.Body)
		}
		return w.Body.String()
	}
	for n := range pages {
		target := fmt.Sprint("/orders?page=", n)
		want := call(&from, "GET", target, "")
		call(&to, "PUT", "/orders", want)
		if got := call(&to, "GET", target, ""); got != want {
			t.Errorf("page %d is\n%s\nwant\n%s", n, got, want)
		}
	}
}
