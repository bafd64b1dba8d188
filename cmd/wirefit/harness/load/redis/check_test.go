package redis

import (
	"bufio"
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// fakeRedis serves a loopback port, and replies to each command with reply's text.
func fakeRedis(t *testing.T, reply func(command string) string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	serve := func(conn net.Conn) {
		defer conn.Close()
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			count, _ := strconv.Atoi(strings.TrimPrefix(lines.Text(), "*"))
			var words []string
			for len(words) < count && lines.Scan() && lines.Scan() { // a length, then a word
				words = append(words, lines.Text())
			}
			fmt.Fprint(conn, reply(strings.Join(words, " ")))
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

func TestCheckNamesTheCause(t *testing.T) {
	info := func(text string) string { return fmt.Sprintf("$%d\r\n%s\r\n", len(text), text) }
	for _, test := range []struct {
		password string
		db       int
		replies  map[string]string // by the command's name; "" is for the rest
		want     string
	}{
		{"", 0, map[string]string{"info": info("# Server\r\nredis_version:7.0\r\n")}, "7.0<nil>"},
		{"", 3, map[string]string{"select": "+OK\r\n", "": "-NOPERM no permissions to run the 'ping' command\r\n"}, "<nil>"},
		{"", 0, map[string]string{"": "-NOAUTH Authentication required.\r\n"}, "it wants a password"},
		{"secret", 0, map[string]string{"auth": "-WRONGPASS secret is wrong\r\n"}, "refuses the credentials: WRONGPASS [password] is wrong"},
		{"", 99, map[string]string{"select": "-ERR DB index is out of range\r\n", "info": info("")}, "database 99: ERR DB index"},
		{"", 3, map[string]string{"info": info("# Cluster\r\ncluster_enabled:1\r\n")}, "Redis Cluster"},
		{"", 0, map[string]string{"info": info("# Replication\r\nrole:slave\r\n")}, "it is a replica"},
	} {
		server := broker.Server{Password: test.password, DB: test.db, Addrs: []string{fakeRedis(t, func(command string) string {
			name, _, _ := strings.Cut(command, " ")
			if name == "hello" {
				return "-ERR unknown command\r\n"
			}
			return cmp.Or(test.replies[name], test.replies[""], "+OK\r\n")
		})}}
		found, err := connect(broker.Setup{Server: server}).Check(t.Context())
		if got := server.Redact(fmt.Errorf("%s%v", found.Version, err)); !strings.Contains(got, test.want) { //nolint:errorlint // it may be nil
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestCheckSendsNoPasswordToAnotherKindOfServer(t *testing.T) {
	addr := fakeRedis(t, func(command string) string {
		if strings.Contains(command, "secret") {
			t.Errorf("it sent %q", command)
		}
		return "HTTP/1.1 400 Bad Request\r\n\r\n"
	})
	_, err := connect(broker.Setup{Server: broker.Server{Addrs: []string{addr}, Password: "secret"}}).Check(t.Context())
	if !strings.Contains(fmt.Sprint(err), "does not answer as Redis does") {
		t.Errorf("got %v", err)
	}
}
