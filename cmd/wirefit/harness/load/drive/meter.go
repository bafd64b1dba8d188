package drive

import (
	"net"
	"sync/atomic"
	"time"

	"github.com/wirefit/wirefit/internal/cputime"
)

// Usage is what a process has spent so far.
type Usage struct {
	CPU            time.Duration
	Received, Sent int64 // bytes
}

// Since returns what was spent after an earlier reading.
func (u Usage) Since(earlier Usage) Usage {
	return Usage{u.CPU - earlier.CPU, u.Received - earlier.Received, u.Sent - earlier.Sent}
}

// A Meter counts the bytes that pass through connections: all of a protocol's
// own, and none of TCP's or IP's.
type Meter struct{ received, sent atomic.Int64 }

// Usage reads the meter and the process's CPU clock.
func (m *Meter) Usage() Usage { return Usage{cputime.Now(), m.received.Load(), m.sent.Load()} }

// Conn returns a connection that is counted.
func (m *Meter) Conn(c net.Conn) net.Conn { return meteredConn{c, m} }

// Listener returns a listener whose connections are counted.
func (m *Meter) Listener(l net.Listener) net.Listener { return meteredListener{l, m} }

type meteredConn struct {
	net.Conn
	meter *Meter
}

func (c meteredConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.meter.received.Add(int64(n))
	return n, err
}

// Write counts the bytes first. Otherwise the peer could receive them, and the command read
// the meter, before they are counted.
func (c meteredConn) Write(p []byte) (int, error) {
	c.meter.sent.Add(int64(len(p)))
	n, err := c.Conn.Write(p)
	c.meter.sent.Add(int64(n - len(p)))
	return n, err
}

type meteredListener struct {
	net.Listener
	meter *Meter
}

func (l meteredListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return l.meter.Conn(c), nil
}
