package load

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/broker"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// keep has a process of e's program make the topic or claim the keys, does the work, and
// has them removed whatever became of it. If they stay, [Broker.Left] says so.
func (b *brokerRun) keep(ctx context.Context, e entry, work func(context.Context) error) error {
	unusable := func(err error) error { return fmt.Errorf("cannot use %s: %w", b.target, err) }
	info, err := b.target.greet(ctx) // again, since the build may have taken minutes
	if err == nil {
		err = b.checkRoom(info)
	}
	if err != nil {
		return unusable(err)
	}
	b.broker.Version = info["redis_version"]

	keeper, err := b.start(e, broker.Keeper, 1)
	if err != nil {
		return err
	}
	keeper.Send(b.setup)
	var claim broker.Claim
	defer func() {
		if err := keeper.Close(); err != nil && !claim.Refused {
			b.sweep(e, err)
		}
	}()
	if err := keeper.Receive(ctx, b.Alone.Timeout, &claim); err != nil {
		return fmt.Errorf("the process that was to prepare %s crashed or hung: %w", b.target, err)
	}
	if claim.Problem != "" {
		return unusable(errors.New(claim.Problem))
	}
	return work(ctx)
}

// checkRoom refuses a Redis that would have to evict other keys for those of the run.
func (b *brokerRun) checkRoom(info map[string]string) error {
	most, _ := strconv.ParseFloat(info["maxmemory"], 64)
	used, _ := strconv.ParseFloat(info["used_memory"], 64)
	// Redis rounds each allocation up, and has buffers for each connection.
	needed := float64(b.setup.Keys)*(1.25*b.largest()+150) + float64(len(b.crews)*broker.Connections)*(48<<10)
	if most > 0 && used+needed > most {
		return fmt.Errorf("the run may need %.1f MB, and only %.1f MB are left below its maxmemory; other keys could be evicted", needed/1e6, max(0, most-used)/1e6)
	}
	return nil
}

// sweep follows a keeper that crashed, or could not remove what it had made.
func (b *brokerRun) sweep(e entry, err error) {
	if b.lost == nil {
		if sweeper, failed := b.start(e, broker.Sweeper, 1); failed == nil {
			sweeper.Send(b.setup)
			if err = sweeper.Close(); err == nil {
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
