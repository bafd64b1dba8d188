// Pipeline moves a Kafka topic from JSON to Protobuf while a consumer reads it. See README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"
	"golang.org/x/sync/errgroup"

	"github.com/wirefit/wirefit/json"
)

type options struct {
	brokers, registry string
	topic             string
	orders            string // the file
	consumeOnly       bool
	timeout           time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.brokers, "brokers", "", "Kafka, as HOST:PORT,...; without it and -registry, fakes in this process")
	flag.StringVar(&o.registry, "registry", "", "the `URL` of a schema registry with Confluent's API")
	flag.StringVar(&o.topic, "topic", "wirefit-pipeline", "the `name` of the topic and of the consumer group")
	flag.StringVar(&o.orders, "orders", "../orders.ndjson", "the `file` of orders to send and to expect")
	flag.BoolVar(&o.consumeOnly, "consume-only", false, "expect the orders from another producer")
	flag.DurationVar(&o.timeout, "timeout", time.Minute, "give up after this long")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	orders, err := readOrders(o.orders)
	if err != nil {
		return err
	}
	if (o.brokers == "") != (o.registry == "") {
		return errors.New("give both -brokers and -registry, or neither")
	}
	if o.brokers == "" {
		cluster, err := kfake.NewCluster(kfake.SeedTopics(3, o.topic))
		if err != nil {
			return err
		}
		defer cluster.Close()
		registry := srfake.New()
		defer registry.Close()
		o.brokers, o.registry = strings.Join(cluster.ListenAddrs(), ","), registry.URL()
	}
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	return migrate(ctx, o, orders, out)
}

// migrate runs both ends. In production they are separate programs, and every consumer is
// deployed before any producer writes Protobuf.
func migrate(ctx context.Context, o options, orders []Order, out io.Writer) error {
	registry, err := sr.NewClient(sr.URLs(o.registry))
	if err != nil {
		return err
	}
	kafka, err := kgo.NewClient(
		kgo.SeedBrokers(strings.Split(o.brokers, ",")...), kgo.AllowAutoTopicCreation(), kgo.DefaultProduceTopic(o.topic),
		kgo.ConsumeTopics(o.topic), kgo.ConsumerGroup(o.topic), kgo.DisableAutoCommit(),
	)
	if err != nil {
		return err
	}
	defer kafka.Close()
	subject := o.topic + "-value" // as Confluent's clients name it

	c := &consumer{kafka: kafka, decoder: decoder{registry: registry, subject: subject}}
	c.expect(orders)
	ends, ctx := errgroup.WithContext(ctx)
	ends.Go(func() error { return c.run(ctx) })
	if !o.consumeOnly {
		ends.Go(func() error {
			p, err := newProducer(ctx, kafka, registry, subject)
			if err != nil {
				return err
			}
			err = p.rollOut(ctx, orders)
			fmt.Fprintln(out, "sent", p.sent)
			return err
		})
	}
	err = ends.Wait()
	fmt.Fprintln(out, "read", c.read)
	fmt.Fprintf(out, "%d of %d orders arrived intact, with %d repeats\n", len(c.expected)-len(c.missing), len(c.expected), c.repeated)
	return err
}

func readOrders(path string) (orders []Order, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for in := json.NewDecoder(file); ; {
		var order Order
		if err := in.Decode(&order); errors.Is(err, io.EOF) {
			return orders, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: order %d: %w", path, len(orders)+1, err)
		}
		orders = append(orders, order)
	}
}
