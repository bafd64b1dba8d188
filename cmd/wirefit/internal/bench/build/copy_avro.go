package build

import (
	"fmt"
	"path"
	"regexp"
	"slices"
)

// avroCopy is the types as they are, each declared to the adapter.
var avroCopy = &typeCopy{dir: "avro", prepare: func(src *sourceSet) error {
	declare := src.use(path.Join(module, harnessDir, "peer/avro"), "Declare")
	for _, root := range src.Roots {
		fmt.Fprintf(&src.entries, "\t%q: {New: %s[%s](%q)},\n", root, declare, src.own(root), avroTimestamp(src.Samples))
	}
	return nil
}}

var nanoseconds = regexp.MustCompile(`T\d\d:\d\d:\d\d\.\d{6}0*[1-9]`)

// avroTimestamp picks the logical type that holds the times of the samples. Neither holds all:
// microseconds round, and nanoseconds reach only from 1677 to 2262, which leaves out Go's zero time.
func avroTimestamp(samples [][]byte) string {
	if slices.ContainsFunc(samples, nanoseconds.Match) {
		return "timestamp-nanos"
	}
	return "timestamp-micros"
}
