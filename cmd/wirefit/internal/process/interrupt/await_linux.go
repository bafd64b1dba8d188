package interrupt

import (
	"context"
	"math"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// marker is a signal that nothing else here uses. Its number is above those of signals,
// and both the kernel and the runtime hand out pending signals from the lowest up.
const marker = syscall.SIGVTALRM

// oneAtATime keeps one caller from taking the marker of another for its own.
var oneAtATime sync.Mutex

// awaitDelivery returns once every signal that was sent before the call has reached its
// channels. It follows such a signal through the three places where it may wait.
func awaitDelivery(ctx context.Context) {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	echoes := make(chan os.Signal, 1)
	signal.Notify(echoes, marker)
	defer signal.Stop(echoes)

	// The kernel may still be going through the process group. It holds the task list's
	// lock for that, which setpgid takes before it finds that there is no such process.
	_ = syscall.Setpgid(math.MaxInt32, 0)

	// The signal may be pending. A thread takes it before the marker.
	self := os.Getpid()
	confirmed := echo(ctx, echoes, func() error { return syscall.Kill(self, marker) })

	// That thread may not have run its handler yet, and takes no marker until it has.
	threads, err := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name()) // all names are numbers
		confirmed = confirmed && echo(ctx, echoes, func() error { return syscall.Tgkill(self, id, marker) })
	}
	if err != nil || !confirmed {
		pause(ctx)
	}
}

// echo sends the marker and reports whether it came back. It never does from a thread
// that has just ended, or that inherited a mask which blocks it.
func echo(ctx context.Context, echoes <-chan os.Signal, send func() error) bool {
	if send() != nil {
		return false
	}
	select {
	case <-echoes:
		return true
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
	return false
}
