package httpcodec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/apipb"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/json"
)

var allFormats = []Format{JSON, MessagePack, Protobuf}

func requestIn(f Format, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", f.MediaType())
	return r
}

func answerTo(handler http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w
}

func echoInArena[T any](c *Codec) http.Handler {
	return ArenaHandler(c, func(w http.ResponseWriter, r *http.Request, body *T) { _ = c.Write(w, r, http.StatusOK, body) })
}

// serveOthers overwrites the arenas that are back in the pool.
func serveOthers(t *testing.T) {
	other := order{"overwritten", []string{"by", "another request"}, 1}
	for range 4 {
		answerTo(echoInArena[order](standard), requestIn(JSON, encoded(t, JSON, other)))
	}
}

// expectAsRead requires an arena to change nothing about the answer.
func expectAsRead[T any](t *testing.T, config Config, f Format, body string, status int) {
	t.Helper()
	c := must(New(config))
	want := answerTo(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if v := new(T); c.Read(w, r, v) == nil {
			_ = c.Write(w, r, http.StatusOK, v)
		}
	}), requestIn(f, body))
	for range 2 {
		got := answerTo(echoInArena[T](c), requestIn(f, body))
		if got.Code != status || got.Body.String() != want.Body.String() || !reflect.DeepEqual(got.Header(), want.Header()) {
			t.Errorf("%s: got %d %v %q, want %d %v %q", f, got.Code, got.Header(), got.Body, status, want.Header(), want.Body)
		}
	}
}

func TestArenaAnswersAsReadDoes(t *testing.T) {
	type hidden struct {
		Admin bool `json:"-" protobuf:"1"`
	}
	for _, f := range allFormats {
		body := encoded(t, f, sample)
		expectAsRead[order](t, Config{}, f, body, http.StatusOK)
		expectAsRead[order](t, Config{}, f, body[:len(body)-1], http.StatusBadRequest)
		expectAsRead[order](t, Config{MaxSize: 8}, f, body, http.StatusRequestEntityTooLarge)
		expectAsRead[order](t, Config{MaxMemory: 1000}, f, encoded(t, f, order{Items: make([]string, 1000)}), http.StatusRequestEntityTooLarge)
	}
	expectAsRead[order](t, Config{}, MessagePack, encoded(t, MessagePack, order{Total: math.NaN()}), http.StatusBadRequest)
	expectAsRead[any](t, Config{MaxDepth: 2}, JSON, "[[[1]]]", http.StatusBadRequest)
	expectAsRead[hidden](t, Config{}, Protobuf, "\x08\x01", http.StatusUnsupportedMediaType)
	expectAsRead[apipb.Api](t, Config{}, JSON, `{"name":"a","methods":[{"requestTypeUrl":"b"}]}`, http.StatusOK)
	expectAsRead[apipb.Api](t, Config{}, Protobuf, encoded(t, Protobuf, &apipb.Api{Name: "a", Methods: []*apipb.Method{{Name: "b"}}}), http.StatusOK)
}

func TestArenaIsRecycled(t *testing.T) {
	for _, f := range allFormats {
		body := encoded(t, f, order{ID: "first", Items: strings.Fields(strings.Repeat(strings.Repeat("x", 600)+" ", 20))})
		var kept string
		lending := ArenaHandler(standard, func(_ http.ResponseWriter, _ *http.Request, o *order) { kept = o.ID })
		if mem.Poisons {
			if answerTo(lending, requestIn(f, body)); kept == "first" {
				t.Errorf("%s: a string that was kept is not poisoned", f)
			}
			continue
		}
		reading := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _ = Read(w, r, new(order)) })
		allocs := func(h http.Handler) float64 {
			return testing.AllocsPerRun(20, func() { answerTo(h, requestIn(f, body)) })
		}
		if with, without := allocs(lending), allocs(reading); with > without-15 {
			t.Errorf("%s: %v allocations with an arena, and %v without", f, with, without)
		}
	}
}

type shouting struct{ *json.Codec }

func (s shouting) Unmarshal(data []byte, v any) error {
	return s.Codec.Unmarshal([]byte(strings.ToUpper(string(data))), v)
}

func TestArenaDoesNotBypassAForeignCodec(t *testing.T) {
	c := must(New(Config{JSON: shouting{must(json.New(json.Config{}))}}))
	if got := answerTo(echoInArena[string](c), requestIn(JSON, `"tea"`)).Body.String(); got != `"TEA"` {
		t.Errorf("got %s", got)
	}
}

