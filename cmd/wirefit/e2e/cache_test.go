//go:build e2e && unix

package e2e

import (
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestOffline(t *testing.T) {
	u := isolatedUser(t)
	download(t, "./harness/peer/easyjson/generator", "./harness/peer/easyjson")
	u.env = append(emptyModuleCache(t), "GOPROXY=off")
	u.bench(t, "orders.ndjson").expect(t, result.Skipped, "sonic", "goccy", "easyjson")

	u.env = append(u.env, localProxy(t))
	online := u.bench(t, fewCodecs, "orders.ndjson")
	online.expect(t, result.OK, "easyjson")
	if !strings.Contains(online.stderr, "downloading github.com/mailru/easyjson v") {
		t.Errorf("the download was not announced: %q", online.stderr)
	}
}

func TestInterrupt(t *testing.T) {
	u := isolatedUser(t)
	for _, test := range []struct {
		during string
		signal syscall.Signal
		exit   int
	}{
		{"/work/", syscall.SIGINT, 130},
		{"/programs/", syscall.SIGINT, 130},
		{"/programs/", syscall.SIGKILL, -1},
	} {
		cmd := u.command(t, fewCodecs, "orders.ndjson")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		eventually(t, "a process in "+test.during, func() bool { return strings.Contains(strings.Join(u.processes(t), ""), test.during) })
		if err := cmd.Process.Signal(test.signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != test.exit {
			t.Errorf("%v: %v, want exit %d", test.signal, err, test.exit)
		}
		if test.signal == syscall.SIGKILL {
			eventually(t, "the harness to notice", func() bool { return u.processes(t) == nil })
		} else if left := append(u.processes(t), u.cached("work/*")...); len(left) > 0 {
			t.Errorf("Ctrl-C left %q", left)
		}
	}
	if left := u.cached("work/*/module"); len(left) != 1 {
		t.Errorf("the killed run left %q, want its folder", left)
	}
	u.bench(t, fewCodecs, "orders.ndjson").expect(t, result.OK, "easyjson")
	if left := u.cached("work/*"); len(left) > 0 {
		t.Errorf("the next run did not remove %q", left)
	}
}

func TestClearDuringRun(t *testing.T) {
	u := isolatedUser(t)
	done := make(chan struct{})
	go func() {
		defer close(done)
		u.bench(t, fewCodecs, "orders.ndjson").expect(t, result.OK, "easyjson")
	}()
	var said strings.Builder
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(200 * time.Millisecond):
		}
		said.WriteString(must(t, u.home, u.environment(), u.binary, "cache", "clear"))
	}
	if !regexp.MustCompile(`Removed [1-3] program.*\nKept the files of 1 run`).MatchString(said.String()) || u.cached("*/*") != nil {
		t.Errorf("the cache holds %q after:\n%s", u.cached("*/*"), &said)
	}
}

func TestTwoAtOnce(t *testing.T) {
	u := isolatedUser(t)
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() { u.bench(t, fewCodecs, "orders.ndjson").expect(t, result.OK, "easyjson") })
	}
	wg.Wait()
	if programs := u.cached("programs/*"); len(programs) != 3 {
		t.Errorf("the cache holds %q, want three programs", programs)
	}
}
