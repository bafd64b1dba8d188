package convert

import (
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// stats counts what a job has read so far.
type stats struct {
	bytes    int64
	skipped  int
	firstBad error

	arrays, elements int     // top-level arrays that were split, and the records from them
	held             []place // empty arrays that may turn out to be batches of no records
	emptyBatches     int

	framing records.Framing // the latest that was guessed
}

func (s *stats) skip(n int, first error) {
	if s.skipped += n; s.firstBad == nil {
		s.firstBad = first
	}
}

// report tells the user what the output does not show.
func (j *job) report(succeeded bool) {
	say := func(format string, args ...any) { j.options.Notice(fmt.Sprintf(format, args...)) }
	if j.arrays > 0 && !j.options.Array {
		how := "--whole keeps an array as one record"
		if succeeded && j.options.To != records.JSON {
			how += ", and --array puts it back on the way to JSON"
		}
		say("Split %s into %s; %s.", text.Count(j.arrays, "top-level array"), text.Count(j.elements, "record"), how)
	}
	if j.emptyBatches > 0 {
		say("Took %s for no records; --whole keeps an array as one.", text.Count(j.emptyBatches, "empty top-level array"))
	}
	if j.skipped > 0 && j.out.records > 0 {
		say("Skipped %s, starting with %v.", text.Count(j.skipped, "bad record"), j.firstBad)
	}
	for _, c := range j.losses.Counts() {
		say("%v", c)
	}
	switch {
	case !succeeded || j.out.records+j.emptyBatches > 0:
	case j.options.From == records.Proto && j.options.FromFraming == "":
		say("The input is empty, so it holds no record; --framing single reads it as one empty message.")
	default:
		say("The input is empty: it holds no record.")
	}
}
