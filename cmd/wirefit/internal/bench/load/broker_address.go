package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// RedisPasswordVariable names the variable that keeps a password off the command line.
const RedisPasswordVariable = "WIREFIT_REDIS_PASSWORD"

func (p Options) checkAddr() error {
	kafka, redis := slices.Contains(p.Via, codecs.Kafka), slices.Contains(p.Via, codecs.Redis)
	switch {
	case kafka && redis:
		return errors.New("--addr names one server, so measure kafka and redis in a run each")
	case !kafka && !redis && p.Addr != "":
		return errors.New("--addr is for --via kafka or redis; http and grpc start their own servers")
	case !kafka && !redis:
		return nil
	}
	_, err := p.target()
	return err
}

// A target is the user's broker.
type target struct {
	via string
	broker.Server
}

// target is for a plan with a broker among its transports.
func (p Options) target() (t target, err error) {
	if slices.Contains(p.Via, codecs.Kafka) {
		t.via = codecs.Kafka
		t.Server, err = broker.ParseKafka(p.Addr)
	} else {
		t.via = codecs.Redis
		t.Server, err = broker.ParseRedis(p.Addr)
		t.Password = cmp.Or(t.Password, os.Getenv(RedisPasswordVariable))
	}
	switch {
	case p.Addr == "":
		return t, fmt.Errorf("--via %s needs --addr HOST:PORT; there is no default", t.via)
	case err != nil:
		return t, fmt.Errorf("--addr: %w", err)
	}
	return t, nil
}

func (t target) String() string { return result.BrokerNames[t.via] + " at " + t.Server.String() }

// Greet finds out whether the broker of a plan that has passed its Check, if it has one,
// can be used. It needs no build.
func (p Options) Greet(ctx context.Context) error {
	if p.Addr == "" {
		return nil
	}
	t, err := p.target()
	if err != nil {
		return err
	}
	if _, err := t.greet(ctx); err != nil {
		return fmt.Errorf("cannot use %s: %w", t, err)
	}
	return nil
}

// greet talks to the first address that can be reached. Only Redis has info.
func (t target) greet(ctx context.Context) (info map[string]string, err error) {
	var conn net.Conn
	for _, addr := range t.Addrs {
		if conn, err = t.Dial(ctx, "tcp", addr); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := conn.SetDeadline(time.Now().Add(broker.Patience)); err != nil {
		return nil, err
	}
	if t.via == codecs.Kafka {
		err = greetKafka(conn, t.Server)
	} else {
		info, err = greetRedis(conn, t.Server)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("it does not answer as %s does: it takes the connection, and is silent for %s", result.BrokerNames[t.via], broker.Patience)
	}
	return info, err
}
