package process

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"
)

const (
	roleVariable = "WIREFIT_TEST_CHILD"
	marker       = "\x00ready\n"
)

// TestMain lets the test binary act as the child.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	fmt.Print("noise from an init function", marker)
	switch role {
	case "echo":
		in, out := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
		for word := ""; in.Decode(&word) == nil; {
			_ = out.Encode(word)
		}
	case "panic":
		fmt.Fprintln(os.Stderr, "a log line")
		panic("broken")
	case "fail":
		fmt.Fprint(os.Stderr, "first\nsecond\n")
		os.Exit(1)
	case "garble":
		fmt.Print("\x02??")
		fallthrough
	case "hang":
		time.Sleep(time.Hour)
	}
}

func start(t *testing.T, role string, exitTimeout time.Duration) *Child {
	t.Helper()
	c, err := Start(Options{Path: os.Args[0], Env: []string{roleVariable + "=" + role}, Marker: marker, ExitTimeout: exitTimeout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func TestExchangeAndCleanExit(t *testing.T) {
	c := start(t, "echo", time.Minute)
	c.Send("hello")
	var got string
	if err := c.Receive(t.Context(), time.Minute, &got); err != nil || got != "hello" {
		t.Errorf("got %q, %v", got, err)
	}
	if err := errors.Join(c.Close(), c.Close()); err != nil {
		t.Error(err)
	}
}

func TestReceiveExplainsFailures(t *testing.T) {
	for _, test := range []struct {
		role    string
		timeout time.Duration
		want    string
	}{
		{"panic", time.Minute, "panic: broken"},
		{"fail", time.Minute, "first"},
		{"exit", time.Minute, "ended without a result"},
		{"hang", 200 * time.Millisecond, "hung: no result in 200ms"},
		{"garble", 200 * time.Millisecond, "hung: no result in 200ms"},
	} {
		if err := start(t, test.role, 0).Receive(t.Context(), test.timeout, new(string)); fmt.Sprint(err) != test.want {
			t.Errorf("%s: got %v, want %s", test.role, err, test.want)
		}
	}
}

func TestCancellingKillsAChildThatDoesNotExit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := start(t, "hang", time.Millisecond)
	if err := c.Receive(ctx, time.Hour, new(string)); !errors.Is(err, context.Canceled) {
		t.Errorf("Receive: %v", err)
	}
	if err := c.Close(); !errors.Is(err, TimeoutError(time.Millisecond)) {
		t.Errorf("Close: %v", err)
	}
}
