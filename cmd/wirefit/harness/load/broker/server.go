package broker

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Timeout is how long a server may take to answer.
const Timeout = 5 * time.Second

// PasswordVariable names the environment variable that keeps the password for Redis off
// the command line.
const PasswordVariable = "WIREFIT_REDIS_PASSWORD"

// A Server is a Kafka cluster or a Redis server, as the user gave it.
type Server struct {
	Addrs []string // as host:port; nothing else is ever dialled

	// For Redis.
	User, Password string
	DB             int
	TLS            bool
}

// String leaves out the credentials.
func (s Server) String() string { return strings.Join(s.Addrs, ",") }

// ParseKafka reads a list of host:port. Like those of [ParseRedis], its errors do
// not quote the text, which may hold a password.
func ParseKafka(list string) (Server, error) {
	var s Server
	for addr := range strings.SplitSeq(list, ",") {
		if addr = strings.TrimSpace(addr); !isHostPort(addr) {
			return Server{}, errors.New("Kafka's address is HOST:PORT, or a list of those with commas") //nolint:staticcheck // a name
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

// An UnlistedAddrError refuses an address that a server named and the user did not.
type UnlistedAddrError struct{ Addr string }

func (e *UnlistedAddrError) Error() string {
	return fmt.Sprintf("it advertises %s, which is not in --addr; add it there if wirefit may connect to it", e.Addr)
}

// Allowed returns the user's address for one that a server named, or an [UnlistedAddrError].
func (s Server) Allowed(addr string) (string, error) {
	if slices.Contains(s.Addrs, addr) {
		return addr, nil
	}
	for _, given := range s.Addrs {
		if sameAddr(given, addr) {
			return given, nil
		}
	}
	return "", &UnlistedAddrError{addr}
}

// sameAddr asks no resolver, so the only name that equals an IP address is localhost.
func sameAddr(a, b string) bool {
	hostA, portA, errA := net.SplitHostPort(strings.ToLower(a))
	hostB, portB, errB := net.SplitHostPort(strings.ToLower(b))
	if errA != nil || errB != nil || portA != portB {
		return false
	}
	hostA, hostB = canonical(hostA), canonical(hostB)
	alias := func(name, ip string) bool { return name == "localhost" && (ip == "127.0.0.1" || ip == "::1") }
	return hostA == hostB || alias(hostA, hostB) || alias(hostB, hostA)
}

func canonical(host string) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String()
	}
	return strings.TrimSuffix(host, ".")
}

// Dial is the only way in which a program reaches a broker.
func (s Server) Dial(ctx context.Context, _, addr string) (net.Conn, error) {
	given, err := s.Allowed(addr)
	if err != nil {
		return nil, err
	}
	dialer := &net.Dialer{Timeout: Timeout}
	if s.TLS {
		return (&tls.Dialer{NetDialer: dialer}).DialContext(ctx, "tcp", given)
	}
	return dialer.DialContext(ctx, "tcp", given)
}

// Redact returns an error's message without the password. Redis repeats that among the
// arguments of a command that it does not know.
func (s Server) Redact(err error) string {
	text, _, _ := strings.Cut(err.Error(), ", with args beginning with")
	if s.Password == "" {
		return text
	}
	return strings.ReplaceAll(text, s.Password, "[password]")
}
