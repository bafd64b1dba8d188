package broker

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// ParseKafka reads a list of host:port, alone or in a URL of the scheme kafka or kafka+ssl.
// Like those of [ParseRedis], its errors do not quote the text, which may hold a password.
func ParseKafka(text string) (s Server, err error) {
	malformed := errors.New("the address of Kafka is HOST:PORT, with commas for a cluster, " +
		"or kafka[+ssl]://[USER[:PASSWORD]@]HOST:PORT,..., with the password percent-encoded")
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL {
		if s.TLS = scheme == "kafka+ssl"; !s.TLS && scheme != "kafka" {
			return Server{}, malformed
		}
		at := strings.LastIndex(rest, "@") // package url takes no list of hosts
		user, password, _ := strings.Cut(rest[:max(at, 0)], ":")
		if s.User, err = url.PathUnescape(user); err == nil {
			s.Password, err = url.PathUnescape(password)
		}
		if text = rest[at+1:]; err != nil {
			return Server{}, malformed
		}
	}
	for addr := range strings.SplitSeq(text, ",") {
		if addr = strings.TrimSpace(addr); !isHostPort(addr) {
			return Server{}, malformed
		}
		s.Addrs = append(s.Addrs, addr)
	}
	return s, nil
}

// ParseRedis reads host:port, or a URL of the scheme redis or rediss.
func ParseRedis(text string) (Server, error) {
	if isHostPort(text) {
		return Server{Addrs: []string{text}}, nil
	}
	malformed := errors.New("the address of Redis is HOST:PORT or redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB], with the password percent-encoded")
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" || strings.ContainsAny(text, "?#") {
		return Server{}, malformed
	}
	addr := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "6379"))
	db, err := strconv.ParseUint(cmp.Or(strings.TrimPrefix(u.Path, "/"), "0"), 10, 31)
	if err != nil || !isHostPort(addr) {
		return Server{}, malformed
	}
	password, _ := u.User.Password()
	return Server{Addrs: []string{addr}, User: u.User.Username(), Password: password, DB: int(db), TLS: u.Scheme == "rediss"}, nil
}

func isHostPort(addr string) bool {
	host, port, err := net.SplitHostPort(addr)
	if err != nil || host == "" || strings.ContainsAny(host, "@/, ") {
		return false
	}
	n, err := strconv.ParseUint(port, 10, 16)
	return err == nil && n != 0
}
