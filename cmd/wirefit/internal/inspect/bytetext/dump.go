package bytetext

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

var (
	dumpStart = regexp.MustCompile(`^\s*[[:xdigit:]]{8}(: [[:xdigit:]]{2}|  [[:xdigit:]]{2} .*\|)`)
	wordDump  = regexp.MustCompile(`^\s*(0{7}) [[:xdigit:]]{4}`)

	// Each has the offset and the digits as its groups. Only the offset ends a dump of hexdump.
	xxdRow     = regexp.MustCompile(`^\s*([[:xdigit:]]{8}):((?: [[:xdigit:]]+)+)(?:  |\s*$)`)
	hexdumpRow = regexp.MustCompile(`^\s*([[:xdigit:]]{8})((?: +[[:xdigit:]]{2})*)\s*(?:\||$)`)
)

// dump reads the output of xxd or hexdump -C, where a star stands for rows like the one before.
func dump(text string) (data []byte, err error) {
	var row []byte
	first, next, repeat := int64(-1), 0, false
	for line := range strings.Lines(text) {
		start := next
		next += len(line)
		if content := strings.TrimSpace(line); content == "" || content == "*" {
			repeat = repeat || content == "*"
			continue
		}
		at := xxdRow.FindStringSubmatchIndex(line)
		if at == nil {
			at = hexdumpRow.FindStringSubmatchIndex(line)
		}
		if at == nil {
			return nil, errorAt(text, start, "this is not a row of a hex dump")
		}
		offset, _ := strconv.ParseInt(line[at[2]:at[3]], 16, 64) // eight digits
		if first < 0 {
			first = offset
		}
		if repeat && offset-first > records.MaxMessageBytes {
			return nil, errorAt(text, start, "the dump repeats a row past the limit of %d MiB", records.MaxMessageBytes>>20)
		}
		for repeat && len(row) > 0 && int64(len(data)) < offset-first {
			data = append(data, row...)
		}
		if due := first + int64(len(data)); offset != due {
			return nil, errorAt(text, start, "the offset should be %08x; a row is missing or damaged", due)
		}
		if row, err = pairs(row[:0], text, start+at[4], start+at[5]); err != nil {
			return nil, err
		}
		data, repeat = append(data, row...), false
	}
	return data, nil
}
