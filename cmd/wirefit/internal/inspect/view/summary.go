package view

import (
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
)

// A Summary is what was found in an input.
type Summary struct {
	Records int
	Size    int64    // of all that was read
	Damage  []Damage // the first few
	Damaged int      // how many there were
}

// MaxDamage is how many places a Summary holds.
const MaxDamage = 10

// Damage is a place in the input, and what is wrong there.
type Damage struct {
	tree.Damage
	Record       int    // from 1
	Decompressed bool   // offsets count within the record's decompressed message
	FromText     bool   // that message was decoded from text, and not compressed
	Around       []byte // the bytes near it
	AroundOffset int64
}

// Within names the message in which the offset counts, if it does not count in the input.
func (d Damage) Within() string {
	switch {
	case d.FromText:
		return fmt.Sprintf(" of the message in line %d", d.Record)
	case d.Decompressed:
		return fmt.Sprintf(" of decompressed message %d", d.Record)
	}
	return ""
}
