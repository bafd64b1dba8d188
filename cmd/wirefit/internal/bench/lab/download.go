package lab

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	downloading = "go: downloading "
	// downloadLimit ends the wait on a network that accepts requests and never
	// answers. What has arrived by then stays in Go's module cache.
	downloadLimit = 3 * time.Minute
)

// download fetches the modules of each codec apart, so that one that is out of
// reach costs only its own row, and all at once, so that a dead network is waited
// for once.
func (r *run) download(ctx context.Context, entrants []*entrant) []error {
	ctx, cancel := context.WithTimeoutCause(ctx, downloadLimit, errors.New("not finished after "+downloadLimit.String()))
	defer cancel()
	errs := make([]error, len(entrants))
	var announced sync.Map
	var wg sync.WaitGroup
	for i, e := range entrants {
		log := &lineWriter{line: func(line string) {
			if name, ok := strings.CutPrefix(line, downloading); ok {
				if _, again := announced.LoadOrStore(name, true); !again {
					r.observer.Notice("downloading " + name)
				}
			}
		}}
		args := append([]string{"-deps", "./" + e.adapterPackage()}, e.copy.needs...)
		if e.host != "" {
			args = append(args, "./"+e.host)
		}
		wg.Go(func() {
			if _, err := r.tool.build(ctx, log, "list", args...); err != nil {
				errs[i] = errors.New(importPosition.ReplaceAllString(err.Error(), ""))
			}
		})
	}
	wg.Wait()
	return errs
}

// importPosition is how the go command starts its complaint about an import.
var importPosition = regexp.MustCompile(`^.*?\.go:\d+:\d+: `)

// A lineWriter calls a function with each whole line written to it.
type lineWriter struct {
	line    func(string)
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	for {
		line, rest, ok := bytes.Cut(w.pending, []byte("\n"))
		if !ok {
			return len(p), nil
		}
		w.line(string(line))
		w.pending = rest
	}
}
