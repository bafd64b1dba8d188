//go:build interop

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
)

// The results go here, so that the compiler has to compute them.
var (
	lastValue any
	lastBytes []byte //nolint:unused // only written
	fieldSum  reader
)

// serve is the worker of a Go library; see [process] for the protocol.
func serve(name, format, dir string) error {
	defer runtime.KeepAlive(runner.NewBallast(8 << 20))
	w := worker{codec: goCodecs[name], format: format, dir: dir}
	fmt.Printf("%s, GOMAXPROCS %d, GOGC %q\n", runtime.Version(), runtime.GOMAXPROCS(0), os.Getenv("GOGC"))
	for {
		var workload, operation string
		var minTime time.Duration
		if _, err := fmt.Scanln(&workload, &operation, &minTime); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		count, err := w.answer(workload, operation, minTime)
		if err != nil {
			return err
		}
		fmt.Println(count, 0)
	}
}

type worker struct {
	codec
	format, dir string

	// Only one workload is in memory at a time.
	workload string
	wire     [][]byte
	values   []any
	fresh    func() any
}

func (w *worker) answer(workload, operation string, minTime time.Duration) (count int, err error) {
	if err := w.load(workload); err != nil {
		return 0, err
	}
	if operation == "check" {
		return len(w.wire), w.writeCheckFiles()
	}
	step := map[string]func(int) error{"decode": w.decode, "decode+read": w.read, "encode": w.encode}[operation]
	for start := time.Now(); count == 0 || time.Since(start) < minTime; count += len(w.wire) {
		for i := range w.wire {
			if err := step(i); err != nil {
				return 0, err
			}
		}
	}
	return count, nil
}

func (w *worker) load(workload string) (err error) {
	if workload == w.workload {
		return nil
	}
	w.workload, w.fresh = workload, types[workload]
	if w.wire, err = readMessages(w.path(w.format)); err != nil {
		return err
	}
	w.values, err = w.decodeAll(workload, w.wire)
	lastValue, lastBytes = nil, nil
	runtime.GC()
	return err
}

func (w *worker) path(extension string) string {
	return filepath.Join(w.dir, w.workload+"."+extension)
}

func (w *worker) decode(i int) error {
	lastValue = w.fresh()
	return w.unmarshal(w.wire[i], lastValue)
}

func (w *worker) read(i int) error {
	err := w.decode(i)
	fieldSum.message(lastValue)
	return err
}

func (w *worker) encode(i int) (err error) {
	lastBytes, err = w.marshal(w.values[i])
	return err
}

func (w *worker) writeCheckFiles() error {
	fields := make([]any, len(w.values))
	for i, v := range w.values {
		fields[i] = fieldsOf(v)
	}
	return errors.Join(codec{marshal: json.Marshal}.writeAll(w.path("read"), fields), w.writeAll(w.path("written"), w.values))
}
