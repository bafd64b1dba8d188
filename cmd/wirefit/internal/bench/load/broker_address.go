package load

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// The variables that keep a password off the command line.
const (
	KafkaPasswordVariable = broker.KafkaPasswordVariable
	RedisPasswordVariable = broker.RedisPasswordVariable
)

// Mechanisms lists those of SASL.
func Mechanisms() []string { return []string{broker.Plain, broker.ScramSHA256, broker.ScramSHA512} }

func (o Options) checkAddr() error {
	kafka, redis := slices.Contains(o.Via, codecs.Kafka), slices.Contains(o.Via, codecs.Redis)
	switch {
	case kafka && redis:
		return errors.New("--addr names one server, so measure kafka and redis in a run each")
	case !kafka && !redis && o.Addr != "":
		return errors.New("--addr is for --via kafka or redis; http and grpc start their own servers")
	case !kafka && o.SASL != "":
		return errors.New("--sasl is for --via kafka")
	case !kafka && !redis && o.CA != nil:
		return errors.New("--tls-ca is for --via kafka or redis")
	case !kafka && !redis:
		return nil
	}
	t, err := o.target()
	switch {
	case err != nil:
		return err
	case t.CA != nil && !t.TLS:
		return errors.New("--tls-ca needs an --addr that starts with kafka+ssl:// or rediss://")
	case t.CA != nil && !x509.NewCertPool().AppendCertsFromPEM(t.CA):
		return errors.New("--tls-ca: the file has no certificate in PEM format")
	case redis:
		return nil
	case t.SASL == "" && t.User+t.Password != "":
		return fmt.Errorf("credentials for Kafka need --sasl, with one of %s", strings.Join(Mechanisms(), ", "))
	case t.SASL != "" && t.User == "":
		return errors.New("--sasl needs a user, as in --addr kafka+ssl://USER@HOST:PORT")
	case t.SASL != "" && t.Password == "":
		return errors.New("--sasl needs a password, in " + KafkaPasswordVariable + " or in --addr")
	}
	return nil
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
		if t.SASL = o.SASL; t.SASL != "" {
			t.Password = cmp.Or(t.Password, os.Getenv(KafkaPasswordVariable))
		}
	} else {
		t.via = codecs.Redis
		t.Server, err = broker.ParseRedis(o.Addr)
		t.Password = cmp.Or(t.Password, os.Getenv(RedisPasswordVariable))
	}
	switch t.CA = o.CA; {
	case o.Addr == "":
		return t, fmt.Errorf("--via %s needs --addr HOST:PORT; there is no default", t.via)
	case err != nil:
		return t, fmt.Errorf("--addr: %w", err)
	}
	return t, nil
}

func (t target) String() string { return result.BrokerNames[t.via] + " at " + t.Server.String() }