func TestHeadersOutliveTheArena(t *testing.T) {
	for name, respond := range map[string]func(http.ResponseWriter){
		"nothing": func(http.ResponseWriter) {},
		"status":  func(w http.ResponseWriter) { w.WriteHeader(http.StatusCreated) },
		"body":    func(w http.ResponseWriter) { _, _ = io.WriteString(w, "done") },
		"flush":   func(w http.ResponseWriter) { w.(http.Flusher).Flush() },
	} {
		lending := ArenaHandler(standard, func(w http.ResponseWriter, _ *http.Request, o *order) {
			w.WriteHeader(http.StatusEarlyHints)
			w.Header()[o.ID], w.Header()["Date"] = o.Items, nil
			w.Header().Set("Trailer", "Item")
			respond(w)
			w.Header().Set("Item", o.Items[0])
		})
		server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			lending.ServeHTTP(w, r)
			serveOthers(t)
		}))
		resp := must(server.Client().Post(server.URL, asJSON, strings.NewReader(encoded(t, JSON, sample))))
		must(io.ReadAll(resp.Body))
		resp.Body.Close()
		if !reflect.DeepEqual(resp.Header[sample.ID], sample.Items) || resp.Header["Date"] != nil || resp.Trailer.Get("Item") != sample.Items[0] {
			t.Errorf("%s: got %v and the trailer %v", name, resp.Header, resp.Trailer)
		}
	}
}

type cutShort struct{ http.ResponseWriter }

func (cutShort) Write([]byte) (int, error) { return 0, errors.New("cut short") }

func TestArenaIsNotResetAfterTrouble(t *testing.T) {
	for name, trouble := range map[string]func(http.ResponseWriter, context.CancelFunc){
		"a panic":        func(http.ResponseWriter, context.CancelFunc) { panic(http.ErrAbortHandler) },
		"a failed write": func(w http.ResponseWriter, _ context.CancelFunc) { _, _ = w.Write(nil) },
		"a cancellation": func(_ http.ResponseWriter, cancel context.CancelFunc) { cancel() },
	} {
		var kept *order
		func() {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			defer func() { _ = recover() }()
			ArenaHandler(standard, func(w http.ResponseWriter, _ *http.Request, o *order) {
				kept = o
				trouble(w, cancel)
			}).ServeHTTP(cutShort{httptest.NewRecorder()}, requestIn(JSON, encoded(t, JSON, sample)).WithContext(ctx))
		}()
		if serveOthers(t); !reflect.DeepEqual(kept, &sample) {
			t.Errorf("after %s the body is %+v", name, kept)
		}
	}
}

func TestArenaOutlivesATimeout(t *testing.T) {
	ctx, timeOut := context.WithCancel(t.Context())
	resume, seen := make(chan struct{}), make(chan bool)
	handler := http.TimeoutHandler(ArenaHandler(standard, func(_ http.ResponseWriter, _ *http.Request, o *order) {
		timeOut()
		<-resume
		seen <- reflect.DeepEqual(o, &sample)
	}), time.Hour, "")
	w := answerTo(handler, requestIn(JSON, encoded(t, JSON, sample)).WithContext(ctx))
	serveOthers(t)
	close(resume)
	if intact := <-seen; !intact || w.Code != http.StatusServiceUnavailable {
		t.Errorf("got %d; the body is intact: %t", w.Code, intact)
	}
}

func TestASecondReadIsOnTheHeap(t *testing.T) {
	var second order
	body := encoded(t, JSON, sample)
	answerTo(ArenaHandler(standard, func(w http.ResponseWriter, r *http.Request, first *order) {
		r.Body = io.NopCloser(strings.NewReader(body))
		if err := Read(w, r, &second); err != nil || !reflect.DeepEqual(first, &sample) {
			t.Errorf("the first value is %+v: %v", first, err)
		}
	}), requestIn(JSON, body))
	if serveOthers(t); !reflect.DeepEqual(second, sample) {
		t.Errorf("the second value is %+v", second)
	}
}

func TestConcurrentRequestsHaveTheirOwnArenas(t *testing.T) {
	handler := echoInArena[order](standard)
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() {
			for j := range 50 {
				f := allFormats[j%len(allFormats)]
				body := encoded(t, f, order{ID: fmt.Sprint(i, j), Items: strings.Fields(strings.Repeat("tea ", j+1))})
				if got := answerTo(handler, requestIn(f, body)).Body.String(); got != body {
					t.Errorf("got %q, want %q", got, body)
				}
			}
		})
	}
	group.Wait()
}
