package runner

import (
	"math/rand/v2"
	"slices"
)

// A Rotation applies one operation to a workload's messages in a seeded order,
// round and round, so that no single message trains the branch predictor.
type Rotation struct {
	apply func(message int) error
	order []int
	sizes []int // of the messages
	total int   // the sum of sizes
	next  int
}

// Decoding returns the rotation that decodes each message into a fresh value.
func (w Work) Decoding(seed uint64) *Rotation {
	unmarshal, fresh, messages := w.Codec.Unmarshal, w.New, w.Wire
	return w.rotation(messages, seed, func(i int) error { return unmarshal(messages[i], fresh()) })
}

// Encoding returns the rotation that encodes each message. The codec has no part
// in making the values, so they lie in memory in the same way for all that take
// the type.
func (w Work) Encoding(seed uint64) (*Rotation, error) {
	values, err := w.values()
	if err != nil {
		return nil, err
	}
	marshal := w.Codec.Marshal
	return w.rotation(w.Sources, seed, func(i int) error {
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

func (w Work) rotation(messages [][]byte, seed uint64, apply func(int) error) *Rotation {
	r := &Rotation{apply: apply, order: rand.New(rand.NewPCG(seed, 0)).Perm(len(messages))}
	if w.ordered {
		slices.Sort(r.order)
	}
	for _, message := range messages {
		size := max(len(message), 1) // an empty Protobuf message is still a step forward
		r.sizes = append(r.sizes, size)
		r.total += size
	}
	return r
}

// Step handles the next message and returns its size.
func (r *Rotation) Step() (int, error) {
	i := r.order[r.next]
	if r.next++; r.next == len(r.order) {
		r.next = 0
	}
	return r.sizes[i], r.apply(i)
}

// batchBytes of messages pass between two looks at the clock and the collector:
// enough to hide the look, and under 1% of a collection cycle.
const batchBytes = 64 << 10

// batch handles at least batchBytes of messages, and returns how many bytes.
func (r *Rotation) batch() (int64, error) {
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

// steps handles n messages, and returns how many bytes.
func (r *Rotation) steps(n int) (done int64, err error) {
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
func (r *Rotation) MeanSize() float64 {
	return float64(r.total) / float64(len(r.order))
}
