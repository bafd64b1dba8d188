package interrupt

import (
	"context"
	"errors"
	"os"
	"syscall"
	"testing"
)

func TestCheckSeesASignalThatWasJustSent(t *testing.T) {
	for i := range 300 {
		ctx, stop := Context(t.Context())
		if err := Check(ctx); err != nil {
			t.Fatalf("round %d, before any signal: %v", i, err)
		}
		sent := signals[i%len(signals)].(syscall.Signal)
		if err := syscall.Kill(os.Getpid(), sent); err != nil {
			t.Fatal(err)
		}
		if err := Check(ctx); !errors.Is(err, context.Canceled) {
			t.Fatalf("round %d, after %v: %v", i, sent, err)
		}
		stop()
	}
}
