package msgwalk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"
)

// TimestampType is the ExtType of a timestamp.
const TimestampType = -1

// Timestamp reads the payload of a timestamp, in UTC.
func Timestamp(payload []byte) (time.Time, error) {
	var seconds int64
	var nanos uint32
	switch len(payload) {
	case 4:
		seconds = int64(binary.BigEndian.Uint32(payload))
	case 8:
		both := binary.BigEndian.Uint64(payload)
		seconds, nanos = int64(both&(1<<34-1)), uint32(both>>34)
	case 12:
		seconds, nanos = int64(binary.BigEndian.Uint64(payload[4:])), binary.BigEndian.Uint32(payload)
	default:
		return time.Time{}, fmt.Errorf("a timestamp has 4, 8 or 12 bytes, and this one has %d", len(payload))
	}
	switch {
	case nanos >= 1e9:
		return time.Time{}, errors.New("this timestamp has more than 999,999,999 nanoseconds")
	case seconds > math.MaxInt64/2 || seconds < math.MinInt64/2: // near the ends, a time.Time wraps around
		return time.Time{}, errors.New("this timestamp is over 100 billion years away")
	}
	return time.Unix(seconds, int64(nanos)).UTC(), nil
}
