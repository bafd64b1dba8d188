package run

import (
	"fmt"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A Plan says what to measure.
type Plan struct {
	Types     build.Types
	Workloads []Workload
	Codecs    []codecs.Codec
	Modes     []result.Mode // besides the plain one, for each codec that has them
	// Current names the codec in use today, which is among Codecs. With it, a run also finds
	// each codec's [result.Behaviour] and the cost of converting to its type.
	Current string
	// Secondary adds the modes that are of interest for one codec only.
	Secondary bool
	Rounds    int
	Window    time.Duration // the minimum length of one measurement
	Seed      uint64
	// Timeout is how long a process may stay silent before it counts as hung.
	// Large workloads are allowed more.
	Timeout time.Duration
	// Keep is a folder in which to leave the harness, or empty.
	Keep string
	Controls
}

// A Workload is a set of messages and the type that they decode into.
type Workload struct {
	Name     string
	Type     string   // a root of [Types]
	Messages [][]byte // JSON, from which the values are made
	// Wire has the same messages in Protobuf, for a root of [build.Types.Protos]. Only the
	// other formats then need Messages.
	Wire [][]byte
	// Generate is the number of messages to generate from the type, in place of Messages.
	Generate int
	// Packed has the same messages in MessagePack, in place of what its reference
	// implementation would write.
	Packed [][]byte
	Mode   result.Mode // in which the codecs are called, in place of the plain one
	// Modes adds to those of the plan, for this workload and the strict codecs.
	Modes []result.Mode
	// DecodeOnly leaves encoding untimed.
	DecodeOnly bool
	// Limits asks for [result.Workload.Limits], in a plan of one format.
	Limits bool
	// Extra marks a row that enters no score, and says what it tries.
	Extra string
	// Query is what the [codecs.Getters] among the codecs look for.
	Query *query.Query
	// Locate says where a message came from. It may be nil.
	Locate func(message int) string
}

func (w Workload) locate(message int) string {
	if w.Locate == nil {
		return fmt.Sprintf("message %d", message+1)
	}
	return w.Locate(message)
}

func (w Workload) count() int { return max(len(w.Messages), len(w.Wire)) }

func size(messages [][]byte) int64 {
	var size int64
	for _, message := range messages {
		size += int64(len(message))
	}
	return size
}
