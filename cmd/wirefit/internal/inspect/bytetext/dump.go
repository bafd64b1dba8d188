package bytetext

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

var (
	// heading matches what Format-Hex and Netty print around the rows.
	heading = regexp.MustCompile(`(?i)^\s*(?:path:.*|label:.*|offset\s+bytes\b.*|[-+\s]*|\|?\s*0?0 +0?1 +0?2 [\s\da-f]* 0?f\s*\|?)\s*$`)

	// firstRow tells a dump from plain digits, which may start with a length or a gRPC header.
	firstRow = regexp.MustCompile(`^\s*(?:` + strings.Join([]string{
		`(?:0x)?[[:xdigit:]]{4,16}(?: <.*>)?:\s`,      // xxd, tcpdump, gdb
		`[[:xdigit:]]{8}  .*\|`,                       // hexdump -C, hex.Dump
		`\|[[:xdigit:]]{8}\|`,                         // Netty
		`0{7}\s`,                                      // od, hexdump
		`(?:0{6}|0{16}|0{4,8} -?) +[[:xdigit:]]{2}\b`, // od -Ax, Format-Hex, Wireshark, OpenSSL
	}, "|") + `)`)
)

// isDump reports whether text has rows that start with an offset.
func isDump(text string) bool {
	for line := range strings.Lines(text) {
		if !heading.MatchString(line) {
			return firstRow.MatchString(line)
		}
	}
	return false
}

// dump reads rows that start with an offset, where a star stands for rows like the one before.
func dump(text string) ([]byte, error) {
	rows, err := readRows(text)
	if err != nil {
		return nil, err
	}
	// No dump names the base of its offsets, so the rows' lengths have to tell.
	first, second := 16, 10
	if rows[0].fromOd() {
		if first = 8; rows[0].inWords {
			first, second = 16, 8
		}
	}
	data, err := join(text, rows, first)
	if err == nil && !rows[0].fromOd() {
		return data, nil
	}
	switch other, otherErr := join(text, rows, second); {
	case otherErr != nil:
		return data, err
	case err == nil && !bytes.Equal(data, other):
		return nil, errorAt(text, strings.Index(text, "*"), "the offsets do not tell how many rows this star stands for; make the dump with -v")
	default:
		return other, nil
	}
}

func readRows(text string) (rows []row, err error) {
	start, repeat := 0, false
	for line := range strings.Lines(text) {
		switch {
		case strings.TrimSpace(line) == "*":
			repeat = true
		case !heading.MatchString(line):
			r, err := readRow(text, start, start+len(line))
			if err != nil {
				return nil, err
			}
			r.afterStar, repeat = repeat, false
			rows = append(rows, r)
		}
		start += len(line)
	}
	return rows, nil
}

// join returns the bytes of the rows, if their offsets in that base agree with their lengths.
func join(text string, rows []row, base int) (data []byte, err error) {
	var first uint64
	for i, r := range rows {
		offset, err := strconv.ParseUint(r.offset, base, 64)
		if i == 0 {
			first = offset
		}
		before := rows[max(i-1, 0)]
		switch size := offset - first; {
		case err != nil || offset < first:
		case r.afterStar && size > records.MaxMessageBytes:
			return nil, errorAt(text, r.start, "the dump repeats a row past the limit of %d MiB", records.MaxMessageBytes>>20)
		case r.afterStar:
			for len(before.data) > 0 && uint64(len(data)) < size {
				data = append(data, before.data...)
			}
		case before.inWords && len(r.data) == 0 && size+1 == uint64(len(data)): // the last word was padded
			data = data[:size]
		}
		if due := first + uint64(len(data)); err != nil || offset != due {
			return nil, errorAt(text, r.start, "the offset should be %0*s; a row is missing or damaged", len(r.offset), strconv.FormatUint(due, base))
		}
		data = append(data, r.data...)
	}
	return data, nil
}
