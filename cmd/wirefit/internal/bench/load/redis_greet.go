package load

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// A redisError is a refusal in the words of the server.
type redisError string

func (e redisError) Error() string { return string(e) }

// greetRedis finds out whether conn leads to a server that a run can use, and returns
// the fields of its INFO: none, if the user may not see them.
func greetRedis(conn net.Conn, server broker.Server) (info map[string]string, err error) {
	replies := bufio.NewReader(io.LimitReader(conn, 1<<20))
	ask := func(words ...string) (string, error) {
		request := fmt.Appendf(nil, "*%d\r\n", len(words))
		for _, word := range words {
			request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
		}
		if _, err := conn.Write(request); err != nil {
			return "", err
		}
		return readRedisReply(replies)
	}

	// The password goes only to a server that has answered like Redis.
	_, err = ask("PING")
	refusal, refused := errors.AsType[redisError](err)
	switch locked := strings.HasPrefix(string(refusal), "NOAUTH"); {
	case err != nil && !refused:
		return nil, fmt.Errorf("it does not answer as Redis does (for TLS, use rediss://): %w", err)
	case server.Password != "" || server.User != "":
		words := []string{"AUTH", server.User, server.Password}
		if server.User == "" {
			words = []string{"AUTH", server.Password}
		}
		if _, err := ask(words...); err != nil {
			return nil, fmt.Errorf("it refuses the credentials: %s", server.Discreet(err))
		}
	case locked:
		return nil, errors.New("it wants a password: give it as redis://[USER]:PASSWORD@HOST:PORT, or in " + RedisPasswordVariable)
	case refused && !strings.HasPrefix(string(refusal), "NOPERM"):
		return nil, refusal
	}

	text, err := ask("INFO")
	if _, refused := errors.AsType[redisError](err); err != nil && !refused {
		return nil, err
	}
	info = map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		info[name] = value
	}
	switch {
	case info["cluster_enabled"] == "1":
		return nil, errors.New("it is a node of a Redis Cluster, whose redirects lead to addresses that are not in --addr; use a server on its own")
	case info["role"] == "slave":
		return nil, errors.New("it is a replica; give the address of its primary")
	}
	if server.DB != 0 {
		if _, err := ask("SELECT", strconv.Itoa(server.DB)); err != nil {
			return nil, fmt.Errorf("database %d: %w", server.DB, err)
		}
	}
	return info, nil
}

// readRedisReply reads a simple string, an error or a bulk string.
func readRedisReply(r *bufio.Reader) (string, error) {
	notRedis := errors.New("its reply is not in the protocol of Redis")
	kind, err := r.ReadByte()
	if err != nil {
		return "", err
	}
	if !strings.ContainsRune("+-$", rune(kind)) {
		return "", notRedis
	}
	line, err := r.ReadString('\n')
	switch line = strings.TrimSpace(line); {
	case err != nil || kind == '+':
		return line, err
	case kind == '-':
		return "", redisError(line)
	}
	size, err := strconv.ParseUint(line, 10, 20)
	if err != nil {
		return "", notRedis
	}
	text := make([]byte, size+2) // with its line break
	_, err = io.ReadFull(r, text)
	return string(text[:size]), err
}
