package runner

import (
	"encoding/json"
	"math/rand/v2"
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
	unmarshal, fresh, messages := w.Codec.Unmarshal, w.New, w.Messages
	return w.rotation(seed, func(i int) error { return unmarshal(messages[i], fresh()) })
}

// Encoding returns the rotation that encodes each message into a fresh buffer.
// The values come from the referee, so that they lie in memory in the same way
// for every codec.
func (w Work) Encoding(seed uint64) (*Rotation, error) {
	load := json.Unmarshal
	if w.Referee != nil {
		load = w.Referee.Unmarshal
	}
	values := make([]any, len(w.Messages))
	for i, message := range w.Messages {
		values[i] = w.New()
		if err := load(message, values[i]); err != nil {
			return nil, &messageError{i, err}
		}
	}
	marshal := w.Codec.Marshal
	return w.rotation(seed, func(i int) error {
		_, err := marshal(values[i])
		return err
	}), nil
}

func (w Work) rotation(seed uint64, apply func(int) error) *Rotation {
	r := &Rotation{apply: apply, order: rand.New(rand.NewPCG(seed, 0)).Perm(len(w.Messages))}
	for _, message := range w.Messages {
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
	if err := r.apply(i); err != nil {
		return 0, &messageError{i, err}
	}
	return r.sizes[i], nil
}

// MeanSize is the mean size of the messages in bytes.
func (r *Rotation) MeanSize() float64 {
	return float64(r.total) / float64(len(r.order))
}
