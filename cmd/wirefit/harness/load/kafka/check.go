package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// Check asks the first address that accepts a connection for its version, and for the cluster's
// brokers. Each must be one that the user gave.
func (t *topic) Check(ctx context.Context) (broker.Info, error) {
	var dialErr error
	for i := range t.SeedBrokers() {
		err := t.checkSeed(ctx, i)
		if dialErr = t.dialer.TakeError(); dialErr == nil {
			return broker.Info{}, err
		}
	}
	return broker.Info{}, dialErr
}

func (t *topic) checkSeed(ctx context.Context, i int) error {
	// The margin lets a dial time out first, so that its error is the one reported.
	ctx, cancel := context.WithTimeout(ctx, broker.Timeout+2*pause)
	defer cancel()
	seed, request := t.SeedBrokers()[i], kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{} // nil would ask for all
	metadata, err := request.RequestWith(ctx, seed)
	if err != nil {
		return t.explain(ctx, i, err)
	}
	for _, b := range metadata.Brokers {
		if _, err := t.Server.Allowed(net.JoinHostPort(b.Host, strconv.Itoa(int(b.Port)))); err != nil {
			return err
		}
	}
	greeting := kmsg.NewPtrApiVersionsRequest()
	greeting.ClientSoftwareName, greeting.ClientSoftwareVersion = "wirefit", "1"
	versions, err := greeting.RequestWith(ctx, seed)
	if err == nil {
		err = kerr.ErrorForCode(versions.ErrorCode)
	}
	if err != nil {
		return fmt.Errorf("it does not tell its version: %w", err)
	}
	return checkVersions(kversion.FromApiVersionsResponse(versions))
}

// needs has the requests of which the first version will not do.
var needs = []struct {
	request kmsg.Key
	version int16
	purpose string
}{
	{kmsg.Produce, 7, "zstd"}, // Kafka 2.1
	{kmsg.Fetch, 10, "zstd"},  // Kafka 2.1
	{kmsg.CreateTopics, 4, "a topic with the cluster's default replication"}, // Kafka 2.4
}

func checkVersions(has *kversion.Versions) error {
	for _, need := range needs {
		if version, _ := has.LookupMaxKeyVersion(need.request.Int16()); version < need.version {
			return fmt.Errorf("it is older than Kafka 2.4, the oldest that works: it lacks %s version %d, for %s",
				need.request.Name(), need.version, need.purpose)
		}
	}
	return nil
}

// explain names the cause of a first request's failure.
func (t *topic) explain(ctx context.Context, seed int, err error) error {
	switch {
	case broker.IsTimeout(err):
		return broker.SilentError("Kafka")
	case errors.Is(err, kerr.SaslAuthenticationFailed):
		return fmt.Errorf("it refuses the credentials: %w", err)
	case errors.Is(err, kerr.IllegalSaslState):
		return errors.New("it takes no SASL on that port; leave out --sasl and the credentials")
	case errors.Is(err, kerr.UnsupportedSaslMechanism):
		return fmt.Errorf("it does not take --sasl %s%s", t.Server.SASL, t.offers(ctx, seed))
	case t.Server.SASL == "" && t.spokeKafka.Load():
		return fmt.Errorf("it closes the connection on a request for metadata, as Kafka does when it wants authentication: "+
			"give --sasl and a user%s", t.offers(ctx, seed))
	case t.Server.TLS:
		return fmt.Errorf("it does not answer as Kafka does, or it wants a client certificate, which is not supported: %w", err)
	}
	return fmt.Errorf("it does not answer as Kafka does (for TLS, use kafka+ssl://): %w", err)
}

// offers continues an error with the broker's SASL mechanisms, if it tells them.
func (t *topic) offers(ctx context.Context, seed int) string {
	anonymous := newClient(t.Setup)
	anonymous.Server.SASL = ""
	if anonymous.connect() != nil {
		return ""
	}
	defer anonymous.Close()
	refusal, err := kmsg.NewPtrSASLHandshakeRequest().RequestWith(ctx, anonymous.SeedBrokers()[seed]) // of no mechanism
	if err != nil || len(refusal.SupportedMechanisms) == 0 {
		return ""
	}
	return "; it offers " + strings.ToLower(strings.Join(refusal.SupportedMechanisms, ", "))
}

// OnBrokerConnect is a hook of the client, which calls it after ApiVersions and SASL.
func (t *topic) OnBrokerConnect(_ kgo.BrokerMetadata, _ time.Duration, _ net.Conn, err error) {
	if err == nil {
		t.spokeKafka.Store(true)
	}
}
