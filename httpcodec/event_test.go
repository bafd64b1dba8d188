package httpcodec

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// An eventLog keeps a line for each event.
type eventLog struct {
	mu    sync.Mutex
	lines []string
}

func (j *eventLog) observe(e Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, fmt.Sprintf("%s %s %s %d failed=%t", e.Request.Method, e.Direction, e.Format, e.Bytes, e.Err != nil))
}

func (j *eventLog) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(j.lines, want) {
		t.Errorf("events:\n%s\nwant:\n%s", strings.Join(j.lines, "\n"), strings.Join(want, "\n"))
	}
}

func TestEventsOfAServer(t *testing.T) {
	var events eventLog
	codec := must(New(Config{Observe: events.observe}))
	server := serve(t, codec.Handler(echo(codec)))
	post(t, server, `{"id":"A"}`, "Accept: "+asProto)
	post(t, server, "{")
	post(t, server, "{}", "Accept: text/html")
	post(t, server, "\x19\xff\xff\xff\xff\xff\xff\xff\x7f", "Content-Type: "+asProto, "Accept: "+asJSON) // NaN
	server.Close()
	events.expect(t, "POST read request json 10 failed=false", "POST write response proto 3 failed=false",
		"POST read request json 1 failed=true",
		"POST write response  0 failed=true",
		"POST read request proto 9 failed=true")
}

// functions makes a BodyCodec from outside this library.
type functions struct {
	append    func([]byte, any) ([]byte, error)
	unmarshal func([]byte, any) error
}

func (f functions) Append(dst []byte, v any) ([]byte, error) { return f.append(dst, v) }
func (f functions) Unmarshal(data []byte, v any) error       { return f.unmarshal(data, v) }

// A brokenLink takes an hour to fail after two bytes.
type brokenLink struct{ http.ResponseWriter }

func (brokenLink) Write([]byte) (int, error) {
	time.Sleep(time.Hour)
	return 2, io.ErrClosedPipe
}

func TestEventsTimeOnlyTheCodec(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var events []Event
		codec := must(New(Config{Observe: func(e Event) { events = append(events, e) }, JSON: functions{
			func(dst []byte, _ any) ([]byte, error) { time.Sleep(time.Second); return append(dst, "null"...), nil },
			func([]byte, any) error { time.Sleep(time.Minute); return nil },
		}}))
		echo(codec)(brokenLink{httptest.NewRecorder()}, httptest.NewRequest("POST", "/", strings.NewReader("{}")))
		if len(events) != 2 || events[0].Duration != time.Minute || events[1].Duration != time.Second ||
			events[1].Bytes != 2 || !errors.Is(events[1].Err, io.ErrClosedPipe) {
			t.Errorf("%+v", events)
		}
	})
}
