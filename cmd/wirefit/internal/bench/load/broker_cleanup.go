package load

import (
	"context"
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// withStore has a process of e's program create the topic or claim the keys, does the work,
// and has them removed whatever its outcome. If they remain, [result.Broker.Left] says so.
func (b *brokerRun) withStore(ctx context.Context, e entry, work func(context.Context) error) error {
	info, err := b.target.checkUsable(ctx, e.program, b.Alone.Timeout) // again, since the build may have taken minutes
	if err == nil {
		err = b.checkMemory(info)
	}
	if err != nil {
		return err
	}
	b.broker.Version = info.Version

	owner, err := b.start(e, broker.Owner, 1)
	if err != nil {
		return err
	}
	owner.Send(b.setup)
	var claim broker.Claim
	defer func() {
		if err := owner.Close(); err != nil && !claim.Refused {
			b.cleanUp(e, err)
		}
	}()
	if err := owner.Receive(ctx, b.Alone.Timeout, &claim); err != nil {
		return fmt.Errorf("the process that was to prepare %s crashed or hung: %w", b.target, err)
	}
	if claim.Problem != "" {
		return b.target.unusable(claim.Problem)
	}
	b.broker.MaxBatch = claim.MaxBatch
	for _, row := range b.rows {
		row.setup.MaxBatch = claim.MaxBatch
	}
	return work(ctx)
}

// checkMemory refuses a Redis that would have to evict other keys for those of the run.
func (b *brokerRun) checkMemory(info broker.Info) error {
	// Redis rounds each allocation up, and has buffers for each connection.
	needed := float64(b.setup.Keys)*(1.25*b.largest()+150) + float64(len(b.rows)*protocol.RedisConnections)*(48<<10)
	if free := info.MaxMemory - info.UsedMemory; info.MaxMemory > 0 && needed > free {
		return b.target.unusable(fmt.Sprintf(
			"the run may need %.1f MB, and only %.1f MB are left below its maxmemory; other keys could be evicted", needed/1e6, max(0, free)/1e6))
	}
	return nil
}

// cleanUp retries the removal after an owner that crashed or failed, and records what is left.
func (b *brokerRun) cleanUp(e entry, err error) {
	if b.lost == nil {
		if cleaner, failed := b.start(e, broker.Cleaner, 1); failed == nil {
			cleaner.Send(b.setup)
			if err = cleaner.Close(); err == nil {
				return
			}
		}
	}
	minutes := int(broker.Lifetime.Minutes())
	if b.target.via == codecs.Kafka {
		b.broker.Left = fmt.Sprintf("could not remove the topic %s from %s (%v); its records expire after %d minutes, and the topic stays until you delete it",
			b.setup.Name, b.target, err, minutes)
		return
	}
	b.broker.Left = fmt.Sprintf("could not remove the keys %s to %s from database %d of %s (%v); they expire within %d minutes",
		b.setup.Key(0), b.setup.Key(b.setup.Keys-1), b.target.DB, b.target, err, minutes)
}
