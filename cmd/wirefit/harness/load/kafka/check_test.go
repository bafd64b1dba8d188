package kafka

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// listen returns a loopback address at which serve handles one connection. With nil, nothing listens there.
func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	if serve == nil {
		listener.Close()
	}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			serve(conn)
			conn.Close()
			listener.Close()
		}
	}()
	return listener.Addr().String()
}

func TestCheckNamesTheCause(t *testing.T) {
	http := func(conn net.Conn) {
		fmt.Fprint(conn, "HTTP/1.1 400 Bad Request\r\n\r\n")
		_, _ = io.Copy(io.Discard, conn)
	}
	silent := func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }
	for want, addrs := range map[string][]string{
		"refused":                       {listen(t, nil)},
		"Kafka does (for TLS, use":      {listen(t, nil), listen(t, http)},
		"connection, and sends nothing": {listen(t, silent)},
	} {
		topic, err := newTopic(newClient(broker.Setup{Server: broker.Server{Addrs: addrs}}))
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		if _, err := topic.Check(ctx); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		cancel()
		topic.Close()
	}
}

func TestTheOldestBroker(t *testing.T) {
	for release, want := range map[*kversion.Versions]string{
		kversion.V0_11_0(): "Produce version 7", kversion.V2_3_0(): "CreateTopics version 4", kversion.V2_4_0(): "<nil>", kversion.Stable(): "<nil>",
	} {
		if err := checkVersions(release); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", release.VersionGuess(), err, want)
		}
	}
}
