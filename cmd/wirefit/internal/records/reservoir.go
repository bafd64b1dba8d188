package records

import (
	"bytes"
	"cmp"
	"container/heap"
	"math"
	"math/rand/v2"
	"slices"
)

// A reservoir keeps a uniform sample of a stream under two limits. Every
// message draws a random rank, and the sample is the longest run of lowest
// ranks that fits. The classic algorithm, which replaces one message with
// another, cannot honour a limit on bytes.
type reservoir struct {
	random      *rand.PCG
	maxMessages int
	maxBytes    int64

	entries byRank
	bytes   int64
	offered int
	cutoff  uint64 // the lowest rank evicted; letting higher ones in would favour small messages
}

type entry struct {
	message []byte
	origin  Origin
	index   int
	rank    uint64
}

func newReservoir(seed uint64, maxMessages int, maxBytes int64) *reservoir {
	return &reservoir{random: rand.NewPCG(seed, 0), maxMessages: maxMessages, maxBytes: maxBytes, cutoff: math.MaxUint64}
}

// offer copies message if it joins the sample.
func (r *reservoir) offer(message []byte, origin Origin) {
	r.offered++
	rank := r.random.Uint64()
	if rank > r.cutoff {
		return
	}
	heap.Push(&r.entries, entry{bytes.Clone(message), origin, r.offered, rank})
	r.bytes += int64(len(message))
	for len(r.entries) > 1 && (len(r.entries) > r.maxMessages || r.bytes > r.maxBytes) {
		evicted := heap.Pop(&r.entries).(entry)
		r.bytes -= int64(len(evicted.message))
		r.cutoff = evicted.rank
	}
}

func (r *reservoir) inOrder() []entry {
	return slices.SortedFunc(slices.Values(r.entries), func(a, b entry) int { return cmp.Compare(a.index, b.index) })
}

// byRank is a heap with the highest rank on top.
type byRank []entry

func (h byRank) Len() int           { return len(h) }
func (h byRank) Less(i, j int) bool { return h[i].rank > h[j].rank }
func (h byRank) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byRank) Push(e any)        { *h = append(*h, e.(entry)) }

func (h *byRank) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	*h = slices.Delete(*h, last, last+1) // also lets go of the message
	return e
}
