package main

import (
	"context"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sr"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/proto"
)

// A producer writes orders in either format.
type producer struct {
	kafka *kgo.Client
	serde sr.Serde
	sent  tally
}

// newProducer registers the schema of Order. A registry that checks compatibility refuses it
// here, before any record is written.
func newProducer(ctx context.Context, kafka *kgo.Client, registry *sr.Client, subject string) (*producer, error) {
	schema, err := proto.Schema(Order{}, "shop")
	if err != nil {
		return nil, err
	}
	id, err := registry.RegisterSchema(ctx, subject, sr.Schema{Schema: schema, Type: sr.TypeProtobuf}, -1, -1)
	if err != nil {
		return nil, fmt.Errorf("registering the schema of %s: %w", subject, err)
	}
	p := &producer{kafka: kafka}
	p.serde.Register(id, &Order{}, firstMessage, sr.AppendEncodeFn(proto.Append))
	return p, nil
}

// firstMessage says which message of the schema a record holds. proto.Schema prints its
// argument first.
var firstMessage = sr.Index(0)

// send writes one order, and waits until Kafka has it.
func (p *producer) send(ctx context.Context, order *Order, asProtobuf bool) error {
	encode := json.Marshal
	if asProtobuf {
		encode = p.serde.Encode
	}
	value, err := encode(order)
	if err == nil {
		err = p.kafka.ProduceSync(ctx, &kgo.Record{Key: []byte(order.ID), Value: value}).FirstErr()
	}
	if err != nil {
		return fmt.Errorf("sending order %s: %w", order.ID, err)
	}
	p.sent.add(value)
	return nil
}

// rollOut sends the orders in five stages, with none, a quarter, half, three quarters and all of
// them as Protobuf. In a service that share is a setting, which can also be lowered again.
func (p *producer) rollOut(ctx context.Context, orders []Order) error {
	for i := range orders {
		quarters := 5 * i / len(orders)
		if err := p.send(ctx, &orders[i], i%4 < quarters); err != nil {
			return err
		}
	}
	return nil
}
