package httpcodec

import (
	"net/http"
	"time"
)

// A Direction says which body an [Event] is about.
type Direction string

// A server reads requests and writes responses, and a client does the reverse.
const (
	ReadRequest   Direction = "read request"
	WriteResponse Direction = "write response"
	WriteRequest  Direction = "write request"
	ReadResponse  Direction = "read response"
)

// An Event tells [Config.Observe] of one body. Its Direction and Format have
// few values, so they suit the labels of a metric.
type Event struct {
	Request   *http.Request // for its context, pattern and headers
	Direction Direction
	Format    Format        // empty if the failure left it unknown
	Bytes     int           // of the body, as far as it was read or written
	Duration  time.Duration // of encoding or decoding, without the network
	Err       error         // for a format that was skipped, another event follows
}

// finish reports e with the outcome err, which it returns.
func (c *Codec) finish(e *Event, err error) error {
	if c.config.Observe != nil {
		e.Err = err
		c.config.Observe(*e)
	}
	return err
}

// now and since read the clock only if someone will look at the result.
func (c *Codec) now() time.Time {
	if c.config.Observe == nil {
		return time.Time{}
	}
	return time.Now()
}

func (c *Codec) since(start time.Time) time.Duration { return c.now().Sub(start) }
