package redis

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
)

type client struct {
	*keys
	messages         *drive.Messages
	payload, missing atomic.Int64
}

// newClient sets every key, in place of what another codec left there.
func newClient(ctx context.Context, s *drive.Session, k *keys) (*client, broker.Ready, error) {
	messages, err := s.Messages(1)
	if err != nil {
		return nil, broker.Ready{}, err
	}
	k.names = k.names[:min(len(k.names), messages.Len())]
	c := &client{keys: k, messages: messages}
	failures := make(chan error)
	for first := range protocol.RedisConnections {
		go func() {
			var err error
			for n := first; n < len(k.names) && err == nil; n += protocol.RedisConnections {
				err = c.set(ctx, n)
			}
			failures <- err
		}()
	}
	for range protocol.RedisConnections {
		if err := <-failures; err != nil {
			return nil, broker.Ready{}, err
		}
	}
	return c, broker.Ready{Messages: len(k.names), Memory: k.memory(ctx)}, nil
}

func (c *client) set(ctx context.Context, n int) error {
	value, err := c.messages.Encode(n)
	if err == nil {
		err = c.db.Set(ctx, c.names[n], value, broker.Lifetime).Err()
	}
	if err == nil {
		c.payload.Add(int64(len(value)))
	}
	return err
}

func (c *client) get(ctx context.Context, n int) error {
	value, err := c.db.Get(ctx, c.names[n]).Bytes()
	if errors.Is(err, goredis.Nil) {
		c.missing.Add(1)
		return errors.New("a key is gone, perhaps evicted")
	}
	if err == nil {
		err = broker.Take(c.messages, n, value)
	}
	if err == nil {
		c.payload.Add(int64(len(value)))
	}
	return err
}

func (c *client) run(ctx context.Context, task broker.Task) (broker.Outcome, error) {
	do := c.set
	if task.Get {
		do = c.get
	}
	serverBefore := c.serverCPU(ctx)
	before := c.dialer.Usage()
	tally := drive.Run(ctx, task.Slice, protocol.RedisConnections, func(ctx context.Context, n int) error {
		return do(ctx, (task.First+n)%len(c.names))
	})
	used := c.dialer.Usage().Since(before)
	o := broker.Outcome{Tally: tally, Missing: int(c.missing.Swap(0)), Payload: c.payload.Swap(0), Wire: used.Sent + used.Received}
	o.Errors -= o.Missing
	if o.Problem != "" {
		o.Problem = c.server.Redact(errors.New(o.Problem))
	}
	if serverBefore > 0 && o.Errors == 0 {
		o.ServerCPU = max(0, c.serverCPU(ctx)-serverBefore)
	}
	return o, nil
}

// serverCPU reads the server's CPU clock, or returns 0.
func (c *client) serverCPU(ctx context.Context) time.Duration {
	info := c.db.InfoMap(ctx, "cpu")
	user, _ := strconv.ParseFloat(info.Item("CPU", "used_cpu_user"), 64)
	system, _ := strconv.ParseFloat(info.Item("CPU", "used_cpu_sys"), 64)
	return time.Duration((user + system) * float64(time.Second))
}
