package kafka

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// Check asks the first address that accepts a connection for the cluster's brokers. Each
// must be one that the user gave.
func (t *topic) Check(ctx context.Context) (info broker.Info, err error) {
	var metadata *kmsg.MetadataResponse
	var dialErr error
	for _, seed := range t.SeedBrokers() {
		metadata, err = askForBrokers(ctx, seed)
		if dialErr = t.dialer.TakeError(); dialErr == nil {
			break
		}
	}
	switch {
	case dialErr != nil:
		return info, dialErr
	case broker.IsTimeout(err):
		return info, broker.SilentError("Kafka")
	case err != nil && t.spokeKafka.Load():
		return info, errors.New("it closes the connection on a request for metadata, as Kafka does when it wants authentication, which is not supported")
	case err != nil:
		return info, fmt.Errorf("it does not answer as Kafka does, or it wants TLS, which is not supported: %w", err)
	}
	for _, b := range metadata.Brokers {
		if _, err := t.Server.Allowed(net.JoinHostPort(b.Host, strconv.Itoa(int(b.Port)))); err != nil {
			return info, err
		}
	}
	return info, nil
}

func askForBrokers(ctx context.Context, seed *kgo.Broker) (*kmsg.MetadataResponse, error) {
	// The margin lets a dial time out first, so that its error is the one reported.
	ctx, cancel := context.WithTimeout(ctx, broker.Timeout+2*pause)
	defer cancel()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{} // nil would ask for all
	return request.RequestWith(ctx, seed)
}

// OnBrokerConnect is a hook of the client, which calls it after ApiVersions.
func (t *topic) OnBrokerConnect(_ kgo.BrokerMetadata, _ time.Duration, _ net.Conn, err error) {
	if err == nil {
		t.spokeKafka.Store(true)
	}
}
