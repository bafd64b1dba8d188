package broker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync/atomic"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
)

// A Dialer connects a client to a Server. It counts the bytes, and keeps the cause of a
// failed dial, which clients hide behind their retries.
type Dialer struct {
	drive.Meter
	server  Server
	failure atomic.Pointer[error]
}

// NewDialer returns a Dialer, which is safe for concurrent use.
func NewDialer(server Server) *Dialer { return &Dialer{server: server} }

// Dial is [Server.Dial] with a connection that is counted.
func (d *Dialer) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	conn, err := d.server.Dial(ctx, network, addr)
	if err != nil {
		d.failure.Store(&err)
		return nil, err
	}
	return d.Conn(conn), nil
}

// TakeError returns the error of the latest failed dial, if any, and forgets it.
func (d *Dialer) TakeError() error {
	if err := d.failure.Swap(nil); err != nil {
		return *err
	}
	return nil
}

// IsTimeout reports whether an error means that the server did not reply in time.
func IsTimeout(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded)
}

// SilentError is the error for a server that should be the named product, and never replies.
func SilentError(product string) error {
	return fmt.Errorf("it does not answer as %s does: it accepts the connection, and sends nothing for %s", product, Timeout)
}
