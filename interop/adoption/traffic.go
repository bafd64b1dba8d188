//go:build interop && linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/load/drive"
)

const (
	pages      = 199 // shares no factor with writeEvery, so every page is read and written
	writeEvery = 5
	inFlight   = 16
)

// traffic has the pages as the unchanged service gives them.
type traffic [][]byte

func pageTarget(n int) string { return fmt.Sprint("/orders?page=", n) }

func learn(ctx context.Context, s *server) (t traffic, err error) {
	t = make(traffic, pages)
	for n := range t {
		if t[n], err = s.call(ctx, "GET", pageTarget(n), nil); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// send reads and writes pages at a fixed rate, and returns the number of requests. Either
// kind is answered with the page, whose bytes must not have changed.
func (t traffic) send(ctx context.Context, s *server, rate float64, length time.Duration) (int, error) {
	slice := drive.Slice{Rate: rate, Length: length, Timeout: 10 * time.Second}
	tally := drive.Run(ctx, slice, inFlight, func(ctx context.Context, n int) error {
		page := t[n%pages]
		method, target, body := "GET", pageTarget(n%pages), []byte(nil)
		if n%writeEvery == 0 {
			method, target, body = "PUT", "/orders", page
		}
		got, err := s.call(ctx, method, target, body)
		if err == nil && !bytes.Equal(got, page) {
			err = fmt.Errorf("%s %s: the response has changed", method, target)
		}
		return err
	})
	switch {
	case tally.Problem != "":
		return 0, fmt.Errorf("%d requests failed, such as %s", tally.Errors, tally.Problem)
	case tally.Done < slice.Count():
		return 0, fmt.Errorf("the server answered only %d of %d requests in time; lower -rate", tally.Done, slice.Count())
	}
	return tally.Done, nil
}
