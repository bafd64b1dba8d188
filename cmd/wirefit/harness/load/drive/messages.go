package drive

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// maxSourceBytes bounds the messages that one process rotates, since the processes
// of all rows are alive at once.
const maxSourceBytes = 8 << 20

// ErrWrong is the error for a message that arrived, but not as it was sent.
var ErrWrong = errors.New("another message came back than was sent")

// Messages are the values that a process sends, in a seeded order that repeats. They are safe
// for concurrent use.
type Messages struct {
	work runner.Work
	list []message
	// Largest is the size of the longest encoding.
	Largest int
}

type message struct {
	value any
	wire  []byte // as it should arrive
	sum   uint64 // of wire, in any order
}

// Messages loads the job's messages, as [NewMessages] takes them.
func (s *Session) Messages(hops int) (*Messages, error) {
	sources, err := protocol.ReadMessages(s.Sources)
	if err != nil {
		return nil, err
	}
	return NewMessages(s.Work, sources, s.Seed, hops)
}

// NewMessages makes values of sources. Hops is how often one is encoded before it is
// checked: twice for an echo, once for a record in a store.
func NewMessages(work runner.Work, sources [][]byte, seed uint64, hops int) (*Messages, error) {
	m, total := &Messages{work: work}, 0
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(sources)) {
		if total += len(sources[i]); total > maxSourceBytes && len(m.list) > 0 {
			break
		}
		value, err := work.Value(sources[i])
		if err != nil {
			return nil, err
		}
		wire, err := m.after(hops, value)
		if err != nil {
			return nil, err
		}
		m.list, m.Largest = append(m.list, message{value, wire, byteSum(wire)}), max(m.Largest, len(wire))
	}
	return m, nil
}

func (m *Messages) after(hops int, v any) ([]byte, error) {
	wire, err := m.work.Codec.Marshal(v)
	if hops == 1 || err != nil {
		return wire, err
	}
	if v, err = m.Decode(wire); err != nil {
		return nil, err
	}
	return m.after(hops-1, v)
}

// Len is the number of messages after which they repeat.
func (m *Messages) Len() int { return len(m.list) }

func (m *Messages) at(n int) *message { return &m.list[n%len(m.list)] }

// Value returns the nth message, which must not be changed.
func (m *Messages) Value(n int) any { return m.at(n).value }

// Encode encodes the nth message into a fresh buffer.
func (m *Messages) Encode(n int) ([]byte, error) { return m.work.Codec.Marshal(m.Value(n)) }

// Decode decodes into a fresh value.
func (m *Messages) Decode(data []byte) (any, error) {
	v := m.work.New()
	return v, m.work.Codec.Unmarshal(data, v)
}

// Check is [Messages.CheckFully] at a small fraction of a codec's cost. It takes the
// expected bytes in any order, since maps may be written in any.
func (m *Messages) Check(n int, data []byte) error {
	if want := m.at(n); len(data) == len(want.wire) && (bytes.Equal(data, want.wire) || byteSum(data) == want.sum) {
		return nil
	}
	return m.CheckFully(n, data)
}

// CheckFully returns [ErrWrong] unless data means what the nth message does.
func (m *Messages) CheckFully(n int, data []byte) error {
	if bytes.Equal(data, m.at(n).wire) {
		return nil
	}
	got, err := m.meaning(data)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrWrong, err)
	}
	if want, err := m.meaning(m.at(n).wire); err != nil || !bytes.Equal(got, want) {
		return ErrWrong
	}
	return nil
}

func (m *Messages) meaning(data []byte) ([]byte, error) {
	v, err := m.Decode(data)
	if err != nil {
		return nil, err
	}
	return m.work.JSON(v)
}

var byteWeights = func() (weights [256]uint64) {
	random := rand.NewPCG(1, 1)
	for i := range weights {
		weights[i] = random.Uint64()
	}
	return weights
}()

// byteSum is a hash that ignores the order of the bytes.
func byteSum(data []byte) (sum uint64) {
	for _, b := range data {
		sum += byteWeights[b]
	}
	return sum
}
