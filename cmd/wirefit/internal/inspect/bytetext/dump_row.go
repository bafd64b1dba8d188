package bytetext

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	rowOffset = regexp.MustCompile(`^\s*\|?(?:0x)?([[:xdigit:]]{4,16})(?:(?: <.*>)?:|\|| -|\s|$)`)
	rowGroup  = regexp.MustCompile(`^[-\s]*(?:0x)?((?:[[:xdigit:]]{2})+)(?:[-\s]|$)`)
)

// A row is a line of a dump: an offset, groups of digits, and perhaps the same bytes as text.
type row struct {
	start     int // in the whole text
	offset    string
	data      []byte
	inWords   bool // of 16 bits, low byte first
	afterStar bool
}

// fromOd reports whether the row looks like one of od's, or of hexdump's without -C.
func (r row) fromOd() bool { return len(r.offset) == 7 }

func readRow(text string, start, end int) (row, error) {
	const fullRow, longGroup = 16, 4
	line := strings.TrimRightFunc(text[start:end], isSpace)
	at := rowOffset.FindStringSubmatchIndex(line)
	if at == nil {
		return row{}, errorAt(text, start, "this is not a row of a hex dump")
	}
	r := row{start: start, offset: line[at[2]:at[3]]}
	widest := 0
	for rest := line[at[1]:]; rest != ""; rest = rest[at[3]:] {
		apart := len(r.data) >= fullRow || len(r.data) > 0 && (rest[0] == ' ' || rest[0] == '|') // past one space
		if apart && shows(rest, r.data) {
			break
		}
		if at = rowGroup.FindStringSubmatchIndex(rest); at == nil && apart && widest < longGroup && !r.fromOd() {
			break // the digits or the text have been edited
		} else if at == nil {
			return r, errorAt(text, start+len(line)-len(strings.TrimSpace(rest)), notBytes)
		}
		group, _ := hex.DecodeString(rest[at[2]:at[3]]) // the pattern has checked it
		if r.fromOd() && len(group) > 2 {
			return r, errorAt(text, start+len(line)-len(rest)+at[2], notBytes)
		} else if r.fromOd() && len(group) == 2 {
			slices.Reverse(group)
			r.inWords = true
		}
		r.data, widest = append(r.data, group...), max(widest, len(group))
	}
	return r, nil
}

const notBytes = "this dump does not list bytes in hex and in their order; make it with xxd, hexdump -C or od -tx1"

// shows reports whether column is data as text, which may itself look like digits. Only letters
// and digits count, since the tools differ in their margins and in what they show for the rest.
func shows(column string, data []byte) bool {
	legible := func(b []byte) []byte {
		return slices.DeleteFunc(b, func(c byte) bool {
			return c > unicode.MaxASCII || !unicode.IsLetter(rune(c)) && !unicode.IsDigit(rune(c))
		})
	}
	fits := utf8.RuneCountInString(strings.Trim(column, " |")) <= len(data)+len("><")
	return fits && slices.Equal(legible([]byte(column)), legible(slices.Clone(data)))
}
