package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
)

// killedProducer ends as the writer of a pipe does on Ctrl-C: just after the signal was sent.
type killedProducer struct{}

func (killedProducer) Read([]byte) (int, error) {
	if err := syscall.Kill(os.Getpid(), syscall.SIGINT); err != nil {
		return 0, err
	}
	return 0, io.EOF
}

func TestInputThatCtrlCEndedIsNotWhole(t *testing.T) {
	convertFolder(t, map[string]string{"old": "old"})
	for _, args := range []string{toMsgpack + "-o old", "convert --from json --to json --array", "schema -o old", "inspect --from msgpack"} {
		for range 20 {
			ctx, stop := interrupt.Context(t.Context())
			code, _, stderr := run(ctx, io.MultiReader(strings.NewReader("{\"id\":1}\n"), killedProducer{}), args)
			stop()
			if code != exitInterrupted || contentOf("old") != "old" {
				t.Fatalf("%s: exit %d, and the file holds %q: %s", args, code, contentOf("old"), stderr)
			}
		}
	}
	checkNoTemporaryFile(t)
}

func TestNamedPipeThatCtrlCEndedIsNotWhole(t *testing.T) {
	convertFolder(t, map[string]string{"old": "old"})
	for range 20 {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := interrupt.Context(t.Context())
		go func() { // more than a pipe holds, so the signal comes while the command reads
			_, _ = io.Copy(w, io.MultiReader(strings.NewReader(strings.Repeat("{}\n", 50_000)), killedProducer{}))
			w.Close()
		}()
		code, _, stderr := run(ctx, nil, fmt.Sprintf("%s/dev/fd/%d -o old", toMsgpack, r.Fd()))
		stop()
		r.Close()
		if code != exitInterrupted || contentOf("old") != "old" {
			t.Fatalf("exit %d, and the file has %d bytes: %s", code, len(contentOf("old")), stderr)
		}
	}
}
