package main

import (
	"context"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
)

// A consumer reads a topic that holds both formats, until each order that it expects has come.
type consumer struct {
	kafka   *kgo.Client
	decoder decoder

	expected map[string]*Order // by id
	missing  map[string]bool
	read     tally
	repeated int // Kafka delivers a record again if a consumer ends before it commits
}

func (c *consumer) expect(orders []Order) {
	c.expected, c.missing = map[string]*Order{}, map[string]bool{}
	for i, order := range orders {
		c.expected[order.ID], c.missing[order.ID] = &orders[i], true
	}
}

// run commits only what it has handled. So a record that it cannot read stops it, and is there
// for the next run; a service might move that to a dead-letter topic.
func (c *consumer) run(ctx context.Context) error {
	for len(c.missing) > 0 {
		fetches := c.kafka.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return fmt.Errorf("waiting for %d of %d orders: %w", len(c.missing), len(c.expected), err)
		}
		for record := range fetches.RecordsAll() {
			order, err := c.decoder.decode(ctx, record.Value)
			if err == nil {
				err = c.handle(order)
			}
			if err != nil {
				return fmt.Errorf("partition %d, offset %d: %w", record.Partition, record.Offset, err)
			}
			c.read.add(record.Value)
		}
		if err := c.kafka.CommitUncommittedOffsets(ctx); err != nil {
			return fmt.Errorf("committing offsets: %w", err)
		}
	}
	return nil
}

// handle stands for a service's work. It keeps no part of the order.
func (c *consumer) handle(order *Order) error {
	if want, ok := c.expected[order.ID]; !ok || !order.equal(want) {
		return fmt.Errorf("the order %q is not one of those expected", order.ID)
	}
	if !c.missing[order.ID] {
		c.repeated++
	}
	delete(c.missing, order.ID)
	return nil
}
