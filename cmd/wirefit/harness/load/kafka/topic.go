package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// A topic is the one that the run creates for itself.
type topic struct {
	*client
	spokeKafka atomic.Bool // some server has replied to ApiVersions
}

func newTopic(l *client) (*topic, error) {
	t := &topic{client: l}
	return t, l.connect(kgo.WithHooks(t))
}

var lifetime = strconv.FormatInt(broker.Lifetime.Milliseconds(), 10)

// settings override whatever the cluster's defaults are.
var settings = map[string]string{
	"cleanup.policy":   "delete",
	"compression.type": "producer",
	"retention.ms":     lifetime,
}

// Claim creates the topic, waits until its leader answers, and reads its size limit.
func (t *topic) Claim(ctx context.Context) (claim broker.Claim, err error) {
	wanted := kmsg.NewCreateTopicsRequestTopic()
	wanted.Topic, wanted.NumPartitions, wanted.ReplicationFactor = t.Name, 1, -1 // the cluster's default
	for name, value := range settings {
		wanted.Configs = append(wanted.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: name, Value: &value})
	}
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = append(request.Topics, wanted)
	response, err := request.RequestWith(ctx, t)
	if err != nil {
		return claim, t.cause(ctx, err)
	}
	for _, made := range response.Topics {
		// The name is random, so a topic that has it comes from an earlier try of this request.
		if err := refusal(made.ErrorCode, made.ErrorMessage); err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return broker.Claim{Refused: !errors.Is(err, kerr.RequestTimedOut)}, err
		}
	}
	if _, err = t.end(ctx); err == nil {
		claim.MaxBatch, err = t.maxBatch(ctx)
	}
	return claim, err
}

// maxBatch returns the topic's size limit, or 0 if the user may not see it. The reply to
// CreateTopics has it too, but from the controller, which may not know the brokers' default.
func (t *topic) maxBatch(ctx context.Context) (int, error) {
	const setting = "max.message.bytes"
	request := kmsg.NewPtrDescribeConfigsRequest()
	request.Resources = []kmsg.DescribeConfigsRequestResource{
		{ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: t.Name, ConfigNames: []string{setting}},
	}
	for {
		response, err := request.RequestWith(ctx, t)
		if err != nil {
			return 0, t.cause(ctx, err)
		}
		if len(response.Resources) != 1 {
			return 0, nil
		}
		found := response.Resources[0]
		if errors.Is(kerr.ErrorForCode(found.ErrorCode), kerr.UnknownTopicOrPartition) {
			time.Sleep(pause) // this broker has not heard of it yet
			continue
		}
		for _, config := range found.Configs {
			if config.Name == setting && config.Value != nil {
				return strconv.Atoi(*config.Value)
			}
		}
		return 0, nil
	}
}

// Remove deletes the topic.
func (t *topic) Remove(ctx context.Context) error {
	request := kmsg.NewPtrDeleteTopicsRequest()
	request.TopicNames = []string{t.Name} // for versions before 6
	request.Topics = []kmsg.DeleteTopicsRequestTopic{{Topic: &t.Name}}
	response, err := request.RequestWith(ctx, t)
	if err != nil {
		return t.cause(ctx, err)
	}
	for _, deleted := range response.Topics {
		if err := refusal(deleted.ErrorCode, deleted.ErrorMessage); err != nil && !errors.Is(err, kerr.UnknownTopicOrPartition) {
			return err
		}
	}
	return nil
}

// end returns the offset of the next record.
func (l *client) end(ctx context.Context) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, broker.Timeout)
	defer cancel()
	partition := kmsg.NewListOffsetsRequestTopicPartition()
	partition.Timestamp = -1 // the latest
	request := kmsg.NewPtrListOffsetsRequest()
	request.Topics = []kmsg.ListOffsetsRequestTopic{{Topic: l.Name, Partitions: []kmsg.ListOffsetsRequestTopicPartition{partition}}}
	for {
		response, err := request.RequestWith(ctx, l)
		if err == nil {
			if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
				return 0, errors.New("the broker does not tell where the topic ends")
			}
			found := response.Topics[0].Partitions[0]
			if err = kerr.ErrorForCode(found.ErrorCode); err == nil {
				return found.Offset, nil
			}
		}
		if !kerr.IsRetriable(err) || ctx.Err() != nil {
			return 0, l.cause(ctx, err)
		}
		time.Sleep(pause) // a new topic takes a moment to reach its leader
	}
}

func refusal(code int16, message *string) error {
	err := kerr.ErrorForCode(code)
	if err == nil || message == nil {
		return err
	}
	return fmt.Errorf("%w (%s)", err, *message)
}
