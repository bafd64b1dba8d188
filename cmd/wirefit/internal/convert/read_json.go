package convert

import (
	"context"
	"errors"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

const (
	emptyArray = "[]"
	// maxHeld bounds memory. More empty arrays than this in a row count as records.
	maxHeld = 10_000
)

func (j *job) readJSON(ctx context.Context, in *files.Input) error {
	r := records.NewJSONReader(ctx, in, records.Options{Whole: j.options.Whole, SkipBad: j.options.SkipBad})
	arrays, elements := j.arrays, j.elements
	for number := 1; ; number++ {
		before := r.Stats()
		record, origin, err := r.Next()
		stats := r.Stats()
		j.arrays, j.elements = arrays+stats.Arrays, elements+stats.Elements
		if skipped := stats.Skipped - before.Skipped; skipped > 0 {
			j.skip(skipped, stats.FirstBad)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		at := place{file: in.Name, number: number + stats.Skipped, line: origin.Line}
		if string(record) == emptyArray && stats.Elements == before.Elements && j.mayBeBatch() {
			j.hold(at)
			continue
		}
		if err := j.release(j.arrays > 0); err != nil {
			return err
		}
		if err := j.put(record, at); err != nil {
			return err
		}
	}
}

// mayBeBatch reports whether an empty top-level array could be a batch of no records,
// as it is beside arrays that are split. At the start, only what follows can tell.
func (j *job) mayBeBatch() bool {
	return !j.options.Whole && (j.arrays > 0 || j.out.records == 0 && len(j.held) < maxHeld)
}

func (j *job) hold(at place) {
	if j.arrays > 0 {
		j.emptyBatches++
	} else {
		j.held = append(j.held, at)
	}
}

// release drops the held arrays if they are batches, and else converts them.
func (j *job) release(batches bool) error {
	held := j.held
	if j.held = nil; batches {
		j.emptyBatches += len(held)
		return nil
	}
	for _, at := range held {
		if err := j.put([]byte(emptyArray), at); err != nil {
			return err
		}
	}
	return nil
}

// endJSON handles an input of nothing but empty arrays. They are batches where the
// output is an array anyway, or the schema cannot hold one.
func (j *job) endJSON() error {
	if len(j.held) == 0 {
		return nil
	}
	strict, err := newConversion(j.options, nil, nil)
	if err == nil {
		_, err = strict(nil, []byte(emptyArray))
	}
	return j.release(err != nil || j.options.Array)
}
