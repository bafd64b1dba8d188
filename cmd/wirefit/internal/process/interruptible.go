package process

import "context"

// Interruptible abandons work that cannot be cancelled, such as a read from a
// silent pipe, when ctx ends. The process is then about to exit.
func Interruptible[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var res *T
	done := make(chan error, 1)
	go func() {
		var err error
		res, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return res, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
