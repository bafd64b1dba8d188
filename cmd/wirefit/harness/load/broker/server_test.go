package broker

import (
	"errors"
	"net"
	"reflect"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	at := func(addrs ...string) Server { return Server{Addrs: addrs} }
	for _, tt := range []struct {
		parse func(string) (Server, error)
		text  string
		want  Server
	}{
		{ParseKafka, "a:1", at("a:1")},
		{ParseKafka, "a:1, [::1]:2", at("a:1", "[::1]:2")},
		{ParseKafka, "kafka://a:1,b:2", at("a:1", "b:2")},
		{ParseKafka, "kafka+ssl://me@a:1", Server{Addrs: []string{"a:1"}, User: "me", TLS: true}},
		{ParseKafka, "kafka://m%40e:p/+,:@%25@a:1,b:2", Server{Addrs: []string{"a:1", "b:2"}, User: "m@e", Password: "p/+,:@%"}},
		{ParseRedis, "a:1", at("a:1")},
		{ParseRedis, "redis://a/", at("a:6379")},
		{ParseRedis, "redis://:p%2F,w@a:1", Server{Addrs: []string{"a:1"}, Password: "p/,w"}},
		{ParseRedis, "rediss://u:p@[::1]:1/3", Server{Addrs: []string{"[::1]:1"}, User: "u", Password: "p", DB: 3, TLS: true}},
	} {
		if got, err := tt.parse(tt.text); err != nil || !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%s: got %#v, %v", tt.text, got, err)
		}
	}
}

func TestParseRefusesWithoutQuoting(t *testing.T) {
	for _, text := range []string{
		"", "a", ":1", "a:0", "a:65536", "a:1,", "secret@a:1", "u:secret@a:1", "http://u:secret@a:1", "unix:///secret",
		"redis://", "redis://:1", "redis://:secret@", "redis://u:secret/@a:1", "redis://u:1/secret@a:1", "redis://u:1#secret@a:1",
		"redis://a:1?password=secret", "redis://:secret%@a:1", "redis://:secret@a:1/-1", "redis://u:secret",
		"kafka://", "kafka://u:secret", "kafka://u:secret@", "kafka://u:secret%@a:1", "kafka://u:secret@a", "kafka://a:1?password=secret",
	} {
		for _, parse := range []func(string) (Server, error){ParseKafka, ParseRedis} {
			if got, err := parse(text); err == nil || strings.Contains(err.Error(), "secret") {
				t.Errorf("%q: got %#v, %v", text, got, err)
			}
		}
	}
}

func TestAllowed(t *testing.T) {
	s := Server{Addrs: []string{"localhost:1", "127.0.0.1:2", "Kafka.test:3", "[::1]:4"}}
	for addr, want := range map[string]string{
		"localhost:1": "localhost:1", "127.0.0.1:1": "localhost:1", "[::1]:1": "localhost:1", "LOCALHOST:2": "127.0.0.1:2",
		"kafka.test.:3": "Kafka.test:3", "[0:0::1]:4": "[::1]:4",
		"localhost:3": "", "127.0.0.2:1": "", "[::1]:2": "", "kafka:3": "", "localhost.test:1": "", ":1": "", "": "",
	} {
		if got, err := s.Allowed(addr); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", addr, got, err, want)
		}
	}
}

func TestDialReachesOnlyWhatWasGiven(t *testing.T) {
	var addrs []string
	for range 2 {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		addrs = append(addrs, l.Addr().String())
	}
	s := Server{Addrs: addrs[:1]}
	conn, err := s.Dial(t.Context(), "tcp", addrs[0])
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
	_, err = s.Dial(t.Context(), "tcp", addrs[1])
	if unlisted, ok := errors.AsType[*UnlistedAddrError](err); !ok || unlisted.Addr != addrs[1] {
		t.Errorf("got %v", err)
	}
}

func TestRedact(t *testing.T) {
	s := Server{Password: "secret"}
	for text, want := range map[string]string{
		"no secret here": "no [password] here",
		"ERR unknown command 'AUTH', with args beginning with: 'sec": "ERR unknown command 'AUTH'",
	} {
		if got := s.Redact(errors.New(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
