// Package broker is what the command and the programs for Kafka and Redis share: the
// addresses that may be dialled, and the messages between them. It links no client.
//
// Every process is first sent a [Setup]. A [Checker] replies with an [Info] and exits. An
// [Owner] replies with a [Claim], and cleans up when the command closes its input or dies.
// A [Cleaner] sends nothing. The other roles reply with a [Ready], and then to each [Task] with
// an [Outcome]. In between, a [Consumer] sends true when it is listening; it and the
// [Producer] are then sent the time at which the schedule starts.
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
	Checker  = "checker" // finds out whether the server can be used, and changes nothing
	Owner    = "owner"   // creates the topic or claims the keys, and removes them
	Cleaner  = "cleaner" // only removes them, after an owner that could not
	Producer = "producer"
	Consumer = "consumer"
	Client   = "client" // of Redis
)

// Lifetime is how long keys and records stay on a server if nothing removes them.
const Lifetime = 10 * time.Minute

// A Setup says where a process works.
type Setup struct {
	Server         Server
	Name           string // of the topic, or the start of every key
	FirstKey, Keys int    // the range of keys that the process may use
	Compress       bool   // a producer's batches
	MaxBatch       int    // as in the topic's [Claim]
}

// Key returns the name of the nth key of the range. All are equally long.
func (s Setup) Key(n int) string { return fmt.Sprintf("%s:%04d", s.Name, s.FirstKey+n) }

// Info is what a checker found out.
type Info struct {
	Problem string // why the server cannot be used, without the password; empty if it can

	// Only Redis has these, and only if the user may see them.
	Version               string
	MaxMemory, UsedMemory float64
}

// A Claim is an owner's reply.
type Claim struct {
	Problem string
	Refused bool // by the server, so there is nothing to remove
	// MaxBatch is the topic's max.message.bytes, or 0 if the user may not see that.
	MaxBatch int
}

// Ready says that a process is connected, or why its row cannot run.
type Ready struct {
	Problem  string  // it quotes no message
	Messages int     // that it rotates
	Memory   float64 // of Redis, in bytes for each key, or 0 if it does not report that
}

// A Task is a slice of work.
type Task struct {
	drive.Slice
	First int // the message with which it starts

	Get bool // in Redis, and not set

	// For Kafka, whose producer and consumer get the same Task.
	ID         uint32 // unique in the topic
	MaxRecords int
	MaxBytes   int64 // of payload, which the last record may exceed
}

// An Outcome is the result of a Task in one process.
type Outcome struct {
	drive.Tally
	Missing, Duplicated, Disordered int

	Payload, Wire int64 // bytes; the second in both directions
	Batches       int   // of a producer
	// ServerCPU is what Redis used meanwhile, for all its clients, or 0 if it does not report
	// that.
	ServerCPU time.Duration
}

// A Store is the part of a server that a run uses.
type Store interface {
	// Check says why the server cannot be used, if it cannot.
	Check(context.Context) (Info, error)
	// Claim creates it. With an error, Refused means that it was certainly not created.
	Claim(context.Context) (Claim, error)
	// Remove succeeds if it is gone, or never was there.
	Remove(context.Context) error
}

// Manage runs the checker, the owner or the cleaner. The end of the session's context
// interrupts neither creation nor removal, so that removal cannot overtake creation.
func Manage(session context.Context, s *drive.Session, server Server, store Store) error {
	if s.Role == Checker {
		info, err := store.Check(session)
		if err != nil {
			info.Problem = server.Redact(err)
		}
		return s.Send(info)
	}
	if s.Role == Owner {
		ctx, cancel := context.WithTimeout(context.Background(), Timeout)
		defer cancel()
		claim, err := store.Claim(ctx)
		if err != nil {
			claim.Problem = server.Redact(err)
		}
		_ = s.Send(claim) // even if the command is gone, the store must be removed
		if claim.Refused {
			return nil
		}
		<-session.Done()
	}
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	if err := store.Remove(ctx); err != nil {
		return errors.New(server.Redact(err))
	}
	return nil
}

// Serve reports that the process is ready, and runs tasks until the command closes its input.
func Serve(ctx context.Context, s *drive.Session, ready Ready, do func(context.Context, Task) (Outcome, error)) error {
	if err := s.Send(ready); err != nil {
		return err
	}
	for {
		var task Task
		if err := s.Receive(&task); err != nil {
			return err
		}
		outcome, err := do(ctx, task)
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
