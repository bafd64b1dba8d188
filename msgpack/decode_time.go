package msgpack

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeTime(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	var t time.Time
	ok := false
	number, from, end := d.extension(i)
	if end >= 0 {
		t, ok = timeOfExtension(number, d.src[from:end])
	} else if from, end = d.text(i); end >= 0 {
		ok = t.UnmarshalText(mem.Bytes(d.src[from:end])) == nil
	} else if peek(d.src, i) == fixArray+2 && depthLeft > 0 {
		t, end, ok = d.timeOfPair(i + 1)
	}
	if !ok {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[time.Time](p) = t.UTC()
	return end
}

func timeOfExtension(number int8, payload string) (t time.Time, ok bool) {
	b := mem.Bytes(payload)
	standard := number == timestamp || number == nodeTimestamp
	switch {
	case standard && len(b) == 4:
		return unixTime(int64(binary.BigEndian.Uint32(b)), 0)
	case standard && len(b) == 8:
		both := binary.BigEndian.Uint64(b)
		return unixTime(int64(both&(1<<34-1)), both>>34)
	case standard && len(b) == 12:
		return unixTime(int64(binary.BigEndian.Uint64(b[4:])), uint64(binary.BigEndian.Uint32(b)))
	case number == msgpTime && len(b) == 12:
		return unixTime(int64(binary.BigEndian.Uint64(b)), uint64(binary.BigEndian.Uint32(b[8:])))
	}
	return t, false
}

// timeOfPair reads the seconds and nanoseconds that early versions of vmihailenco wrote.
func (d *decoder) timeOfPair(i int) (t time.Time, end int, ok bool) {
	f, seconds, i := consumeHeader(d.src, i)
	g, nanos, end := consumeHeader(d.src, i)
	if end < 0 || g != uintFamily || f != intFamily && (f != uintFamily || seconds > math.MaxInt64) {
		return t, failed, false
	}
	t, ok = unixTime(int64(seconds), nanos)
	return t, end, ok
}

// unixTime refuses the seconds at which a time.Time, counting from the year 1, overflows.
func unixTime(seconds int64, nanos uint64) (t time.Time, ok bool) {
	return time.Unix(seconds, int64(nanos)).UTC(), nanos < 1e9 && seconds <= math.MaxInt64+time.Time{}.Unix()
}
