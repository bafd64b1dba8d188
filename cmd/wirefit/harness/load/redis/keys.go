package redis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
)

// keys are the run's own. Their names are known, so none is ever searched for.
type keys struct {
	server broker.Server
	db     *goredis.Client
	dialer *broker.Dialer
	names  []string
}

// fromServer reports whether an error is the server's reply, not a failure to get one.
func fromServer(err error) bool {
	_, ok := errors.AsType[goredis.Error](err)
	return ok
}

// Claim sets the first key, to learn whether the server lets it.
func (k *keys) Claim(ctx context.Context) (broker.Claim, error) {
	err := k.db.SetArgs(ctx, k.names[0], "", goredis.SetArgs{Mode: "NX", TTL: broker.Lifetime}).Err()
	if addr, moved := goredis.IsMovedError(err); moved {
		return broker.Claim{Refused: true}, fmt.Errorf("it is a node of a Redis Cluster, and its redirect to %s is not followed", addr)
	}
	return broker.Claim{Refused: fromServer(err)}, err
}

// Remove goes on until it finds no key, since a client that has just ended may have had
// commands under way.
func (k *keys) Remove(ctx context.Context) error {
	for pass := 0; ; pass++ {
		removed, err := k.sum(ctx, func(p goredis.Pipeliner, name string) *goredis.IntCmd { return p.Unlink(ctx, name) })
		if err != nil || pass > 0 && removed == 0 {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// memory returns the mean size of a key with its value as the server reports it, or 0.
func (k *keys) memory(ctx context.Context) float64 {
	total, err := k.sum(ctx, func(p goredis.Pipeliner, name string) *goredis.IntCmd { return p.MemoryUsage(ctx, name) })
	if err != nil {
		return 0
	}
	return float64(total) / float64(len(k.names))
}

// sum adds up the answers to a command on every key.
func (k *keys) sum(ctx context.Context, command func(goredis.Pipeliner, string) *goredis.IntCmd) (total int64, err error) {
	for names := range slices.Chunk(k.names, 500) {
		pipeline := k.db.Pipeline()
		var answers []*goredis.IntCmd
		for _, name := range names {
			answers = append(answers, command(pipeline, name))
		}
		if _, err := pipeline.Exec(ctx); err != nil {
			return 0, err
		}
		for _, answer := range answers {
			total += answer.Val()
		}
	}
	return total, nil
}
