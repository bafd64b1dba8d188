// Package broker is what the command and the programs for Kafka and Redis share:
// the addresses that may be dialled, and what they say to each other. It links no client.
//
// Every process is first sent a [Setup]. A [Keeper] answers with a [Claim], and cleans up
// when the command hangs up or dies. The other roles answer with a [Ready], and then each
// [Order] with an [Outcome]. In between, a [Consumer] sends true when it is listening; it
// and the [Producer] are then sent the time at which the schedule starts.
package broker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
)

// The roles.
const (
	Keeper   = "keeper"  // makes the topic or claims the keys, and removes them
	Sweeper  = "sweeper" // only removes them, for a keeper that could not
	Producer = "producer"
	Consumer = "consumer"
	Client   = "client" // of Redis
)

// Lifetime is how long keys and records stay on a server if nothing removes them.
const Lifetime = 10 * time.Minute

// Connections is how many commands a client of Redis has under way, each on its own connection.
const Connections = 16

// A Setup says where a process works.
type Setup struct {
	Server         Server
	Name           string // of the topic, or the start of every key
	FirstKey, Keys int    // the range of keys that the process may use
	Compress       bool   // a producer's batches
}

// Key returns the name of the nth key of the range. All are equally long.
func (s Setup) Key(n int) string { return fmt.Sprintf("%s:%04d", s.Name, s.FirstKey+n) }

// A Claim is a keeper's first answer.
type Claim struct {
	Problem string
	Refused bool // by the server, so there is nothing to remove
}

// Ready says that a process is connected.
type Ready struct {
	Messages int     // that it rotates
	Memory   float64 // of Redis, in bytes for each key, or 0 if it does not tell
}

// An Order is a slice of work.
type Order struct {
	drive.Slice
	First int // the message with which it starts

	Get bool // in Redis, and not set

	// For Kafka, whose producer and consumer get the same Order.
	ID          uint32 // unique in the topic
	MostRecords int
	MostBytes   int64 // of payload, which the last record may exceed
}

// An Outcome is what became of an Order in one process.
type Outcome struct {
	drive.Tally
	Missing, Duplicated, Disordered int

	Payload, Wire int64 // bytes; the second in both directions
	Batches       int   // of a producer
	// ServerCPU is what Redis used meanwhile, for all its clients, or 0 if it does not tell.
	ServerCPU time.Duration
}

// A Store is the part of a server that a run uses.
type Store interface {
	// Claim makes it. Refused means that it surely did not.
	Claim(context.Context) (refused bool, err error)
	// Remove succeeds if it is gone, or never was there.
	Remove(context.Context) error
}

// Keep plays the keeper or the sweeper. Ctrl-C cuts short neither the making nor the
// removal, so that the second cannot overtake the first.
func Keep(hangUp context.Context, s *drive.Session, server Server, store Store) error {
	if s.Role == Keeper {
		ctx, cancel := context.WithTimeout(context.Background(), Patience)
		defer cancel()
		refused, err := store.Claim(ctx)
		claim := Claim{Refused: refused}
		if err != nil {
			claim.Problem = server.Discreet(err)
		}
		_ = s.Send(claim) // if the command is gone, there is all the more reason to go on
		if refused {
			return nil
		}
		<-hangUp.Done()
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if err := store.Remove(ctx); err != nil {
		return errors.New(server.Discreet(err))
	}
	return nil
}

// Serve says that the process is ready, and carries out orders until the command hangs up.
func Serve(ctx context.Context, s *drive.Session, ready Ready, do func(context.Context, Order) (Outcome, error)) error {
	if err := s.Send(ready); err != nil {
		return err
	}
	for {
		var order Order
		if err := s.Receive(&order); err != nil {
			return err
		}
		outcome, err := do(ctx, order)
		if err != nil {
			return err
		}
		if err := s.Send(outcome); err != nil {
			return err
		}
	}
}

// Take does a reader's work on what should be the nth message: it checks the bytes,
// and decodes them into a fresh value.
func Take(messages *drive.Messages, n int, data []byte) error {
	if err := messages.Check(n, data); err != nil {
		return err
	}
	_, err := messages.Decode(data)
	return err
}
