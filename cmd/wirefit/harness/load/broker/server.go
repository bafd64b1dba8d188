package broker

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// Timeout is how long a server may take to answer.
const Timeout = 5 * time.Second

// The environment variables that keep a password off the command line.
const (
	KafkaPasswordVariable = "WIREFIT_KAFKA_PASSWORD"
	RedisPasswordVariable = "WIREFIT_REDIS_PASSWORD"
)

// Kafka's SASL mechanisms, as --sasl names them.
const (
	Plain       = "plain"
	ScramSHA256 = "scram-sha-256"
	ScramSHA512 = "scram-sha-512"
)

// A Server is a Kafka cluster or a Redis server, as the user gave it.
type Server struct {
	Addrs []string // as host:port; nothing else is ever dialled

	TLS bool
	CA  []byte // the certificates to trust, as PEM; if empty, the system's

	User, Password string
	SASL           string // for Kafka
	DB             int    // for Redis
}

// String leaves out the credentials.
func (s Server) String() string { return strings.Join(s.Addrs, ",") }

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
	if !s.TLS {
		return dialer.DialContext(ctx, "tcp", given)
	}
	config := new(tls.Config)
	if len(s.CA) > 0 {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM(s.CA) // the command has checked them
	}
	conn, err := dialer.DialContext(ctx, "tcp", given)
	if err != nil {
		return nil, err
	}
	config.ServerName, _, _ = net.SplitHostPort(given) // it was dialled
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	secure := tls.Client(conn, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, handshakeError(err)
	}
	return secure, nil
}

func handshakeError(err error) error {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("%w; --tls-ca names the certificates to trust", err)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return err
	}
	return fmt.Errorf("the TLS handshake failed, as it does on a port without TLS: %w", err)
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
