package load

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// RedisPasswordVariable names the variable that keeps a password off the command line.
const RedisPasswordVariable = broker.PasswordVariable

func (o Options) checkAddr() error {
	kafka, redis := slices.Contains(o.Via, codecs.Kafka), slices.Contains(o.Via, codecs.Redis)
	switch {
	case kafka && redis:
		return errors.New("--addr names one server, so measure kafka and redis in a run each")
	case !kafka && !redis && o.Addr != "":
		return errors.New("--addr is for --via kafka or redis; http and grpc start their own servers")
	case !kafka && !redis:
		return nil
	}
	_, err := o.target()
	return err
}

// A target is the user's broker.
type target struct {
	via string
	broker.Server
}

// target returns the server of options that have a broker among their transports.
func (o Options) target() (t target, err error) {
	if slices.Contains(o.Via, codecs.Kafka) {
		t.via = codecs.Kafka
		t.Server, err = broker.ParseKafka(o.Addr)
	} else {
		t.via = codecs.Redis
		t.Server, err = broker.ParseRedis(o.Addr)
		t.Password = cmp.Or(t.Password, os.Getenv(RedisPasswordVariable))
	}
	switch {
	case o.Addr == "":
		return t, fmt.Errorf("--via %s needs --addr HOST:PORT; there is no default", t.via)
	case err != nil:
		return t, fmt.Errorf("--addr: %w", err)
	}
	return t, nil
}

func (t target) String() string { return result.BrokerNames[t.via] + " at " + t.Server.String() }
