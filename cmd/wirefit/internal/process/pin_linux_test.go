package process

import (
	"errors"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestPinningAffectsOnlyThatChild(t *testing.T) {
	runtime.LockOSThread() // so that the second child has the same parent thread
	defer runtime.UnlockOSThread()
	var all, last unix.CPUSet
	if err := unix.SchedGetaffinity(0, &all); err != nil {
		t.Fatal(err)
	}
	cpu := 1023
	for !all.IsSet(cpu) {
		cpu--
	}
	last.Set(cpu)
	for _, test := range []struct {
		asked []int
		want  unix.CPUSet
	}{{[]int{cpu}, last}, {nil, all}} {
		cmd := Command(t.Context(), "sleep", "60")
		if err := startPinned(cmd, test.asked); err != nil {
			t.Fatal(err)
		}
		var got unix.CPUSet
		if err := errors.Join(unix.SchedGetaffinity(cmd.Process.Pid, &got), cmd.Cancel()); err != nil || got != test.want {
			t.Errorf("asked for %v and ran on %v: %v", test.asked, got, err)
		}
		_ = cmd.Wait() // it was killed
	}
}
