// Package echotest tests package echo over the real transports. The command imports echo,
// so go mod tidy would add whatever tests in that folder import to its requirements.
package echotest

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/connectjson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/echo"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/rest"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/rpc"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/protobufgo"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitproto"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitprotojson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

const (
	messageCount = 10
	padding      = 20_000 // bytes in each message, which is more than a frame of HTTP/2
)

// A setup is a transport and a codec. The messages are maps, which protobuf-go writes
// in any order.
type setup struct {
	transport echo.Transport
	name      string
	codec     codec.Codec
}

var setups = map[string]setup{
	"http":          {rest.Transport, "wirefit/proto", wirefitproto.Codec},
	"grpc":          {rpc.Transport, "wirefit/proto", wirefitproto.Codec},
	"grpc stock":    {rpc.Transport, "protobuf-go", protobufgo.Codec},
	"connect":       {connectjson.Transport, "wirefit/protojson", wirefitprotojson.Codec},
	"connect stock": {connectjson.Transport, "protojson", protobufgo.JSON},
}

// start runs a real server. Meddle, unless nil, sees each request after it is decoded.
func (s setup) start(t *testing.T, meddle func(*structpb.Struct) error) (*echo.Caller, *drive.Meter) {
	t.Helper()
	client := runner.Work{Codec: s.codec, Type: runner.Type{New: func() any { return new(structpb.Struct) }}}
	server, job := client, drive.Job{Codec: s.name, Format: "proto"}
	serverJob := job
	if meddle != nil {
		serverJob.Codec = "meddled" // the stock codec has no place for that
		server.Codec.Unmarshal = func(data []byte, v any) error {
			return errors.Join(s.codec.Unmarshal(data, v), meddle(v.(*structpb.Struct)))
		}
	}
	var sources [][]byte
	for i := range messageCount {
		sources = append(sources, fmt.Appendf(nil, `{"id":%d,"a":true,"b":null,"text":%q}`, i, strings.Repeat("x", padding)))
	}
	messages, err := drive.NewMessages(client, sources, 1, 2)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	meter := new(drive.Meter)
	go func() { _ = s.transport.Serve(meter.Listener(listener), serverJob, server) }()
	call, err := s.transport.Dial(listener.Addr().String(), job, client)
	if err != nil {
		t.Fatal(err)
	}
	return echo.NewCaller(call, messages), meter
}

func each(t *testing.T, test func(*testing.T, setup)) {
	for name, s := range setups {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

// slice has 40 requests.
var slice = drive.Slice{Rate: 400, Length: 100 * time.Millisecond, Timeout: time.Minute}

func TestSoundServer(t *testing.T) {
	each(t, func(t *testing.T, s setup) {
		caller, meter := s.start(t, nil)
		if ready := caller.Verify(t.Context(), time.Minute); ready.Tally.Done != messageCount {
			t.Fatalf("%+v", ready)
		}
		before := meter.Usage()
		got := caller.Run(t.Context(), slice)
		if got.Done == 0 || got.Done+got.Unsent != 40 {
			t.Fatalf("%+v", got)
		}
		usage := meter.Usage().Since(before)
		for _, bytes := range []int64{usage.Received, usage.Sent} {
			// A message has 55 bytes beside its padding, and the protocol adds its own.
			if beyond := bytes/int64(got.Done) - padding; beyond < 70 || beyond > 400 {
				t.Errorf("%+v for %d requests", usage, got.Done)
			}
		}
	})
}

func TestSlicesWithARateSendTheSameMessagesAfterAnyPeak(t *testing.T) {
	one := drive.Slice{Rate: 10, Length: 100 * time.Millisecond, Timeout: time.Minute}
	var last atomic.Int64
	sent := func(peak time.Duration) (ids []int64) {
		caller, _ := setups["http"].start(t, func(request *structpb.Struct) error {
			last.Store(int64(request.GetFields()["id"].GetNumberValue()))
			return nil
		})
		for range 3 {
			if peak > 0 {
				caller.Run(t.Context(), drive.Slice{Length: peak, Timeout: time.Minute})
			}
			caller.Run(t.Context(), one)
			ids = append(ids, last.Load())
		}
		return ids
	}
	if got, want := sent(20*time.Millisecond), sent(0); !slices.Equal(got, want) || want[0] == want[1] {
		t.Errorf("sent %v, want %v", got, want)
	}
}

func TestSlowServer(t *testing.T) {
	const delay = 20 * time.Millisecond
	each(t, func(t *testing.T, s setup) {
		turn := make(chan bool, 1)
		caller, _ := s.start(t, func(*structpb.Struct) error {
			turn <- true
			time.Sleep(delay)
			<-turn
			return nil
		})
		// Ten requests are due within 10 ms, and it serves one at a time.
		got := caller.Run(t.Context(), drive.Slice{Rate: 1000, Length: 10 * time.Millisecond, Timeout: time.Minute})
		if least := time.Duration(got.Done)*delay - 10*time.Millisecond; got.Done+got.Unsent != 10 || slices.Min(got.Latencies) < delay || slices.Max(got.Latencies) < least {
			t.Errorf("%+v", got)
		}
	})
}

func TestFaultyServer(t *testing.T) {
	each(t, func(t *testing.T, s setup) {
		var calls, changed, refused atomic.Int64
		caller, _ := s.start(t, func(request *structpb.Struct) error {
			switch calls.Add(1) % 5 {
			case 1:
				changed.Add(1)
				request.Fields["a"] = structpb.NewBoolValue(false)
			case 2:
				refused.Add(1)
				return errors.New("not today")
			}
			return nil
		})
		got := caller.Verify(t.Context(), time.Minute).Tally
		if got.Wrong != 2 || got.Errors != 2 || got.Done != 6 {
			t.Errorf("the full check: %+v", got)
		}
		got.Add(caller.Run(t.Context(), slice))
		if got.Wrong != int(changed.Load()) || got.Errors != int(refused.Load()) || got.Done+got.Wrong+got.Errors+got.Unsent != messageCount+40 {
			t.Errorf("%d were changed and %d refused: %+v", changed.Load(), refused.Load(), got)
		}
	})
}

func TestSilentServer(t *testing.T) {
	each(t, func(t *testing.T, s setup) {
		caller, _ := s.start(t, func(*structpb.Struct) error {
			<-t.Context().Done()
			return nil
		})
		if got := caller.Verify(t.Context(), 20*time.Millisecond).Tally; got.Errors != 1 || got.Done != 0 || got.Problem != "no answer in time" {
			t.Errorf("%+v", got)
		}
	})
}

// Each of Connect's codecs must serve the other's client, and the stock row must not call the
// harness's adapter.
func TestConnectCodecsAreInterchangeable(t *testing.T) {
	for _, pair := range [][2]string{{"connect", "connect stock"}, {"connect stock", "connect"}} {
		client, server := setups[pair[0]], setups[pair[1]]
		serve := server.transport.Serve
		client.transport.Serve = func(l net.Listener, job drive.Job, work runner.Work) error {
			if job.Codec, work.Codec = server.name, server.codec; server.name == "protojson" {
				work.Codec = codec.Codec{}
			}
			return serve(l, job, work)
		}
		caller, _ := client.start(t, nil)
		if ready := caller.Verify(t.Context(), time.Minute); ready.Tally.Done != messageCount {
			t.Errorf("client %s, server %s: %+v", client.name, server.name, ready)
		}
	}
}
