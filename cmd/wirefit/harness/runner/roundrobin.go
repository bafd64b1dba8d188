package runner

import (
	"math/rand/v2"
	"slices"
)

// A RoundRobin applies one operation to a workload's messages, cycling through them in a
// seeded order so that the branch predictor cannot learn a single message.
type RoundRobin struct {
	apply func(message int) error
	order []int
	sizes []int // of the messages
	total int   // the sum of sizes
	next  int
}

// Decoding returns a RoundRobin that decodes each message into a new value.
func (w Work) Decoding(seed uint64) *RoundRobin {
	unmarshal, newValue, messages := w.Codec.Unmarshal, w.New, w.Wire
	return w.roundRobin(messages, seed, func(i int) error { return unmarshal(messages[i], newValue()) })
}

// Encoding returns a RoundRobin that encodes each message. The values are built without
// the codec, so their memory layout is the same for all codecs that take the type.
func (w Work) Encoding(seed uint64) (*RoundRobin, error) {
	values, err := w.values()
	if err != nil {
		return nil, err
	}
	marshal := w.Codec.Marshal
	return w.roundRobin(w.Sources, seed, func(i int) error {
		_, err := marshal(values[i])
		return err
	}), nil
}

func (w Work) values() (values []any, err error) {
	values = make([]any, len(w.Sources))
	for i, source := range w.Sources {
		if values[i], err = w.Value(source); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (w Work) roundRobin(messages [][]byte, seed uint64, apply func(int) error) *RoundRobin {
	r := &RoundRobin{apply: apply, order: rand.New(rand.NewPCG(seed, 0)).Perm(len(messages))}
	if w.ordered {
		slices.Sort(r.order)
	}
	for _, message := range messages {
		size := max(len(message), 1) // an empty Protobuf message must still count as progress
		r.sizes = append(r.sizes, size)
		r.total += size
	}
	return r
}

// Step handles the next message and returns its size.
func (r *RoundRobin) Step() (int, error) {
	i := r.order[r.next]
	if r.next++; r.next == len(r.order) {
		r.next = 0
	}
	return r.sizes[i], r.apply(i)
}

// batchBytes is how many bytes of messages are handled between two checks of the clock and
// the collector. It makes the checks' cost negligible, and is under 1% of a collection
// cycle.
const batchBytes = 64 << 10

// batch handles at least batchBytes of messages, and returns the bytes handled.
func (r *RoundRobin) batch() (int64, error) {
	var done int64
	for done < batchBytes {
		size, err := r.Step()
		if err != nil {
			return 0, err
		}
		done += int64(size)
	}
	return done, nil
}

// steps handles n messages, and returns the bytes handled.
func (r *RoundRobin) steps(n int) (done int64, err error) {
	for range n {
		size, err := r.Step()
		if err != nil {
			return 0, err
		}
		done += int64(size)
	}
	return done, nil
}

// MeanSize is the mean size of the messages in bytes.
func (r *RoundRobin) MeanSize() float64 {
	return float64(r.total) / float64(len(r.order))
}
