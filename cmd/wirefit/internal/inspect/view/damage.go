package view

import (
	"fmt"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// damage tells of each place, with the bytes around it.
func (p page) damage(s Summary) {
	for _, d := range s.Damage {
		place := fmt.Sprintf("offset %d (0x%x)", d.Offset, d.Offset)
		switch {
		case d.Decompressed:
			place += d.Within()
		case !p.Framing.IsBare() || d.Record > 1:
			place += fmt.Sprintf(", message %d", d.Record)
		}
		if d.Path != "" && d.Path != jsonwalk.Root {
			place += ", in " + d.Path
		}
		what := "Damage at "
		if d.Limit {
			what = "Stopped at "
		}
		p.put("\n", p.paint(red, text.Escape(what+place+":")), "\n")
		p.line("%s.", strings.ToUpper(d.Cause[:1])+d.Cause[1:])
		p.dump(d)
	}
	if more := s.Damaged - len(s.Damage); more > 0 {
		noun := "more place"
		if len(s.Damage) == 0 {
			noun = "place"
		}
		p.put("\n")
		p.line("There is damage in %s.", text.Count(more, noun))
	}
}

// dump writes rows as hexdump -C does, and points at the damage, which may be just past them.
func (p page) dump(d Damage) {
	const rowSize = 16
	end := d.AroundOffset + int64(len(d.Around))
	for row := d.AroundOffset - d.AroundOffset%rowSize; row < max(end, d.Offset+1); row += rowSize {
		var digits, letters strings.Builder
		pointer := -1
		fmt.Fprintf(&digits, "  %08x ", row)
		for at := row; at < row+rowSize; at++ {
			if at == row+rowSize/2 {
				digits.WriteByte(' ')
			}
			if at == d.Offset {
				pointer = digits.Len() + 1
			}
			if at < d.AroundOffset || at >= end {
				digits.WriteString("   ")
				continue
			}
			c := d.Around[at-d.AroundOffset]
			fmt.Fprintf(&digits, " %02x", c)
			if c < ' ' || c > '~' {
				c = '.'
			}
			letters.WriteByte(c)
		}
		p.put(digits.String(), "  |", letters.String(), "|\n")
		if pointer >= 0 {
			p.put(spaces(pointer), p.paint(red, "^^"), "\n")
		}
	}
}
